// Runs before the first paint, so that a chosen theme does not flash.
(() => {
  const root = document.documentElement;
  const key = 'reckon-theme';
  const systemTheme = () => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');

  document.addEventListener('click', (event) => {
    if (!event.target.closest('#theme')) return;
    const theme = (root.dataset.theme ?? systemTheme()) === 'dark' ? 'light' : 'dark';
    // Choosing the system's theme means following the system again.
    if (theme === systemTheme()) {
      delete root.dataset.theme;
      localStorage.removeItem(key);
    } else {
      root.dataset.theme = theme;
      localStorage.setItem(key, theme);
    }
  });

  const chosen = localStorage.getItem(key);
  if (chosen) root.dataset.theme = chosen;
})();
