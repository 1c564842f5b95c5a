// A maze, with the search as a front that moves through it. A mark is a cell's number in reading order.

import { ems, svg } from "../../../view/static/dom.js";
import { canvas, polyline } from "../../../view/static/boards/shapes.js";

const SHADES = { forgotten: "forgotten", previous: "layer before", current: "this layer", next: "next layer" };

export default function mazeBoard(scene) {
  const [rows, cols] = [scene.rows.length, scene.rows[0].length];
  const unit = Math.max(rows, cols) / 30;
  const centre = (cell) => [(cell % cols) + 0.5, Math.floor(cell / cols) + 0.5];
  const shades = Object.fromEntries(Object.keys(SHADES).map((name) => [name, svg("path", { class: `shade ${name}` })]));
  const walls = svg("path", { class: "walls" });
  const trail = svg("path", { "stroke-width": Math.max(0.26, 0.2 * unit) });
  const here = svg("circle", { class: "here", r: 0.28 * Math.max(1, unit) });
  const key = svg("g", { class: "key", transform: `translate(${cols / 2} ${rows + 1.6 * unit}) scale(${unit})` });
  const end = (cell, letter) =>
    cell !== null &&
    svg(
      "g",
      { class: `end ${letter}`, transform: `translate(${centre(cell)}) scale(${Math.max(0.8, unit)})` },
      svg("circle", { r: 0.62 }),
      svg("text", { y: 0.28 }, letter),
    );
  const element = canvas(
    "maze",
    "The maze",
    [-0.3 * unit, -0.3 * unit, cols + 0.6 * unit, rows + 2.8 * unit],
    svg("rect", { class: "floor", width: cols, height: rows, "stroke-width": 0.12 * unit }),
    Object.values(shades),
    walls,
    trail,
    here,
    end(scene.start, "S"),
    end(scene.goal, "G"),
    key,
  );

  function drawWalls(lines) {
    const runs = (line, row) =>
      [...line.matchAll(/#+/g)].map(({ 0: run, index }) => `M${index} ${row}h${run.length}v1h${-run.length}z`);
    walls.setAttribute("d", lines.flatMap(runs).join(""));
  }

  function flood({ recording, step }) {
    const cells = Object.fromEntries(Object.keys(SHADES).map((name) => [name, []]));
    const firstLive = recording.firstLiveAt(step);
    const byLayer = (node) => ["previous", "current", "next"][recording.depth[node] - firstLive] ?? "forgotten";
    const byKind = (node) => (recording.kindAt(node, step) === "waiting" ? "next" : "forgotten");
    // A later node for the same cell is a cheaper way to it, and tells what has become of the cell.
    const latest = new Map(recording.nodes.slice(0, recording.sizeAt(step)).map(({ mark }, node) => [mark, node]));
    for (const [cell, node] of latest) {
      const shade = (recording.order === "breadth" ? byLayer : byKind)(node);
      cells[shade].push(`M${cell % cols} ${Math.floor(cell / cols)}h1v1h-1z`);
    }
    for (const [name, path] of Object.entries(shades)) path.setAttribute("d", cells[name].join(""));
    if (!key.firstChild) key.append(...keyOf(recording));
  }

  function draw(frame) {
    const { marks, event, recording, resting } = frame;
    if (recording) flood(frame);
    // The front of a search by layers reads better without the way to each cell that it expands.
    const isHidden = event !== "solution" && (resting || (recording.order === "breadth" && !frame.picked));
    const way = isHidden ? [] : marks;
    trail.setAttribute("class", `trail ${event === "solution" ? "solved" : ""}`);
    trail.setAttribute("d", polyline(way.map(centre)));
    here.setAttribute("visibility", recording && !resting ? "visible" : "hidden");
    if (recording) here.setAttribute("transform", `translate(${centre(marks.at(-1))})`);
  }

  drawWalls(scene.rows);
  return { element, draw, drawWalls };
}

function keyOf({ order }) {
  const entries = Object.entries(
    order === "breadth" ? SHADES : order === "cost" ? { forgotten: "expanded", next: "waiting" } : { forgotten: "visited" },
  );
  const widthOf = (some) => some.reduce((sum, [, meaning]) => sum + 2.6 + 0.66 * ems(meaning), 0);
  return entries.map(([name, meaning], index) =>
    svg(
      "g",
      { transform: `translate(${widthOf(entries.slice(0, index)) - widthOf(entries) / 2} 0)` },
      svg("rect", { class: `shade ${name}`, x: 0.3, y: -0.45, width: 0.9, height: 0.9, rx: 0.2 }),
      svg("text", { x: 1.55, y: 0.3 }, meaning),
    ),
  );
}
