// A saved trace, indexed so that the player can ask about any step at once.

import { callText } from "./calls.js";

const VERSION = 1;
const NEVER = 2 ** 31 - 1;
const KINDS = { enter: "entered", prune: "pruned", bound: "bounded", worse: "bounded", solution: "solution" };

export class Recording {
  constructor(data) {
    if (data.format !== "clew-trace" || data.version > VERSION) throw new Error("This trace needs a newer Clew.");
    Object.assign(this, data);
    const size = this.nodes.length;
    this.last = this.steps.length - 1;
    /** Whether the search holds a frontier of nodes, as opposed to one path. */
    this.hasFrontier = this.order === "breadth" || this.order === "cost";
    this.isCalls = this.order === "calls";
    /** The text in each node. A search by cost adds what it orders nodes by, and a call what it returned. */
    this.texts = this.nodes.map(({ label, value, bound }) =>
      this.isCalls ? callText({ label, value }) : this.order === "cost" ? `${label}\n${bound ?? value}` : label,
    );
    this.children = this.nodes.map(() => []);
    this.depth = new Int32Array(size);
    this.below = new Int32Array(size);
    this.deepest = 0;
    for (let node = 1; node < size; node++) {
      const { parent } = this.nodes[node];
      this.children[parent].push(node);
      this.depth[node] = this.depth[parent] + 1;
      this.deepest = Math.max(this.deepest, this.depth[node]);
    }
    for (let node = size - 1; node > 0; node--) this.below[this.nodes[node].parent] += this.below[node] + 1;
    this.#indexSteps();
    /** Where a search that seeks nothing first came to the board's goal. */
    const seeks = this.verb !== "layers" && this.verb !== "reachable";
    const arrival = seeks ? -1 : this.nodes.findIndex(({ mark }) => mark === (this.scene.target ?? null));
    this.arrival = arrival < 0 ? undefined : arrival;
  }

  #indexSteps() {
    const never = () => new Int32Array(this.nodes.length).fill(NEVER);
    this.kinds = [];
    // The steps at which each node's kind is settled, its bound ends it, and a solution first lies in its subtree.
    [this.judgedAt, this.boundedAt, this.fruitfulAt] = [never(), never(), never()];
    // The step at which each node is left for good, and that at which a call raises.
    [this.leftAt, this.raisedAt] = [never(), never()];
    this.stepsOf = { start: [], enter: [], prune: [], bound: [], worse: [], solution: [], back: [] };
    this.steps.forEach(([event, node], step) => {
      this.stepsOf[event].push(step);
      if (KINDS[event] && !this.kinds[node]) [this.kinds[node], this.judgedAt[node]] = [KINDS[event], step];
      if (KINDS[event] === "bounded") this.boundedAt[node] = step;
      this.leftAt[node] = event === "enter" ? NEVER : step;
      if (event === "prune") this.raisedAt[node] = step;
      if (event !== "solution") return;
      for (let up = node; up >= 0 && this.fruitfulAt[up] === NEVER; up = this.nodes[up].parent)
        this.fruitfulAt[up] = step;
    });
  }

  /** How many nodes have appeared by `step`. They appear in the order of their numbers. */
  sizeAt(step) {
    return countUpTo(this.nodes.length, (node) => this.nodes[node].step <= step);
  }

  /** The steps that say most about a node, best first: why the bound ended a solution's branch, or how a call ended. */
  verdicts(node) {
    return [(this.isCalls ? this.leftAt : this.boundedAt)[node], this.judgedAt[node]];
  }

  textAt(node, step) {
    return this.isCalls && step < this.leftAt[node] ? callText({ label: this.nodes[node].label }) : this.texts[node];
  }

  kindAt(node, step) {
    if (this.raisedAt[node] <= step) return "pruned";
    return this.judgedAt[node] <= step ? this.kinds[node] : "waiting";
  }

  countAt(event, step) {
    const steps = this.stepsOf[event];
    return countUpTo(steps.length, (index) => steps[index] <= step);
  }

  /** The latest solution by `step`, which in `best` is the best so far. */
  solutionAt(step) {
    return this.steps[this.stepsOf.solution[this.countAt("solution", step) - 1]]?.[1];
  }

  /** The first of the three layers that the search holds at `step`, or -Infinity if it forgets none. */
  firstLiveAt(step) {
    const forgets = this.order === "breadth" && this.reversible && step < this.last;
    return forgets ? this.depth[this.steps[step][1]] - 1 : -Infinity;
  }

  /** The nodes from the root down to `node`. */
  pathTo(node) {
    const path = [];
    for (let up = node; up >= 0; up = this.nodes[up].parent) path.push(up);
    return path.reverse();
  }
}

/** Count the indexes that pass `test`, given that those come first. */
function countUpTo(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
