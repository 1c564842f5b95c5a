// A chessboard. A square is 100 units wide.

import { range, svg } from "../dom.js";
import { canvas } from "./shapes.js";

export const centre = ([row, col]) => [col * 100 + 50, row * 100 + 50];

export const piece = ([row, col], name, ...parts) =>
  svg("g", { class: `man ${name}`, transform: `translate(${col * 100} ${row * 100})` }, ...parts);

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
