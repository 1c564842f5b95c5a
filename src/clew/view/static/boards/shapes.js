// What several boards draw with.

import { svg } from "../dom.js";

export const canvas = (name, label, [left, top, width, height], ...children) =>
  svg(
    "svg",
    { class: `board ${name}`, role: "img", "aria-label": label, viewBox: `${left} ${top} ${width} ${height}` },
    ...children,
  );

export const polyline = (points) => points.map(([x, y], index) => `${index ? "L" : "M"}${x} ${y}`).join("");

/** The class that paints colour number `color`. Past the palette the paints repeat, and the number tells them apart. */
export const paint = (color) => `paint-${color % 10}`;

/** A row of the colours there are, centred on (x, y). */
export function palette(colors, x, y, size) {
  const swatch = (color) => {
    const transform = `translate(${x + (color - (colors - 1) / 2) * size * 1.25} ${y}) scale(${size / 24})`;
    return svg(
      "g",
      { class: `swatch ${paint(color)}`, transform },
      svg("circle", { r: 12 }),
      svg("text", { y: 4.5 }, color),
    );
  };
  return Array.from({ length: colors <= 12 ? colors : 0 }, (_, color) => swatch(color));
}

/** The outline of some cells of a grid, drawn `inset` inside them, with corners rounded by `radius`. */
export function outline(cells, cols, inset, radius) {
  const has = new Set(cells.map((cell) => `${cell % cols},${Math.floor(cell / cols)}`));
  // Each side that faces outward, clockwise, as its start and its direction.
  const sides = new Set();
  for (const [x, y] of [...has].map((key) => key.split(",").map(Number))) {
    if (!has.has(`${x},${y - 1}`)) sides.add(`${x},${y},1,0`);
    if (!has.has(`${x + 1},${y}`)) sides.add(`${x + 1},${y},0,1`);
    if (!has.has(`${x},${y + 1}`)) sides.add(`${x + 1},${y + 1},-1,0`);
    if (!has.has(`${x - 1},${y}`)) sides.add(`${x},${y + 1},0,-1`);
  }
  let d = "";
  while (sides.size) d += loop(sides, inset, radius);
  return d;
}

function loop(sides, inset, radius) {
  const [first] = sides;
  let [x, y, dx, dy] = first.split(",").map(Number);
  let [d, side] = ["", null];
  while (side !== first) {
    [x, y] = [x + dx, y + dy];
    const turns = [
      [-dy, dx],
      [dx, dy],
      [dy, -dx],
    ];
    const [ex, ey] = turns.find(([tx, ty]) => sides.has(`${x},${y},${tx},${ty}`));
    if (ex !== dx || ey !== dy) {
      const [cx, cy] = [x - (dy + ey) * inset, y + (dx + ex) * inset];
      d += `${d ? "L" : "M"}${cx - dx * radius} ${cy - dy * radius}Q${cx} ${cy} ${cx + ex * radius} ${cy + ey * radius}`;
    }
    [dx, dy] = [ex, ey];
    sides.delete((side = `${x},${y},${dx},${dy}`));
  }
  return `${d}z`;
}
