// Any problem: the node's label, the moves that led to it, and its state. A mark is the state as Python prints it.

import { clamp, ems, html } from "../dom.js";

const MOST_MOVES = 40;

export default function textBoard() {
  const element = html("div", { class: "board text" });

  function draw({ path, recording, event }) {
    const { label, mark, answer } = recording.nodes[path.at(-1)];
    const lines = label.split("\n");
    const headline = html("pre", { class: `label ${event}` }, label);
    headline.style.fontSize = `${clamp(Math.min(280 / Math.max(...lines.map(ems)), 150 / lines.length), 13, 44)}px`;
    const moves = path.slice(1).map((node) => recording.nodes[node].edge ?? recording.nodes[node].label);
    const shown = moves.length > MOST_MOVES ? ["…", ...moves.slice(-MOST_MOVES)] : moves;
    const fact = (name, ...value) => [html("dt", {}, name), html("dd", {}, ...value)];
    const facts = [
      ...(moves.length
        ? fact(
            "moves",
            shown.map((move) => html("span", { class: "chip" }, move)),
          )
        : []),
      ...fact("state", html("code", {}, String(mark ?? ""))),
      ...(answer ? fact("answer", html("code", {}, answer)) : []),
    ];
    element.replaceChildren(headline, html("dl", {}, facts));
  }

  return { element, draw };
}
