// Sliding pieces, as blocks or as cars. A piece lies at its first cell, and a mark is [where one lay, where it lies].

import { svg } from "../../../view/static/dom.js";
import { canvas, outline, paint } from "../../../view/static/boards/shapes.js";

const SHAPE_PAINTS = { "1x1": 1, "2x1": 0, "1x2": 2 };
const CAR_PAINTS = [0, 1, 2, 3, 5, 6, 7, 8, 9];

export default function blocksBoard(scene) {
  const { rows, cols, style } = scene;
  const xy = (cell) => [cell % cols, Math.floor(cell / cols)];
  const pieces = scene.pieces.map((piece, index) => ({
    ...piece,
    at: piece.cells[0],
    element: drawPiece(piece, index),
  }));
  const overlay = svg("g");
  const element = canvas(
    `blocks ${style}`,
    "The pieces",
    [-0.42, -0.3, cols + 0.84, rows + 0.72],
    svg("rect", { class: "tray", x: -0.14, y: -0.14, width: cols + 0.28, height: rows + 0.28, rx: 0.24 }),
    scene.goal.length === 1 && gate(scene.goal[0]),
    scene.goal.map((cells) => svg("path", { class: "goal", d: outline(cells, cols, 0.09, 0.12) })),
    svg("path", { class: "wall", d: outline(scene.walls, cols, 0.04, 0.06) }),
    pieces.map((piece) => piece.element),
    overlay,
  );

  function box(cells) {
    const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => xy(cell)[axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) + 1 - x, height: Math.max(...ys) + 1 - y };
  }

  /** The opening in the rim through which the piece at the goal would leave. */
  function gate(cells) {
    const { x, y, width, height } = box(cells);
    const [side, below] = [style === "cars" && x + width === cols, style !== "cars" && y + height === rows];
    const opening = side
      ? `M${cols + 0.14} ${y + 0.08}v${height - 0.16}`
      : `M${x + 0.08} ${rows + 0.14}h${width - 0.16}`;
    const arrow = side
      ? `M${cols + 0.17} ${y + height / 2 - 0.14}l.14 .14l-.14 .14`
      : `M${x + width / 2 - 0.14} ${rows + 0.17}l.14 .14l.14 -.14`;
    return (
      (side || below) &&
      svg("g", {}, svg("path", { class: "gate", d: opening }), svg("path", { class: "arrow", d: arrow }))
    );
  }

  function drawPiece({ name, cells, hero }, index) {
    const { x, y, width, height } = box(cells);
    const isBox = width * height === cells.length;
    const [middleX, middleY] = isBox
      ? [x + width / 2, y + height / 2]
      : xy(cells[cells.length >> 1]).map((each) => each + 0.5);
    const color = style === "cars" ? CAR_PAINTS[index % CAR_PAINTS.length] : (SHAPE_PAINTS[`${height}x${width}`] ?? 3);
    const d = style === "cars" ? outline(cells, cols, 0.1, 0.26) : outline(cells, cols, 0.045, 0.14);
    const [length, turn] = [Math.max(width, height) / 2, height > width ? 90 : 0];
    const glass = `M${length - 0.66} -.26l.22 -.05q.1 .31 0 .62l-.22 -.05zM${0.5 - length} -.25l-.14 -.04q-.06 .29 0 .58l.14 -.04z`;
    return svg(
      "g",
      { class: `piece ${hero && scene.goal.length === 1 ? "hero" : paint(color)}`, "data-name": name },
      svg("path", { class: "shadow", d, transform: "translate(0 .035)" }),
      svg("path", { class: "face", d }),
      style === "cars" &&
        svg("path", { class: "glass", d: glass, transform: `translate(${middleX} ${middleY}) rotate(${turn})` }),
      svg("text", { transform: `translate(${middleX} ${middleY}) scale(.01)`, y: 12 }, name),
    );
  }

  /** The style that shifts a piece so that its first cell is at (x, y), which may be between cells. */
  function shift(piece, [x, y]) {
    const [homeX, homeY] = xy(piece.cells[0]);
    return `translate(${x - homeX}px, ${y - homeY}px)`;
  }

  function draw({ marks, event }) {
    for (const piece of pieces) piece.at = piece.cells[0];
    let moved;
    for (const [from, to] of marks) (moved = pieces.find((piece) => piece.at === from)).at = to;
    for (const piece of pieces) {
      piece.element.style.transform = shift(piece, xy(piece.at));
      piece.element.classList.toggle("moved", piece === moved && event !== "solution");
    }
    element.classList.toggle("solved", event === "solution");
  }

  return { element, draw, pieces, overlay, xy, shift };
}
