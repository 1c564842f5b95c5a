// A map to colour, whose `regions` are sets of cells. A mark is [region, colour, clashes].

import { svg } from "../../../view/static/dom.js";
import { canvas, outline, paint, palette } from "../../../view/static/boards/shapes.js";

export default function mapBoard({ rows, cols, regions, names, colors }) {
  const font = Math.max(rows, cols) / 24;
  const shapes = regions.map((cells) =>
    svg("path", { d: outline(cells, cols, 0.02 * font + 0.03, 0.4), "stroke-width": 0.16 * font }),
  );
  const hearts = regions.map((cells) => heart(cells, cols));
  const captions = hearts.map(([x, y]) => svg("text", { x, y: y + 0.35 * font, "font-size": font }));
  const clashes = svg("g");
  const element = canvas(
    "map",
    "The map",
    [-0.5, -0.5, cols + 1, rows + 1 + (colors ? 2.6 * font : 0)],
    shapes,
    clashes,
    captions,
    palette(colors, cols / 2, rows + 1.7 * font, 1.5 * font),
  );

  function draw({ marks, event, resting }) {
    const painted = new Map(marks.map(([region, color]) => [region, color]));
    const [latest, , rivals = []] = marks.at(-1) ?? [];
    shapes.forEach((shape, region) => {
      const color = painted.get(region);
      shape.setAttribute(
        "class",
        `region ${color === undefined ? "" : paint(color)} ${region === latest && !resting ? `at ${event}` : ""}`,
      );
      captions[region].textContent = color === undefined ? names[region] : `${names[region]} ${color}`;
      captions[region].setAttribute("class", color === undefined ? "" : "painted");
    });
    const rival = (region) =>
      svg("path", { class: "region rival", d: shapes[region].getAttribute("d"), "stroke-width": 0.16 * font });
    clashes.replaceChildren(...rivals.map(rival));
  }

  return { element, draw };
}

/** A point inside a region that is near its centre of mass. */
function heart(cells, cols) {
  const points = cells.map((cell) => [(cell % cols) + 0.5, Math.floor(cell / cols) + 0.5]);
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  if (cells.includes(Math.floor(y) * cols + Math.floor(x))) return [x, y];
  const distance = ([px, py]) => Math.hypot(px - x, py - y);
  return points.reduce((nearest, point) => (distance(point) < distance(nearest) ? point : nearest));
}
