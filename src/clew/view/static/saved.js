// The page of a saved trace. Its address holds the step, and the node that the reader picked.

import { html } from "./dom.js";
import { Player } from "./player.js";

function placeInAddress() {
  const [, step, node] = /^#step=(\d+)(?:&node=(\d+))?$/.exec(location.hash) ?? [];
  return { step: Number(step ?? Infinity), node: node ? Number(node) : null };
}

let [timer, remembered] = [];

function remember(step, node) {
  clearTimeout(timer);
  const go = () => location.replace((remembered = `#step=${step}${node === null ? "" : `&node=${node}`}`));
  // A frame in a notebook has no address of its own.
  if (location.protocol !== "about:") timer = setTimeout(go, 200);
}

export default function show(data, makeBoard) {
  const player = new Player(data, makeBoard, { ...placeInAddress(), onStep: remember });
  addEventListener("hashchange", () => {
    const { step, node } = placeInAddress();
    if (location.hash !== remembered) player.open(step, node);
  });
  document.body.append(html("main", { class: "saved" }, html("h1", {}, data.title), player.element));
}
