// Queens. A mark is [row, col, the squares of the queens that attack it].

import { svg } from "../../../view/static/dom.js";
import { centre, chessboard, piece, tint } from "../../../view/static/boards/chess.js";
import { polyline } from "../../../view/static/boards/shapes.js";

const CROWN = "M27 68L17 33L34 52L33 24L45 49L50 19L55 49L67 24L66 52L83 33L73 68Q50 62 27 68z";
const JEWELS = [
  [17, 31],
  [33, 22],
  [50, 17],
  [67, 22],
  [83, 31],
];

export const queen = (square, name = "") =>
  piece(
    square,
    `queen ${name}`,
    svg("path", { d: CROWN }),
    JEWELS.map(([cx, cy]) => svg("circle", { cx, cy, r: 4.5 })),
    svg("path", { d: "M27 73Q50 67 73 73l3 10Q50 88 24 83z" }),
  );

export const ray = (from, to) => svg("path", { class: "ray", d: polyline([centre(from), centre(to)]) });

export default function queensBoard(scene) {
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
