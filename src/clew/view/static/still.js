// One solution on its board, for a notebook.

import { html } from "./dom.js";

export default function show({ scene, marks }, makeBoard) {
  const board = makeBoard(scene);
  board.draw({ marks, event: "solution", resting: true });
  document.body.append(html("main", { class: "still" }, board.element));
}
