// A chessboard and its two pieces. A square is 100 units wide.

import { range, svg } from "../dom.js";
import { canvas } from "./shapes.js";

const CROWN = "M27 68L17 33L34 52L33 24L45 49L50 19L55 49L67 24L66 52L83 33L73 68Q50 62 27 68z";
const JEWELS = [
  [17, 31],
  [33, 22],
  [50, 17],
  [67, 22],
  [83, 31],
];
const HORSE =
  "M32 72c1-12 15-17 17-28c-6 5-13 5-17 9c-2 3-5 5-9 3s-6-5-4-9c5-8 11-15 15-21l1-11l7 6l6-8l3 9c17 1 27 18 24 50z";

export const centre = ([row, col]) => [col * 100 + 50, row * 100 + 50];

const piece = ([row, col], name, ...parts) =>
  svg("g", { class: `man ${name}`, transform: `translate(${col * 100} ${row * 100})` }, ...parts);

export const queen = (square, name = "") =>
  piece(
    square,
    `queen ${name}`,
    svg("path", { d: CROWN }),
    JEWELS.map(([cx, cy]) => svg("circle", { cx, cy, r: 4.5 })),
    svg("path", { d: "M27 73Q50 67 73 73l3 10Q50 88 24 83z" }),
  );

export const knight = (square, name = "") =>
  piece(
    square,
    `knight ${name}`,
    svg("path", { d: HORSE }),
    svg("rect", { x: 26, y: 76, width: 54, height: 10, rx: 3 }),
    svg("circle", { class: "eye", cx: 39, cy: 34, r: 2.6 }),
  );

export const tint = ([row, col], name) =>
  svg("rect", { class: `tint ${name}`, x: col * 100, y: row * 100, width: 100, height: 100 });

/** An empty board with `files` along the bottom and `ranks` down the side, and a `layer` to draw on. */
export function chessboard({ files, ranks }, label) {
  const [rows, cols] = [ranks.length, files.length];
  const font = 3.6 * Math.max(rows, cols, 4) + 2;
  const darkIn = (row) => range(cols).filter((col) => (rows - row + col) % 2);
  const dark = range(rows).flatMap((row) => darkIn(row).map((col) => `M${col * 100} ${row * 100}h100v100h-100z`));
  const caption = (text, x, y) => svg("text", { class: "coordinate", x, y, "font-size": Math.min(font, 60) }, text);
  const [layer, size] = [svg("g"), { width: cols * 100, height: rows * 100 }];
  const element = canvas(
    "chess",
    label,
    [-1.7 * font, -0.6 * font, size.width + 2.6 * font, size.height + 2.3 * font],
    svg("rect", { class: "rim", ...size, rx: 1, "stroke-width": font / 4 }),
    svg("path", { class: "dark", d: dark.join("") }),
    files.map((file, col) => caption(file, col * 100 + 50, size.height + 1.35 * font)),
    ranks.map((rank, row) => caption(rank, -0.95 * font, row * 100 + 50 + font / 3)),
    layer,
  );
  return { element, layer };
}
