// A graph that `shows` colours (marks [vertex, colour, clashes]), or a path or a route (marks are vertices).

import { clamp, ems, shortened, svg } from "../dom.js";
import { canvas, paint, palette, polyline } from "./shapes.js";

export default function graphBoard(scene) {
  const { names, edges, shows } = scene;
  const { points, width, height } = spread(scene.places);
  const captioned = names.some((name) => ems(name) > 1.9);
  const radius = clamp((captioned ? 40 : 80) / Math.sqrt(names.length || 1), 7, captioned ? 14 : 22);
  const margin = { x: captioned ? 44 : radius + 12, y: radius + (captioned ? 26 : 12) };
  const footer = shows === "colors" && scene.colors ? 44 : 0;
  const costs = new Map(edges.map((edge, index) => [String(edge), scene.costs?.[index] ?? ""]));
  // Opposite arcs of one cost are drawn as one plain edge.
  const isOneWay = ([from, to]) => scene.directed && costs.get(`${to},${from}`) !== costs.get(`${from},${to}`);
  const [underlay, vertices] = [svg("g"), svg("g")];
  const element = canvas(
    "graph",
    "The graph",
    [-margin.x, -margin.y, width + 2 * margin.x, height + 2 * margin.y + footer],
    svg("path", { class: "edge", d: edges.map((edge) => arc(edge)).join("") }),
    underlay,
    (scene.costs ?? []).map((cost, index) => {
      const [[x1, y1], [x2, y2]] = edges[index].map((vertex) => points[vertex]);
      const share = isOneWay(edges[index]) ? 0.65 : 0.5;
      return svg("text", { class: "cost", x: x1 + (x2 - x1) * share, y: y1 + (y2 - y1) * share + 3.5 }, cost);
    }),
    vertices,
    palette(scene.colors ?? 0, width / 2, height + margin.y + 24, 26),
  );

  function arc([from, to]) {
    const [[x1, y1], [x2, y2]] = [points[from], points[to]];
    if (from === to) return `M${x1} ${y1}m0 ${-0.4 * radius}a${0.55 * radius} ${0.55 * radius} 0 1 1 1 0`;
    if (!isOneWay([from, to])) return polyline([points[from], points[to]]);
    const angle = Math.atan2(y2 - y1, x2 - x1);
    const back = (length, turn) => [x2 - length * Math.cos(angle + turn), y2 - length * Math.sin(angle + turn)];
    const barb = 5 / (radius + 11);
    return (
      polyline([points[from], points[to]]) +
      polyline([back(radius + 11, barb), back(radius + 2, 0), back(radius + 11, -barb)])
    );
  }

  const line = (path, name) => svg("path", { class: name, d: polyline(path.map((vertex) => points[vertex])) });

  /** `badge` is a few characters to set beside the vertex. */
  function vertex(number, style, badge) {
    const name = shortened(names[number], 16);
    const isEnd = number === scene.source || number === scene.target;
    return svg(
      "g",
      { class: `vertex ${style}`, transform: `translate(${points[number]})` },
      svg("circle", { class: "halo", r: radius + 6 }),
      isEnd && svg("circle", { class: "ring", r: radius + 3.5 }),
      svg("circle", { class: "disc", r: radius }),
      captioned
        ? svg("text", { class: "caption", y: radius + 15 }, name)
        : svg("text", { class: "name", y: 0.3 * radius, "font-size": 0.85 * radius }, name),
      badge &&
        svg("text", { class: "badge", x: captioned ? 0 : radius + 3, y: captioned ? -radius - 6 : -radius }, badge),
    );
  }

  function colors({ marks, event, resting }) {
    const painted = new Map(marks.map(([number, color]) => [number, color]));
    const [latest, , clashes = []] = marks.at(-1) ?? [];
    underlay.replaceChildren(...clashes.map((other) => line([other, latest], "clash")));
    const style = (number) =>
      `${painted.has(number) ? paint(painted.get(number)) : ""} ${number === latest && !resting ? `at ${event}` : ""}`;
    return names.map((_, number) => vertex(number, style(number), painted.get(number)?.toString()));
  }

  function path(frame) {
    const { marks, event } = frame;
    const walked =
      event === "prune" ? marks.slice(0, -1) : event === "solution" && scene.closed ? [...marks, marks[0]] : marks;
    const known = shows === "route" && frame.recording ? explored(frame) : new Map();
    const shown = frame.resting && event !== "solution" ? [] : walked;
    underlay.replaceChildren(
      ...[...known]
        .filter(([, { from }]) => from !== undefined)
        .map(([number, { from }]) => line([from, number], "known")),
      line(shown, `walk ${event}`),
      ...(event === "prune" ? [line(marks.slice(-2), "clash")] : []),
    );
    return names.map((_, number) => {
      const fate = shown.includes(number)
        ? `walked ${event === "solution" ? "solved" : ""}`
        : (known.get(number)?.kind ?? "");
      const here = number === marks.at(-1) && !frame.resting ? `at ${event}` : "";
      return vertex(number, `${fate} ${here}`, known.get(number)?.cost);
    });
  }

  return { element, draw: (frame) => vertices.replaceChildren(...(shows === "colors" ? colors : path)(frame)) };
}

/** The best way known to each vertex so far. A later node for the same vertex is a cheaper one. */
function explored({ recording, step }) {
  const nodes = recording.nodes.slice(0, recording.sizeAt(step));
  const facts = ({ parent, value }, node) => ({
    from: nodes[parent]?.mark,
    cost: value,
    kind: recording.kindAt(node, step),
  });
  return new Map(nodes.map((data, node) => [data.mark, facts(data, node)]));
}

/** Scale places to a drawing that grows with their number, so that a few vertices are drawn large. */
function spread(places) {
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [left, top] = [xs, ys].map((values) => (values.length ? Math.min(...values) : 0));
  const [wide, tall] = [Math.max(left, ...xs) - left, Math.max(top, ...ys) - top];
  const scale = clamp(125 * Math.sqrt(places.length), 200, 460) / Math.max(wide, 1.25 * tall, 1e-9);
  const [width, height] = [Math.max(wide * scale, 200), Math.max(tall * scale, 120)];
  const centred = ([x, y]) => [(x - left - wide / 2) * scale + width / 2, (y - top - tall / 2) * scale + height / 2];
  return { points: places.map(centred), width, height };
}
