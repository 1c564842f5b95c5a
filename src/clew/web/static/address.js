// The view as an address, such as #queens/watch?n=8&verb=solutions&step=120. Defaults are left out.

export const defaultsOf = (exhibit) => Object.fromEntries(exhibit.fields.map((field) => [field.name, field.default]));

export function viewAt(hash, catalog) {
  const [, key, mode, query] = /^#?([^/?]*)\/?([^?]*)\??(.*)$/.exec(hash);
  const exhibit = catalog.find((each) => each.key === key) ?? catalog[0];
  const given = new URLSearchParams(query);
  const inputs = Object.fromEntries(exhibit.fields.map(({ name, default: usual }) => [name, given.get(name) ?? usual]));
  return {
    exhibit,
    watching: mode === "watch" || !exhibit.playable,
    inputs,
    verb: Object.hasOwn(exhibit.verbs, given.get("verb")) ? given.get("verb") : Object.keys(exhibit.verbs)[0],
    step: /^\d+$/.test(given.get("step")) ? Number(given.get("step")) : Infinity,
    node: /^\d+$/.test(given.get("node")) ? Number(given.get("node")) : null,
    moves: given.get("moves")?.split(".").filter(Boolean) ?? [],
  };
}

/** An address also holds what the other mode needs, so that nothing is lost on the way there and back. */
export function addressOf({ exhibit, watching, inputs, verb, step, node, moves }) {
  const query = new URLSearchParams(
    Object.entries(inputs).filter(([name, value]) => value !== defaultsOf(exhibit)[name]),
  );
  if (verb !== Object.keys(exhibit.verbs)[0]) query.set("verb", verb);
  if (watching && step !== Infinity) query.set("step", step);
  if (watching && node !== null) query.set("node", node);
  if (moves.length) query.set("moves", moves.join("."));
  const text = String(query).replaceAll("%2F", "/");
  return `#${exhibit.key}${watching && exhibit.playable ? "/watch" : ""}${text && `?${text}`}`;
}

let timer;

/** Put the view in the address bar soon. Browsers refuse to do so many times a second. */
export function remember(view) {
  const from = location.hash;
  clearTimeout(timer);
  timer = setTimeout(() => location.hash === from && history.replaceState(null, "", addressOf(view)), 150);
}
