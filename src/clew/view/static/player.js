// The player: a board, the tree, the pseudocode and the counts, all at one step of a recording.
//
// A board is `{ element, draw(frame) }`, made from a scene by the script KIND.board.js. It knows no rule: it draws what
// the marks say. A frame holds `marks`, from the root down to one node, and the `event` at that node. In the player it
// also holds the `recording`, the `step`, the `path` of nodes, whether the search is `resting` at its end, and whether
// the reader `picked` the node.

import { html, isTyping, svg } from "./dom.js";
import { shape } from "./glyphs.js";
import { counts, legend, narrate } from "./narration.js";
import { pseudocode } from "./pseudocode.js";
import { Recording } from "./recording.js";
import { Transport } from "./transport.js";
import { TreePane } from "./tree.js";

// Whether the control that has the focus got it from the pointer. If so, the keys stay with the player.
let pointed = false;
addEventListener("pointerdown", () => (pointed = true), true);
addEventListener("keydown", (event) => (pointed &&= event.key !== "Tab"), true);

export class Player {
  /** `onStep(step, picked)` hears of each place at which the player comes to rest. It opens at `step` and `node`. */
  constructor(data, makeBoard, { step = Infinity, node = null, onStep = () => {} } = {}) {
    const recording = (this.recording = new Recording(data));
    this.onStep = onStep;
    this.board = makeBoard(recording.scene);
    this.code = pseudocode(recording);
    this.tree = new TreePane(recording, (node) => this.#pick(node));
    this.transport = new Transport(recording, () => {
      this.#show(null);
      if (!this.transport.playing) onStep(this.transport.step, null);
    });
    this.counts = html("dl", { class: "counts" });
    this.narration = html("p", { class: "narration" });
    this.element = html(
      "div",
      { class: `player for-${recording.scene.kind}` },
      html("section", { class: "stage card", "aria-label": "Board" }, this.board.element),
      this.code.element,
      html(
        "section",
        { class: "forest card" },
        html("header", {}, this.counts, this.tree.tools),
        this.tree.element,
        this.#legend(),
      ),
      html("section", { class: "deck card" }, this.narration, this.transport.element),
    );
    this.open(step, node);
    this.onKey = (event) => this.#press(event);
    addEventListener("keydown", this.onKey);
  }

  open(step, node) {
    this.transport.seek(step);
    if (node !== null && node < this.recording.sizeAt(this.transport.step)) this.#pick(node);
  }

  close() {
    this.transport.pause();
    this.tree.close();
    removeEventListener("keydown", this.onKey);
  }

  #legend() {
    const { recording } = this;
    const swatch = (kind) => svg("svg", { viewBox: "-10 -10 20 20" }, svg("g", { class: kind }, shape(kind, 6, 6)));
    const folded = recording.isCalls ? "finished calls" : "failed subtree";
    const sequel = recording.isCalls ? "the program was stopped" : "the search goes on";
    const kinds = [...legend(recording), ...(this.tree.folding ? [["folded", folded]] : [])];
    return html(
      "ul",
      { class: "legend" },
      kinds.map(([kind, meaning]) => html("li", {}, swatch(kind), meaning)),
      recording.key && html("li", {}, html("i", {}, recording.key)),
      recording.status !== "complete" && html("li", { class: "cut" }, `Cut short: ${sequel}.`),
    );
  }

  #pick(node) {
    this.transport.pause();
    this.#show(node);
    this.onStep(this.transport.step, node);
  }

  /** Show the current step, or else the node that the reader `picked`, as it stands at that step. */
  #show(picked) {
    const { recording } = this;
    const { step, playing } = this.transport;
    const ended = picked === null && step === recording.last;
    const verdicts = picked === null ? [] : recording.verdicts(picked);
    const judged = verdicts.find((each) => each <= step) ?? null;
    const [event, node] =
      picked === null ? recording.steps[step] : judged === null ? ["start", picked] : recording.steps[judged];
    // A search that has run its course leaves its last solution on the board.
    const resting = ended && recording.status === "complete";
    const answer = resting ? (recording.solutionAt(step) ?? recording.arrival) : undefined;
    const path = recording.pathTo(answer ?? node);
    const marks = path.map((each) => recording.nodes[each].mark).filter((mark) => mark !== undefined);
    this.board.draw({
      marks,
      event: answer === undefined ? event : "solution",
      path,
      recording,
      step,
      resting,
      picked: picked !== null,
    });
    this.tree.show(step, node, !resting, picked !== null);
    this.code.show(event, judged ?? step);
    this.narration.setAttribute("aria-live", playing ? "off" : "polite");
    this.narration.className = `narration ${ended ? "ended" : event}`;
    this.narration.textContent = ended ? recording.summary : narrate(recording, event, node, judged ?? step);
    const tile = ([name, value]) =>
      html("div", { class: name }, html("dt", {}, name), html("dd", {}, value.toLocaleString("en")));
    this.counts.replaceChildren(...counts(recording, step).map(tile));
  }

  #press(event) {
    const { transport, tree } = this;
    if (isTyping(event) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = event.key === " " ? "button, [type=checkbox]" : "[type=range]";
    if (!pointed && event.target.matches?.(control) && /^( |Arrow|Home|End)/.test(event.key)) return;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      " ": () => transport.toggle(),
      ArrowLeft: () => transport.seek(transport.step - stride),
      ArrowRight: () => transport.seek(transport.step + stride),
      Home: () => transport.seek(0),
      End: () => transport.seek(Infinity),
      s: () => transport.nextSolution(),
      "[": () => transport.setSpeed(transport.speed - 1),
      "]": () => transport.setSpeed(transport.speed + 1),
      "+": () => tree.zoom(1.8),
      "=": () => tree.zoom(1.8),
      "-": () => tree.zoom(1 / 1.8),
      0: () => tree.fit(),
      f: () => tree.toggleFolding(),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
