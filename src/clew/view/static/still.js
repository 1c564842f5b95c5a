// One solution on its board, for a notebook.

import { makeBoard } from "./boards/index.js";
import { html } from "./dom.js";

const { scene, marks } = JSON.parse(document.getElementById("data").textContent);
const board = makeBoard(scene);
board.draw({ marks, event: "solution", resting: true });
document.body.append(html("main", { class: "still" }, board.element));
