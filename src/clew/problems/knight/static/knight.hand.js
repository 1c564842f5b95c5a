// Jumping with the knight. Each square in reach shows how many jumps lead on from it.

import { svg } from "../../../view/static/dom.js";
import { centre } from "../../../view/static/boards/chess.js";
import knightBoard from "./knight.board.js";
import { pause } from "../../../frontend/static/hands.js";
import { squareButtons } from "../../../frontend/static/squares.js";

export default function knightHand(scene, { play }) {
  const board = knightBoard(scene);
  const squares = squareButtons(board.element, scene, { onChoose: play });

  function offer([name, onward]) {
    const transform = `translate(${centre(squares.places.get(name))})`;
    return svg("g", { class: "offer", transform }, svg("circle", { r: 27 }), svg("text", { y: 10 }, onward));
  }

  function show({ marks, entries, onward, solved }) {
    board.draw({ marks, event: solved ? "solution" : "enter" });
    if (marks.length) board.layer.append(...Object.entries(onward).map(offer));
    const stateOf = (name) => (entries.includes(name) ? "visited" : name in onward ? "in reach" : "out of reach");
    squares.describe(stateOf, "visited", "out of reach");
  }

  return { listed: "Squares visited", element: board.element, show, point: squares.point, glide: () => pause(170) };
}
