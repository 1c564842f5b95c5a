// One call: its arguments and the shared variables as they were when it began, and the calls that led to it.
// A mark is those two lists, as indexes into the scene's `variables`.

import { html, shortened } from "../dom.js";

const MOST_CALLERS = 6;

export default function callsBoard({ variables }) {
  const element = html("div", { class: "board text calls" });

  function draw({ path, recording, event, step }) {
    const node = path.at(-1);
    const { label, mark, value, why } = recording.nodes[node];
    const fact = (name, ...parts) => [html("dt", {}, name), html("dd", {}, ...parts)];
    // A list of lists is most often a grid.
    const code = (text) => html("code", {}, text.startsWith("[[") ? text.replaceAll("], [", "],\n [") : text);
    const callers = path.slice(0, -1).map((each) => shortened(recording.nodes[each].label, 24));
    const shown = callers.length > MOST_CALLERS ? ["…", ...callers.slice(-MOST_CALLERS)] : callers;
    const chips = shown.map((text) => html("span", { class: "chip" }, text));
    const hasEnded = recording.leftAt[node] <= step;
    const facts = [
      ...mark.flat().map((index) => fact(variables[index][0], code(variables[index][1]))),
      hasEnded && value && fact("returned", code(value)),
      hasEnded && why && fact("ended", why),
      chips.length > 0 && fact("called from", chips),
    ];
    const headline = html("pre", { class: `label ${event}` }, shortened(label, 80));
    element.replaceChildren(headline, html("dl", {}, facts.flat()));
  }

  return { element, draw };
}
