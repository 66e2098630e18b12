// Keeps the page current: htmx asks for it again every second, and morph.js applies the difference.
(() => {
  const byId = (id) => document.getElementById(id);
  const poll = byId('poll');
  const refresh = () => htmx.trigger(poll, 'refresh');
  let lastUpdate = new Date();
  let requested;

  function setOffline(reason) {
    const text = reason ? `${reason} This is how things stood at ${lastUpdate.toLocaleTimeString()}. Still trying.` : '';
    if (byId('offline').textContent !== text) byId('offline').textContent = text;
    byId('pulse').textContent = reason ? 'Disconnected' : 'Live';
    document.body.classList.toggle('disconnected', Boolean(reason));
  }

  function whyOffline(status) {
    if (status === 0) return 'The operator does not answer. Check that it, and any port-forward, is running.';
    if (status < 300 || status === 401 || status === 403) return 'Your access has ended. Reload the page to sign in.';
    return `The operator answers with status ${status}. Check its log.`;
  }

  poll.addEventListener('htmx:beforeRequest', (event) => {
    if (document.hidden) event.preventDefault();
    requested = location.search;
  });

  poll.addEventListener('htmx:beforeOnLoad', (event) => {
    // The reply is handled here in full, because a page with status 404 is an answer too.
    event.preventDefault();
    const { responseText, status } = event.detail.xhr;
    const fresh = new DOMParser().parseFromString(responseText, 'text/html').querySelector('#poll + #live');
    if (!fresh) return setOffline(whyOffline(status));
    // The user has typed on, and a newer reply follows.
    if (requested !== location.search) return;
    const focused = document.activeElement;
    morph(byId('live'), fresh);
    // A row loses the focus when it moves.
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    lastUpdate = new Date();
    setOffline(null);
  });

  for (const failure of ['htmx:sendError', 'htmx:timeout']) {
    poll.addEventListener(failure, () => setOffline(whyOffline(0)));
  }
  document.addEventListener('visibilitychange', refresh);

  let typing;
  document.addEventListener('input', (event) => {
    const form = event.target.closest('#filters');
    if (!form) return;
    clearTimeout(typing);
    typing = setTimeout(() => {
      const url = new URL(location.href);
      url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
      history.replaceState(null, '', url);
      refresh();
    }, 150);
  });

  document.addEventListener('keydown', (event) => {
    const search = document.querySelector('#filters [name=q]');
    if (event.key !== '/' || !search || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });

  let fading;
  function toast(text) {
    byId('toast').textContent = text;
    clearTimeout(fading);
    fading = setTimeout(() => (byId('toast').textContent = ''), 6000);
  }

  async function act(form) {
    const done = form.dataset.done;
    const reply = await fetch(form.action, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
    if (reply.status === 204) return done;
    const problem = await reply.json().catch(() => ({}));
    return problem.detail ?? 'The application refused this. Sign in again, or ask for the right to do it.';
  }

  document.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (event.target.method !== 'post') return;
    toast(await act(event.target).catch(() => 'The operator did not answer. Try again once it is back.'));
    refresh();
  });
})();
