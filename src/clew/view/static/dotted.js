// The tree from afar: a few long paths, without what would fall on the same pixel twice.

import { clamp, svg } from "./dom.js";

const EDGES = ["twig", "fruitful", "thread"];
// The dots of each kind, from the hindmost, with their size where there is no room to spare.
const DOTS = { forgotten: 2, waiting: 2.5, pruned: 2, bounded: 3, entered: 2.5, solution: 7 };

export function dottedTree(recording) {
  const paths = Object.fromEntries(
    [...EDGES, ...Object.keys(DOTS)].map((name) => [name, svg("path", { class: name })]),
  );
  const cursor = svg("circle", { class: "cursor", r: 7 });
  const element = svg("g", { class: "dotted" }, Object.values(paths), cursor);

  function draw(sight) {
    const { camera, layout, width, height, step } = sight;
    const pieces = Object.fromEntries(Object.keys(paths).map((name) => [name, []]));
    const latest = {};
    const isNew = (name, key) => latest[name] !== key && ((latest[name] = key), true);
    const xOf = (node) => Math.round(2 * camera.x(layout.column[node])) / 2;
    for (const node of layout.nodes) {
      const depth = recording.depth[node];
      const [y, above] = [Math.round(camera.y(depth)), Math.round(camera.y(depth - 1))];
      if (node >= sight.size || y < -10 || above > height) continue;
      const [x, parentX] = [xOf(node), xOf(Math.max(recording.nodes[node].parent, 0))];
      if (Math.max(x, parentX) < 0 || Math.min(x, parentX) > width) continue;
      const pixel = y * 16384 + Math.round(x);
      const edge = sight.edgeOf(node);
      if (node && isNew(edge, pixel * 16384 + Math.round(parentX))) pieces[edge].push(`M${parentX} ${above}L${x} ${y}`);
      const kind = depth < sight.firstLive ? "forgotten" : recording.kindAt(node, step);
      if (isNew(kind, pixel)) pieces[kind].push(`M${x} ${y}h.01`);
    }
    const roomy = clamp(Math.min(camera.across, camera.down) * 0.55, 0, 11);
    for (const [name, path] of Object.entries(paths)) {
      path.setAttribute("d", pieces[name].join(""));
      if (name in DOTS)
        path.setAttribute("stroke-width", Math.max(DOTS[name], roomy * (name === "solution" ? 1.4 : 1)));
    }
    element.classList.toggle("dense", camera.across < 3);
    cursor.setAttribute("visibility", sight.focus < 0 ? "hidden" : "visible");
    if (sight.focus >= 0) {
      cursor.setAttribute("transform", `translate(${xOf(sight.focus)} ${camera.y(recording.depth[sight.focus])})`);
    }
    return false;
  }

  return { element, draw };
}
