// A knight's tour. A mark is the square [row, col].

import { svg } from "../dom.js";
import { centre, chessboard, knight, tint } from "./chess.js";
import { polyline } from "./shapes.js";

export function knightBoard(scene) {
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
