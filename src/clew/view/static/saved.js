// The page of a saved trace. Its address holds the step.

import { html } from "./dom.js";
import { Player } from "./player.js";

const stepInAddress = () => Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? Infinity);

let timer;
function remember(step) {
  clearTimeout(timer);
  // A frame in a notebook has no address of its own.
  if (location.protocol !== "about:") timer = setTimeout(() => location.replace(`#step=${step}`), 200);
}

export default function show(data, makeBoard) {
  const player = new Player(data, makeBoard, { step: stepInAddress(), onStep: remember });
  addEventListener("hashchange", () => {
    const { transport } = player;
    if (!transport.playing && stepInAddress() !== transport.step) transport.seek(stepInAddress());
  });
  document.body.append(html("main", { class: "saved" }, html("h1", {}, data.title), player.element));
}
