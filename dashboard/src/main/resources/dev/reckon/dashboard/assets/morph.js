// Makes an element equal to a newer copy by changing only what differs, which keeps scroll, focus and selection.
// Children are matched by id, or else by position. An element with data-keep belongs to the user and is left alone.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute('data-keep') || old.isEqualNode(fresh)) return;

  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }

  // Not node.id, which a form answers with its field of that name.
  const idOf = (node) => node.getAttribute?.('id');
  const wanted = new Set([...fresh.children].map(idOf));
  const known = new Map();
  for (const child of [...old.children].filter(idOf)) {
    if (wanted.has(idOf(child))) known.set(idOf(child), child);
    else child.remove();
  }

  let next = old.firstChild;
  const dropNext = () => {
    const dropped = next;
    next = next.nextSibling;
    dropped.remove();
  };
  for (const child of [...fresh.childNodes]) {
    let match = known.get(idOf(child));
    if (match) {
      while (next && !idOf(next)) dropNext();
    } else if (!idOf(child) && next && !idOf(next) && next.nodeName === child.nodeName) {
      match = next;
    }
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
    if (match) morph(match, child);
  }
  while (next) dropNext();
}
