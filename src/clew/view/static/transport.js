// The controls that move through a recording, and the clock that plays it.

import { clamp, html, icon, iconButton } from "./dom.js";

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 150, 400, 1000, 4000];
// How long a whole search takes at first. A front reads best when it flows, and a path when each step can be seen.
const [FRONT_SECONDS, PATH_SECONDS] = [12, 40];

export class Transport {
  step = 0;
  playing = false;
  #frame = 0;

  /** `onStep` is called whenever `step` has been set. */
  constructor(recording, onStep) {
    Object.assign(this, { recording, onStep });
    const slider = (label, max, oninput) => html("input", { type: "range", "aria-label": label, min: 0, max, oninput });
    this.scrubber = slider("Step", recording.last, () => this.seek(this.scrubber.valueAsNumber));
    this.throttle = slider("Speed", SPEEDS.length - 1, () => this.setSpeed(this.throttle.valueAsNumber));
    [this.position, this.rate] = [html("span", { class: "position" }), html("span")];
    this.playButton = iconButton("play", "Play", () => this.toggle(), "Space");
    this.playButton.classList.add("primary");
    const buttons = [
      iconButton("start", "Start", () => this.seek(0), "Home"),
      iconButton("back", "Back", () => this.seek(this.step - 1), "←"),
      this.playButton,
      iconButton("forward", "Forward", () => this.seek(this.step + 1), "→"),
      iconButton("end", "End", () => this.seek(recording.last), "End"),
      recording.stepsOf.solution.length > 0 && iconButton("solution", "Next solution", () => this.nextSolution(), "S"),
    ];
    this.element = html(
      "div",
      { class: "transport" },
      html("div", { class: "buttons" }, buttons),
      html("div", { class: "scrubber" }, this.scrubber, this.position),
      html("label", { class: "speed", title: "Speed ([ and ])" }, this.throttle, this.rate),
    );
    const seconds = recording.hasFrontier ? FRONT_SECONDS : PATH_SECONDS;
    const fitting = SPEEDS.findIndex((speed) => speed * seconds >= recording.last);
    this.setSpeed(fitting < 0 ? SPEEDS.length - 1 : Math.max(fitting, 1));
  }

  /** Go to a step, and stay there. */
  seek(step) {
    this.pause();
    this.#go(step);
  }

  nextSolution() {
    const steps = this.recording.stepsOf.solution;
    if (steps.length) this.seek(steps.find((step) => step > this.step) ?? steps[0]);
  }

  setSpeed(index) {
    this.throttle.value = this.speed = clamp(index, 0, SPEEDS.length - 1);
    this.rate.textContent = `${SPEEDS[this.speed].toLocaleString("en")}/s`;
    this.throttle.setAttribute("aria-valuetext", `${SPEEDS[this.speed]} steps a second`);
    fill(this.throttle);
  }

  toggle() {
    if (this.playing) this.seek(this.step);
    else this.play();
  }

  play() {
    this.#setPlaying(true);
    if (this.step === this.recording.last) this.#go(0);
    let [owed, then] = [0, performance.now()];
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden takes up where it stopped.
      [owed, then] = [owed + (Math.min(now - then, 250) / 1000) * SPEEDS[this.speed], now];
      const step = this.step + Math.floor(owed);
      owed %= 1;
      if (step >= this.recording.last) return this.seek(step);
      this.#frame = requestAnimationFrame(tick);
      if (step > this.step) this.#go(step);
    };
    this.#frame = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    if (this.playing) this.#setPlaying(false);
  }

  #setPlaying(playing) {
    this.playing = playing;
    this.playButton.replaceChildren(icon(playing ? "pause" : "play"));
    this.playButton.setAttribute("aria-label", playing ? "Pause" : "Play");
    this.playButton.title = `${playing ? "Pause" : "Play"} (Space)`;
  }

  #go(step) {
    const { last } = this.recording;
    this.scrubber.value = this.step = clamp(step, 0, last);
    this.position.textContent = `${this.step.toLocaleString("en")} / ${last.toLocaleString("en")}`;
    fill(this.scrubber);
    this.onStep();
  }
}

const fill = (slider) => slider.style.setProperty("--filled", `${(100 * slider.value) / Math.max(slider.max, 1)}%`);
