// What the player says and lights in a tree of calls.

import { clamp, html, shortened } from "./dom.js";

const LONGEST_LINE = 24;
const PIECES = new RegExp(`\\S.{0,${LONGEST_LINE - 1}}(?= |$)|\\S{${LONGEST_LINE}}`, "gu");

/** The text in a node. The rule is that of figure.py. */
export function callText({ label, value }) {
  const lines = label.match(PIECES) ?? [];
  const call = (lines.length > 3 ? [...lines.slice(0, 2), `${lines[2]}…`] : lines).join("\n");
  return value && value !== "None" ? `${call}\n→ ${value}` : call;
}

export function narrateCall(recording, event, node, step) {
  const { label, value, why, step: first } = recording.nodes[node];
  const [call, yielded] = [shortened(label, 80), recording.scene.yields[step]];
  if (event === "enter") return step === first ? `Call ${call}.` : `Resume ${call}.`;
  if (event === "bound") return `${call} is in the cache: ${value}.`;
  if (yielded) return `${call} yields ${yielded}.`;
  return why ? `${call} ${why}.` : `${call} returns${value && value !== "None" ? ` ${value}` : ""}.`;
}

export const CALL_MEANINGS = { entered: "call", pruned: "raised", bounded: "found in the cache" };

export function callCounts(recording, step) {
  const hits = recording.stepsOf.bound.length ? [["cache hits", recording.countAt("bound", step)]] : [];
  // A root that lights no line is the program itself.
  const calls = recording.sizeAt(step) - (recording.scene.lit[0].length ? 0 : 1);
  return [["calls", calls], ["depth", recording.depth[recording.steps[step][1]]], ...hits];
}

/** The user's own lines. A step lights the line that it comes from and the one that it goes to, which is kept in sight. */
export function sourceCode({ scene: { source, lit } }, highlighted) {
  const rows = source.map(([file, number, text], row) => {
    const follows = !row || (source[row - 1][0] === file && source[row - 1][1] === number - 1);
    return html("li", { "data-line": number, "data-gap": !follows }, highlighted(text));
  });
  const [heading, list] = [html("h3", {}, source[0]?.[0]), html("ol", { tabindex: 0 }, rows)];
  let shown = [];
  function show(event, step) {
    for (const row of shown) rows[row].className = "";
    for (const row of (shown = lit[step])) rows[row].className = `lit ${event}`;
    if (shown.length) heading.textContent = source[shown.at(-1)][0];
    reveal();
  }
  function reveal() {
    for (const { offsetTop, offsetHeight } of shown.map((row) => rows[row]))
      list.scrollTop = clamp(list.scrollTop, offsetTop + 2 * offsetHeight - list.clientHeight, offsetTop - offsetHeight);
  }
  new ResizeObserver(reveal).observe(list);
  return { element: html("section", { class: "code source card" }, heading, list), show };
}
