// The tree close up: an element for each node that is in sight, gliding to its place.

import { svg } from "./dom.js";
import { edgeLabel, glyph } from "./glyphs.js";

export function labelledTree(recording, size) {
  const edges = Object.fromEntries(["twig", "fruitful", "thread"].map((name) => [name, svg("path", { class: name })]));
  const [moves, glyphs] = [svg("g"), svg("g", { class: size.aligned ? "aligned" : null })];
  const element = svg("g", {}, Object.values(edges), moves, glyphs);
  let spots = new Map();
  const drawn = new Map();

  /** Move each node a share `ease` of the way to its place. A new one sets out from its parent. */
  function glide(sight, ease) {
    const { camera, layout, width, height } = sight;
    const [before, reach] = [spots, size.down * camera.zoom + size.across * camera.zoom];
    const place = (node) => [camera.x(layout.column[node]), camera.y(recording.depth[node])];
    let moving = false;
    spots = new Map();
    for (const node of layout.nodes) {
      if (node >= sight.size) continue;
      const { parent } = recording.nodes[node];
      const [[x, y], [parentX, parentY]] = [place(node), place(Math.max(parent, 0))];
      if (Math.max(x, parentX) < -reach || Math.min(x, parentX) > width + reach) continue;
      if (y < -reach || parentY > height + reach) continue;
      const from = (node >= sight.sizeBefore ? before.get(parent) : before.get(node)) ?? { x, y };
      const arrived = Math.hypot(x - from.x, y - from.y) < 0.5;
      const share = arrived ? 1 : ease;
      const above = spots.get(parent) ?? { x: parentX, y: parentY };
      const inSight = x > -reach && x < width + reach;
      spots.set(node, { x: from.x + (x - from.x) * share, y: from.y + (y - from.y) * share, above, inSight });
      moving ||= share < 1;
    }
    return moving;
  }

  function partsOf(node, sight) {
    const look = {
      text: recording.textAt(node, sight.step),
      kind: recording.kindAt(node, sight.step),
      hidden: sight.hiddenBelow(node),
      bounded: recording.boundedAt[node] <= sight.step,
    };
    const key = Object.values(look).join();
    if (drawn.get(node)?.key !== key) {
      forget(node);
      const data = recording.nodes[node];
      const parts = { key, glyph: glyph(look.text, look, size), move: data.edge && edgeLabel(data.edge) };
      parts.glyph.dataset.node = node;
      if (data.why) parts.glyph.append(svg("title", {}, data.why));
      glyphs.append(parts.glyph);
      if (parts.move) moves.append(parts.move);
      drawn.set(node, parts);
    }
    return drawn.get(node);
  }

  function forget(node) {
    drawn.get(node)?.glyph.remove();
    drawn.get(node)?.move?.remove();
    drawn.delete(node);
  }

  /** Draw one frame, and say whether another is needed. */
  function draw(sight, ease) {
    const moving = glide(sight, ease);
    const { zoom } = sight.camera;
    const [half, lines] = [(size.height / 2) * zoom, { twig: "", fruitful: "", thread: "" }];
    for (const node of drawn.keys()) if (!spots.get(node)?.inSight) forget(node);
    for (const [node, { x, y, above, inSight }] of spots) {
      const [top, bottom] = [above.y + half, Math.max(y - half, above.y + half)];
      if (node) lines[sight.edgeOf(node)] += `M${above.x} ${top}L${x} ${bottom}`;
      if (!inSight) continue;
      const parts = partsOf(node, sight);
      const along = [above.x + 0.6 * (x - above.x), top + 0.6 * (bottom - top)];
      parts.glyph.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
      parts.move?.setAttribute("transform", `translate(${along}) scale(${zoom})`);
      parts.glyph.classList.toggle("current", node === sight.focus);
      parts.glyph.classList.toggle("on-thread", sight.edgeOf(node) === "thread" || (!node && sight.focus >= 0));
      parts.glyph.classList.toggle("beaten", sight.best !== undefined && node !== sight.best);
      parts.glyph.classList.toggle("forgotten", recording.depth[node] < sight.firstLive);
    }
    for (const [name, d] of Object.entries(lines)) edges[name].setAttribute("d", d);
    return moving;
  }

  return { element, draw };
}
