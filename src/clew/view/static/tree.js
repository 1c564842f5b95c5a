// The pane that shows the tree as it stands at one step.

import { Camera } from "./camera.js";
import { ems, html, iconButton, isCalm, svg } from "./dom.js";
import { dottedTree } from "./dotted.js";
import { listenToGestures } from "./gestures.js";
import { linesOf, measure, textLines } from "./glyphs.js";
import { labelledTree } from "./labelled.js";
import { layOut } from "./layout.js";

const LEGIBLE_ZOOM = 0.45;
const READING_ZOOM = 0.8;
const MOST_UNFOLDED = 70;
const GLIDE_MILLISECONDS = 60;

export class TreePane {
  #step = 0;
  #node = 0;
  #lit = true;
  #path = new Set();
  #live = new Set();
  #thread = null;
  #opened = new Set();
  // Until the reader pans or zooms, the pane chooses the zoom.
  #steered = false;
  #frame = 0;
  #drawnAt = 0;
  #drawnSize = Infinity;

  constructor(recording, onPick) {
    this.recording = recording;
    this.canFold = recording.order === "tree" || recording.isCalls;
    this.folding = recording.order === "tree" && recording.nodes.length > MOST_UNFOLDED;
    this.size = measure(recording, this.folding);
    this.camera = new Camera(this.size);
    this.near = labelledTree(recording, this.size);
    this.far = dottedTree(recording);
    this.backdrop = svg("g", { class: "backdrop" });
    this.canvas = svg("svg", {
      ...{ class: "tree", role: "application", tabindex: 0 },
      "aria-label": "The search tree. Arrow keys choose a node, and Enter folds or unfolds it.",
      onkeydown: (event) => this.#press(event, onPick),
      // A click leaves the arrow keys to the steps.
      onmousedown: (event) => (event.preventDefault(), document.activeElement?.blur()),
    });
    this.foldBox = html("input", { type: "checkbox", checked: this.folding, onchange: () => this.toggleFolding() });
    const [what, briefly] = recording.isCalls ? ["finished calls", "finished"] : ["failed subtrees", "failures"];
    this.tools = html(
      "div",
      { class: "tools" },
      this.canFold && html("label", { class: "check", title: `Fold ${what} (F)` }, this.foldBox, `Fold ${briefly}`),
      iconButton("out", "Zoom out", () => this.zoom(1 / 1.8), "−"),
      iconButton("in", "Zoom in", () => this.zoom(1.8), "+"),
      iconButton("fit", "Show the whole tree", () => this.fit(), "0"),
    );
    this.element = html("div", { class: "canvas" }, this.canvas);
    listenToGestures(this.canvas, {
      pan: (right, down) => this.#steer(() => this.camera.pan(right, down)),
      zoom: (factor, x, y) => this.zoom(factor, x, y),
      tap: (x, y) => this.#pick(x, y, onPick),
    });
    this.observer = new ResizeObserver(() => this.#arrange(true));
    this.observer.observe(this.element);
  }

  /** Show the tree at `step`, with `node` in view. If it is `lit`, mark the way down to it. */
  show(step, node, lit, picked) {
    const { recording } = this;
    [this.#step, this.#node, this.#lit] = [step, node, lit];
    this.#path = new Set(recording.pathTo(node));
    this.#live = new Set(recording.pathTo(recording.steps[step][1]));
    if (picked) {
      this.revealed = null;
      for (const above of this.#path) if (above !== node && !this.#isOpen(above)) this.#opened.add(above);
    }
    this.#thread = recording.verb === "best" ? new Set(recording.pathTo(recording.solutionAt(step))) : null;
    this.#arrange(false);
  }

  zoom(factor, x, y) {
    const { camera, layout, recording } = this;
    if (!layout || (factor < 1 && camera.isWhole)) return false;
    const [atX, atY] = [x ?? camera.x(layout.column[this.#node]), y ?? camera.y(recording.depth[this.#node])];
    this.#steer(() => camera.magnify(factor, atX, atY));
    return true;
  }

  fit() {
    this.#steer(() => this.camera.aim(0, 0, 0));
  }

  toggleFolding() {
    this.foldBox.checked = this.folding = this.canFold && !this.folding;
    this.#opened.clear();
    this.#steered = false;
    this.#arrange(false);
  }

  close() {
    this.observer.disconnect();
    cancelAnimationFrame(this.#frame);
  }

  #steer(move) {
    if (!this.layout) return;
    move();
    this.#steered = true;
    this.#draw(1);
  }

  #arrange(atOnce) {
    const { recording, camera } = this;
    [this.width, this.height] = [this.element.clientWidth, this.element.clientHeight];
    if (!this.width) return;
    this.layout = this.folding ? layOut(recording, (node) => this.#isOpen(node)) : this.#plainLayout();
    const wasWhole = camera.isWhole;
    const left = 12 + this.#captionWidth();
    camera.frame(
      { left, top: 6, width: Math.max(this.width - left - 12, 40), height: Math.max(this.height - 26, 40) },
      this.layout,
    );
    const following = this.folding && this.#step < recording.last && camera.fitZoom < LEGIBLE_ZOOM;
    if (!this.#steered || wasWhole)
      camera.aim(following && !this.#steered ? READING_ZOOM : 0, camera.column, camera.depth);
    if (this.#step !== this.revealed) camera.reveal(this.layout.column[this.#node], recording.depth[this.#node]);
    this.revealed = this.#step;
    if (atOnce || isCalm()) this.#draw(1);
    else this.#animate();
  }

  /** Only a node that the search has left is folded, so what is folded has failed. */
  #isOpen(node) {
    return this.#live.has(node) || this.recording.fruitfulAt[node] <= this.#step || this.#opened.has(node);
  }

  /** Nodes appear where they will stay, except that a large search by layers makes room one layer at a time. */
  #plainLayout() {
    const { recording } = this;
    const grows = recording.order === "breadth" && recording.nodes.length > MOST_UNFOLDED;
    const depth = grows ? recording.depth[recording.steps[this.#step][1]] : Infinity;
    if (this.plain?.depth !== depth)
      this.plain = { depth, layout: layOut(recording, (node) => recording.depth[node] <= depth) };
    return this.plain.layout;
  }

  #captionWidth() {
    const lines = this.width > 560 ? this.recording.levels.flatMap(linesOf) : [];
    return Math.min(
      lines.reduce((most, line) => Math.max(most, ems(line) * 10.5 + 10), 0),
      130,
    );
  }

  #animate() {
    this.#frame ||= requestAnimationFrame((now) => {
      const elapsed = now - this.#drawnAt < 200 ? now - this.#drawnAt : 16;
      [this.#frame, this.#drawnAt] = [0, now];
      this.#draw(1 - Math.exp(-elapsed / GLIDE_MILLISECONDS));
    });
  }

  #draw(ease) {
    const { recording, camera, layout, width, height } = this;
    const step = this.#step;
    const fruitful = (node) => this.#thread?.has(node) ?? recording.fruitfulAt[node] <= step;
    const onThread = (node) =>
      this.#lit && this.#path.has(node) && !(recording.kindAt(this.#node, step) === "solution" && fruitful(node));
    const size = recording.sizeAt(step);
    const sight = {
      ...{ camera, layout, width, height, step, size, sizeBefore: this.#drawnSize },
      hiddenBelow: (node) => (this.folding && !layout.open(node) ? recording.below[node] : 0),
      focus: this.#lit ? this.#node : -1,
      best: recording.verb === "best" ? recording.solutionAt(step) : undefined,
      firstLive: recording.firstLiveAt(step),
      edgeOf: (node) => (onThread(node) ? "thread" : fruitful(node) ? "fruitful" : "twig"),
    };
    this.#drawnSize = size;
    const drawer = camera.zoom >= LEGIBLE_ZOOM ? this.near : this.far;
    if (!drawer.element.isConnected) this.canvas.replaceChildren(this.backdrop, drawer.element);
    this.canvas.classList.toggle("zoomed", !camera.isWhole);
    this.backdrop.replaceChildren(...this.#liveLayers(sight), ...this.#captions());
    if (drawer.draw(sight, ease)) this.#animate();
  }

  #liveLayers({ firstLive }) {
    const { camera, width } = this;
    if (firstLive < -1) return [];
    const band = (name, index) =>
      svg("rect", { class: `layer ${name}`, y: camera.y(firstLive + index - 0.5), width, height: camera.down });
    return ["previous", "current", "next"].map(band).slice(firstLive < 0 ? 1 : 0);
  }

  #captions() {
    const { camera, layout } = this;
    if (!this.#captionWidth() || camera.down < 30 || camera.x(layout.least) < camera.room.left) return [];
    return this.recording.levels.slice(0, layout.deepest).flatMap((level, index) => {
      const y = camera.y(index + 1);
      return [svg("path", { d: `M${camera.room.left} ${y}H${this.width - 12}` }), ...textLines(linesOf(level), 14, y)];
    });
  }

  #pick(x, y, onPick) {
    const { recording, camera, layout } = this;
    const shown = recording.sizeAt(this.#step);
    let [nearest, least] = [
      null,
      Math.max(16, (this.size.height / 2 + 22) * camera.zoom, (this.size.width / 2) * camera.zoom),
    ];
    for (const node of layout.nodes) {
      const distance = Math.hypot(camera.x(layout.column[node]) - x, camera.y(recording.depth[node]) - y);
      if (node < shown && distance < least) [nearest, least] = [node, distance];
    }
    if (nearest !== null) this.#toggle(nearest);
    onPick(nearest);
  }

  #toggle(node) {
    if (!this.#opened.delete(node) && !this.layout.open(node)) this.#opened.add(node);
  }

  /** Up is to the parent and down to the first child. Left and right go along the level. */
  #press(event, onPick) {
    const { recording, layout } = this;
    if (!/^(Arrow|Enter)/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [node, shown] = [this.#lit ? this.#node : 0, recording.sizeAt(this.#step)];
    const level = layout.nodes.filter((each) => each < shown && recording.depth[each] === recording.depth[node]);
    const next = {
      ArrowUp: recording.nodes[node].parent,
      ArrowDown: recording.children[node][0],
      ArrowLeft: level[level.indexOf(node) - 1],
      ArrowRight: level[level.indexOf(node) + 1],
    }[event.key];
    if (event.key === "Enter") this.#toggle(node);
    onPick(next >= 0 && next < shown ? next : node);
  }
}
