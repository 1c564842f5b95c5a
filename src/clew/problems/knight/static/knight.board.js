// A knight's tour. A mark is the square [row, col].

import { svg } from "../../../view/static/dom.js";
import { centre, chessboard, piece, tint } from "../../../view/static/boards/chess.js";
import { polyline } from "../../../view/static/boards/shapes.js";

const HORSE =
  "M32 72c1-12 15-17 17-28c-6 5-13 5-17 9c-2 3-5 5-9 3s-6-5-4-9c5-8 11-15 15-21l1-11l7 6l6-8l3 9c17 1 27 18 24 50z";

const knight = (square, name = "") =>
  piece(
    square,
    `knight ${name}`,
    svg("path", { d: HORSE }),
    svg("rect", { x: 26, y: 76, width: 54, height: 10, rx: 3 }),
    svg("circle", { class: "eye", cx: 39, cy: 34, r: 2.6 }),
  );

export default function knightBoard(scene) {
  const { element, layer } = chessboard(scene, "The knight's path so far");

  function draw({ marks, event }) {
    const solved = event === "solution";
    const stop = ([x, y], index) =>
      svg("g", { class: "stop" }, svg("circle", { cx: x, cy: y, r: 23 }), svg("text", { x, y: y + 8 }, index + 1));
    const points = marks.map(centre);
    layer.setAttribute("class", solved ? "solved" : "");
    layer.replaceChildren(
      ...marks.slice(-1).map((square) => tint(square, event)),
      svg("path", { class: "trail", d: polyline(solved && scene.closed ? [...points, points[0]] : points) }),
      ...points.slice(0, -1).map(stop),
      ...marks.slice(-1).map((square) => knight(square)),
    );
  }

  return { element, layer, draw };
}
