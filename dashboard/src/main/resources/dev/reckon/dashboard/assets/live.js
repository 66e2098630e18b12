// Keeps the page current: htmx asks for it again every second, and morph.js applies the difference.
(() => {
  const byId = (id) => document.getElementById(id);
  const poll = byId('poll');
  const refresh = () => htmx.trigger(poll, 'refresh');
  let lastUpdate = new Date();
  // The operator's own word that it has lost the API server.
  let stale = byId('offline').textContent;
  let requested;
  // The filters that the rows on the page answer.
  let shown = location.search;

  function setPulse(state) {
    byId('pulse').textContent = state;
    byId('pulse').dataset.state = state;
  }

  function warn(text, pulse) {
    if (byId('offline').textContent !== text) byId('offline').textContent = text;
    setPulse(pulse);
    document.body.classList.toggle('disconnected', Boolean(text));
  }

  function setOffline(reason) {
    // What was stale already is no newer for the operator having gone too.
    const asOf = stale.match(/as of (.+?)\./)?.[1] ?? `${lastUpdate.toISOString().slice(11, 19)} UTC`;
    const otherFilter = shown !== location.search;
    document.body.classList.toggle('other-filter', otherFilter);
    warn(`${reason} ${otherFilter ? 'This filter cannot be applied.' : `This is as of ${asOf}.`} Still trying.`, 'Disconnected');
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
    const reply = new DOMParser().parseFromString(responseText, 'text/html');
    const fresh = reply.querySelector('#poll + #live');
    if (!fresh) return setOffline(whyOffline(status));
    // The user has typed on, and a newer reply follows.
    if (requested !== location.search) return;
    const focused = document.activeElement;
    morph(byId('live'), fresh);
    // The form is the user's, but namespaces come and go.
    const [choice, choices] = [document, reply].map((page) => page.querySelector('[data-options]'));
    if (choice && choices && choice !== focused && choice.textContent !== choices.textContent) {
      const chosen = choice.value;
      choice.replaceChildren(...choices.children);
      choice.value = chosen;
    }
    // A row loses the focus when it moves.
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    lastUpdate = new Date();
    shown = requested;
    document.body.classList.remove('other-filter');
    stale = reply.getElementById('offline').textContent;
    warn(stale, reply.getElementById('pulse').textContent);
  });

  for (const failure of ['htmx:sendError', 'htmx:timeout']) {
    poll.addEventListener(failure, () => setOffline(whyOffline(0)));
  }
  document.addEventListener('visibilitychange', () => {
    // A hidden page is not updated, and must not come back looking live.
    if (new Date() - lastUpdate > 3000) setPulse('Updating');
    refresh();
  });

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

  // The skip link adds to the history, so Back can lead to other filters with no new page.
  addEventListener('popstate', () => {
    if (location.search !== shown) location.reload();
  });

  document.addEventListener('keydown', (event) => {
    const search = document.querySelector('#filters [name=q]');
    if (event.key !== '/' || !search || event.target.matches('input') || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });

  let fading;
  function toast(text, sort = 'done') {
    byId('toast').textContent = text;
    byId('toast').className = `toast ${sort}`;
    clearTimeout(fading);
    if (sort !== 'busy') fading = setTimeout(() => (byId('toast').textContent = ''), sort === 'failed' ? 20000 : 6000);
  }

  async function act(form) {
    const done = form.dataset.done;
    const reply = await fetch(form.action, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
    if (reply.status === 204) return [done];
    const problem = await reply.json().catch(() => ({}));
    return [problem.detail ?? 'The application refused this. Sign in again, or ask for the right to do it.', 'failed'];
  }

  // Pause turns into Resume under the pointer, so the second half of a double click must not count.
  let clicked = {};
  document.addEventListener('click', (event) => {
    const copy = event.target.closest('[data-copy]');
    if (copy) {
      const source = byId(copy.dataset.copy);
      getSelection().selectAllChildren(source);
      navigator.clipboard?.writeText(source.textContent).then(() => toast('Copied.'), () => {});
    }
    const form = event.target.closest('#actions form');
    if (!form || event.detail === 0) return;
    if (event.detail > 1 || (clicked.form === form && event.timeStamp - clicked.at < 600)) event.preventDefault();
    else clicked = { form, at: event.timeStamp };
  });
  document.addEventListener('keydown', (event) => {
    if (event.repeat && event.target.closest('#actions form') && event.key === 'Enter') event.preventDefault();
  });

  document.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (event.target.method !== 'post' || document.body.classList.contains('busy')) return;
    document.body.classList.add('busy');
    toast('Waiting for the answer…', 'busy');
    toast(...(await act(event.target).catch(() => ['The operator did not answer. Try again once it is back.', 'failed'])));
    document.body.classList.remove('busy');
    refresh();
  });
})();
