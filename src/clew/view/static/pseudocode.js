// The method of each verb in a few lines, with the lines of the current step lit.

import { sourceCode } from "./calls.js";
import { html } from "./dom.js";

// A line is its text, then the events that light it.
const PRUNE = [
  ["def search(node):", "start"],
  ["    if not promising(node):", "prune"],
  ["        return", "prune"],
];
const DESCEND = [
  ["    for child in children(node):", "enter"],
  ["        search(child)", "enter"],
  ["    return  # back out", "back"],
];
const report = (line) => [
  ["    if is_solution(node):", "solution"],
  [`        ${line}`, "solution"],
];
const BOUND = [
  ["    if is_solution(node):", "solution", "worse"],
  ["        best = better(best, node)", "solution", "worse"],
  ["    if bound(node) cannot beat best:", "bound"],
  ["        return", "bound"],
];
const layered = (seeks, forgets) => [
  [forgets ? "old, current, next = {}, {root}, {}" : "seen, current, next = {root}, {root}, {}", "start"],
  ["while current:"],
  ["    for node in current:", "enter"],
  ["        for child in children(node):", "enter"],
  [`            if child ${forgets ? "in none of the 3" : "not in seen"}:`, "enter"],
  [`                ${forgets ? "next.add(child)" : "add it to seen and next"}`, "enter"],
  ...(seeks ? [["            if is_solution(child): stop", "solution"]] : []),
  [forgets ? "    old, current, next = current, next, {}" : "    current, next = next, {}"],
];
const CHEAPEST = [
  ["queue = [root]", "start"],
  ["while queue:"],
  ["    node = queue.pop_most_promising()", "enter", "solution"],
  ["    if is_solution(node): stop", "solution"],
  ["    for child in children(node):", "enter"],
  ["        if cheapest way yet to child:", "enter"],
  ["            queue.push(child)", "enter"],
];
const REACHABLE = [
  ["def visit(node):", "start"],
  ["    seen.add(node)", "enter"],
  ["    for child in children(node):", "enter"],
  ["        if child not in seen:"],
  ["            visit(child)"],
  ["    return  # back out", "back"],
];

function method({ order, verb, reversible, nodes }) {
  if (order === "depth") return ["Depth-first search", REACHABLE];
  if (order === "cost") return [nodes[0].bound ? "A* search" : "Dijkstra's search", CHEAPEST];
  if (order === "breadth") return ["Breadth-first search", layered(verb === "shortest", reversible)];
  if (verb === "best") return ["Branch and bound", [...PRUNE, ...BOUND, ...DESCEND]];
  return [
    "Backtracking",
    [...PRUNE, ...report(verb === "first" ? "report(node) and stop" : "report(node)"), ...DESCEND],
  ];
}

function highlighted(text) {
  const parts = text.split(/(#.*|\b(?:def|if|elif|else|not|in|for|while|return|yield|raise|and|or|stop)\b)/);
  return parts.map((part, index) => (index % 2 ? html(part.startsWith("#") ? "i" : "b", {}, part) : part));
}

export function pseudocode(recording) {
  if (recording.isCalls) return sourceCode(recording, highlighted);
  const [name, lines] = method(recording);
  const rows = lines.map(([text]) => html("li", {}, highlighted(text)));
  const element = html("section", { class: "code card" }, html("h3", {}, name), html("ol", {}, rows));
  const show = (event) =>
    lines.forEach(([, ...events], row) => (rows[row].className = events.includes(event) ? `lit ${event}` : ""));
  return { element, show };
}
