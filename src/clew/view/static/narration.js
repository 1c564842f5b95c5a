// A step in words and in numbers.

import { CALL_MEANINGS, callCounts, narrateCall } from "./calls.js";
import { shortened } from "./dom.js";

const newNodes = (number) => ["nothing new", "1 new node"][number] ?? `${number.toLocaleString("en")} new nodes`;

const nameOf = ({ scene }, label) =>
  /^.+$/.test(label) ? `${scene.noun ?? "node"} ${shortened(label, 40)}` : "this node";

/** What `event` does at `node`, as a sentence. */
export function narrate(recording, event, node, step) {
  if (recording.isCalls) return narrateCall(recording, event, node, step);
  const { label, value, bound, parent, why } = recording.nodes[node];
  const name = parent < 0 ? "the root" : nameOf(recording, label);
  const Name = name[0].toUpperCase() + name.slice(1);
  const best = recording.nodes[recording.solutionAt(step)]?.value;
  const priced = value && `, at a cost of ${value}${bound ? ` (${bound} with the heuristic)` : ""}`;
  const sentences = {
    start: () => `${Name} waits for its turn.`,
    prune: () => `${Name} is not promising${why ? `: ${why}` : ""}.`,
    bound: () => `The ${why ?? `bound ${bound} cannot beat ${best}`}, so nothing below is tried.`,
    worse: () => `A solution, but its value ${value} does not beat ${best}.`,
    back: () => `Nothing is left to try below ${name}: back out.`,
    solution: () =>
      recording.verb === "best" ? `The best solution so far: its value is ${value}.` : `A solution${priced ?? ""}.`,
    enter() {
      if (why) return `${Name} is a dead end: ${why}.`;
      if (recording.hasFrontier) return `Expand ${name}${priced ?? ""}: ${newNodes(recording.children[node].length)}.`;
      if (recording.order === "depth") return `${Name} is new: go in.`;
      return bound && best ? `The bound ${bound} may beat ${best}: go in.` : `${Name} is promising: go in.`;
    },
  };
  return sentences[event]();
}

/** The live counts at `step`, as [name, value]. */
export function counts(recording, step) {
  if (recording.isCalls) return callCounts(recording, step);
  const count = (event) => recording.countAt(event, step);
  const [nodes, node] = [recording.sizeAt(step), recording.steps[step][1]];
  if (recording.order === "depth")
    return [
      ["states", nodes],
      ["depth", recording.depth[node]],
    ];
  if (recording.hasFrontier) {
    const reach = recording.order === "cost" ? ["cost", recording.nodes[node].value] : ["layer", recording.depth[node]];
    return [
      ["nodes", nodes],
      ["expanded", count("enter")],
      ["waiting", nodes - count("enter") - count("solution")],
      reach,
    ];
  }
  const found =
    recording.verb === "best"
      ? [
          ["bounded", count("bound") + count("worse")],
          ["best", recording.nodes[recording.solutionAt(step)]?.value ?? "–"],
        ]
      : [["solutions", count("solution")]];
  return [["nodes", nodes], ["promising", nodes - count("prune")], ["pruned", count("prune")], ...found];
}

/** The kinds of node that this recording has, as [kind, meaning]. */
export function legend(recording) {
  const meanings = {
    entered: recording.hasFrontier ? "expanded" : "entered",
    waiting: "waiting",
    pruned: "not promising",
    bounded: "cannot beat the best",
    solution: recording.verb === "best" ? "best so far" : "solution",
  };
  const present = new Set([...recording.kinds, recording.hasFrontier && "waiting"]);
  if (recording.stepsOf.prune.length) present.add("pruned");
  return Object.entries(recording.isCalls ? CALL_MEANINGS : meanings).filter(([kind]) => present.has(kind));
}
