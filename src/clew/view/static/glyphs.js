// How a node looks. Each kind has its own shape, so that none depends on colour. The shapes are those of svg.py.

import { ems, shortened, svg } from "./dom.js";

const [FONT, LINE_HEIGHT] = [12, 14];
const [MOST_LINES, LONGEST_LINE, LONGEST_EDGE] = [8, 24, 12];

export function linesOf(label) {
  const lines = label.split("\n");
  const kept = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), "…"] : lines;
  return kept.map((line) => shortened(line, LONGEST_LINE));
}

const widthOf = (label) => Math.max(...linesOf(label).map(ems)) * FONT + 10;

/** Whether labels are drawings in characters, such as rows of tiles, which need a font of one width. */
function keepsColumns(labels) {
  const rows = labels[0].split("\n");
  const areEven = (lines) => lines.length > 1 && lines.every((line) => line.length === lines[0].length);
  return rows.length > 1 ? areEven(rows) : rows[0].length > 3 && areEven(labels);
}

/** The one size of all nodes in a tree, and the least distances between columns and between rows. */
export function measure({ nodes, texts }, folding) {
  let [rows, widest, edge] = [linesOf(texts[0]).length, 0, 0];
  // The root has no neighbour, so it may be wider than the rest.
  for (const label of new Set(texts.slice(1))) {
    [rows, widest] = [Math.max(rows, linesOf(label).length), Math.max(widest, widthOf(label))];
  }
  for (const text of new Set(nodes.map((node) => node.edge ?? "")))
    edge = Math.max(edge, ems(shortened(text, LONGEST_EDGE)));
  let height = rows * LINE_HEIGHT + 18;
  const width = Math.max(height, widest);
  if (width < 1.25 * height) height = width;
  return {
    width,
    height,
    aligned: keepsColumns(texts),
    across: Math.max(width + 9, edge && 1.7 * edge * FONT + 14),
    down: height + (edge || folding ? 42 : 26),
  };
}

export function shape(kind, w, h) {
  const box = (grow, rx, name = "body") =>
    svg("rect", { class: name, x: -w - grow, y: -h - grow, width: 2 * (w + grow), height: 2 * (h + grow), rx });
  const radius = Math.min(w, h, 30);
  const inset = w - Math.min(w, h) * 0.4;
  const outline = (d) => svg("path", { class: "body", d });
  if (kind === "pruned") return [box(0, 2)];
  if (kind === "bounded") return [outline(`M${-w - 2} 0L${-inset} ${-h}H${inset}L${w + 2} 0L${inset} ${h}H${-inset}z`)];
  if (kind === "folded") return [outline(`M0 ${-h}L${w} ${h}H${-w}z`)];
  if (kind === "solution") return [box(2.5, radius + 2.5, "ring"), box(-1, radius - 1)];
  return [box(0, radius)];
}

export const textLines = (lines, x, y) =>
  lines.map((line, row) => svg("text", { x, y: y + (row - (lines.length - 1) / 2) * LINE_HEIGHT + 0.35 * FONT }, line));

/** `hidden` nodes are folded away below this one. If `bounded`, the bound ended its branch. */
export function glyph(label, { kind, hidden, bounded }, size) {
  const [w, h] = [Math.max(size.width, widthOf(label)) / 2, size.height / 2];
  const haloRadius = kind === "pruned" ? 8 : Math.min(w, h, 30) + 7;
  const fold = () =>
    svg(
      "g",
      { class: "folded", transform: `translate(0 ${h + 11})` },
      shape("folded", 13, 11),
      svg("text", { y: 23 }, hidden.toLocaleString("en")),
    );
  return svg(
    "g",
    { class: `node ${kind}` },
    svg("rect", { class: "halo", x: -w - 7, y: -h - 7, width: 2 * w + 14, height: 2 * h + 14, rx: haloRadius }),
    shape(kind, w, h),
    textLines(linesOf(label), 0, 0),
    kind === "pruned" && svg("path", { class: "cross", d: `M-4 ${h + 6}l8 8m0 -8l-8 8` }),
    bounded && svg("path", { class: "ground", d: `M-8 ${h + 8}h16m-13 4h10m-7 4h4` }),
    hidden > 0 && fold(),
  );
}

export const edgeLabel = (text) => svg("text", { class: "move", y: 4 }, shortened(text, LONGEST_EDGE));
