// Items to take or leave, and a gauge of how near they come to the goal. A mark is [taken, the totals in words].

import { ems, shortened, svg } from "../dom.js";
import { canvas, paint } from "./shapes.js";

const [WIDTH, GAP] = [420, 10];

const fitted = (text, room, largest) => Math.min(largest, room / Math.max(ems(text), 1));

export default function itemsBoard({ items, goal }) {
  const rows = Math.ceil(items.length / (items.length > 21 ? 10 : items.length > 10 ? 7 : 5));
  const columns = Math.ceil(items.length / Math.max(rows, 1));
  const side = Math.min(96, (WIDTH + GAP) / Math.max(columns, 1) - GAP);
  const gaugeTop = rows * (1.1 * side + GAP) + 46;
  const height = gaugeTop + (goal ? 84 : 0);
  const layer = svg("g");
  const element = canvas("items", "The items taken so far", [-8, -10, WIDTH + 16, height + 26], layer);

  function card({ name, note, tag }, index, choice, latest) {
    const x = (WIDTH - columns * (side + GAP) + GAP) / 2 + (index % columns) * (side + GAP);
    const y = Math.floor(index / columns) * (1.1 * side + GAP);
    const line = (text, style, top, largest) =>
      text &&
      svg(
        "text",
        { class: style, x: 50, y: top, "font-size": fitted(shortened(text, 14), 86, largest) },
        shortened(text, 14),
      );
    const fate = choice === undefined ? "open" : choice ? `taken ${paint(index)}` : "left";
    return svg(
      "g",
      { class: `item ${fate}`, transform: `translate(${x} ${y}) scale(${side / 100})` },
      latest && svg("rect", { class: `focus ${latest}`, x: -5, y: -5, width: 110, height: 120, rx: 17 }),
      svg("rect", { class: "face", width: 100, height: 110, rx: 13 }),
      line(tag, "note", 24, 15),
      line(name, "name", note && !tag ? 58 : 67, 36),
      line(note, "note", tag ? 95 : 86, 15),
    );
  }

  /** Lay the taken items end to end along a number line. Those below zero run back, above the rest. */
  function gauge(choices) {
    const sum = (keep) => items.reduce((total, { size }) => total + (keep(size) ? size : 0), 0);
    const low = Math.min(
      sum((size) => size < 0),
      goal.size,
    );
    const high = Math.max(
      Math.min(
        sum((size) => size > 0),
        1.35 * goal.size,
      ),
      1.1 * goal.size,
      0,
    );
    const x = (amount) => Math.max(0, Math.min(1, (amount - low) / (high - low || 1))) * WIDTH;
    let total = 0;
    const blocks = items.flatMap(({ size }, index) => {
      if (!choices[index]) return [];
      const ends = [x(total), x((total += size))];
      const [y, tall] = size < 0 ? [-10, 8] : [2, 30];
      const width = Math.max(Math.abs(ends[1] - ends[0]) - 2, 1);
      return svg("rect", { class: `load ${paint(index)}`, x: Math.min(...ends) + 1, y, width, height: tall, rx: 5 });
    });
    const mark = x(goal.size);
    return svg(
      "g",
      { transform: `translate(0 ${gaugeTop - 10})` },
      svg("rect", { class: "track", x: -1, width: WIDTH + 2, height: 34, rx: 7 }),
      blocks,
      svg("path", { class: "goal", d: `M${mark} -7v48` }),
      svg("text", { class: "note", x: Math.max(60, Math.min(mark, WIDTH - 60)), y: -14, "font-size": 14 }, goal.name),
    );
  }

  function draw({ marks, event }) {
    const choices = marks.slice(1).map(([taken]) => taken);
    // A solution leaves whatever it has not come to.
    const choice = (index) => choices[index] ?? (event === "solution" ? false : undefined);
    const latest = (index) => event !== "solution" && index === choices.length - 1 && event;
    const totals = marks.at(-1)[1];
    layer.replaceChildren(
      ...items.map((item, index) => card(item, index, choice(index), latest(index))),
      ...(goal ? [gauge(choices)] : []),
      svg(
        "text",
        { class: `totals ${event}`, x: WIDTH / 2, y: height - 8, "font-size": fitted(totals, 1.15 * WIDTH, 24) },
        totals,
      ),
    );
  }

  return { element, draw };
}
