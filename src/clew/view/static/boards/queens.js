// Queens. A mark is [row, col, the squares of the queens that attack it].

import { svg } from "../dom.js";
import { centre, chessboard, queen, tint } from "./chess.js";
import { polyline } from "./shapes.js";

export const ray = (from, to) => svg("path", { class: "ray", d: polyline([centre(from), centre(to)]) });

export function queensBoard(scene) {
  const { element, layer } = chessboard(scene, "The queens placed so far");

  function draw({ marks, event }) {
    const last = marks.at(-1);
    const attackers = last?.[2] ?? [];
    const tone = (mark) => (event === "solution" || mark === last ? event : "");
    const unplaced = (scene.fixed ?? []).filter(([row]) => row >= marks.length);
    layer.replaceChildren(
      ...marks.filter(tone).map((mark) => tint(mark, event)),
      ...attackers.map((square) => ray(square, last)),
      ...unplaced.map((square) => queen(square, "ghost")),
      ...marks.map((mark) => queen(mark, tone(mark))),
    );
  }

  return { element, draw };
}
