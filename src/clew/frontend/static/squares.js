// A chessboard's squares as buttons. One at a time is in the tab order, and the arrow keys move between them.

import { clamp, svg } from "../../view/static/dom.js";
import { centre } from "../../view/static/boards/chess.js";
import { ARROWS } from "./hands.js";

/** `onChoose(name)` hears of a click, and `onVisit(name)` of the square under the pointer or the focus, or of none. */
export function squareButtons(board, { files, ranks }, { onChoose, onVisit = () => {} }) {
  const [buttons, places] = [new Map(), new Map()];
  const nameOf = ([row, col]) => files[col] + ranks[row];
  const pointer = svg("circle", { class: "pointer", r: 38, visibility: "hidden" });

  function press(event, [row, col]) {
    const [down, right] = ARROWS[event.key] ?? [];
    if (down !== undefined)
      buttons.get(nameOf([clamp(row + down, 0, ranks.length - 1), clamp(col + right, 0, files.length - 1)])).focus();
    else if (event.key === "Enter" || event.key === " ") onChoose(nameOf([row, col]));
    else return;
    event.preventDefault();
  }

  function add(square) {
    const name = nameOf(square);
    const button = svg("rect", {
      ...{ class: "square", x: square[1] * 100 + 3, y: square[0] * 100 + 3, width: 94, height: 94, rx: 4 },
      ...{ role: "button", tabindex: buttons.size ? -1 : 0, "data-square": name },
      onclick: () => onChoose(name),
      onkeydown: (event) => press(event, square),
      onpointerenter: () => onVisit(name),
      onpointerleave: (event) => event.pointerType === "mouse" && onVisit(null),
      onfocus() {
        for (const other of buttons.values()) other.tabIndex = other === button ? 0 : -1;
        onVisit(name);
      },
    });
    buttons.set(name, button);
    places.set(name, square);
  }

  ranks.forEach((_, row) => files.forEach((_, col) => add([row, col])));
  board.setAttribute("role", "group");
  board.append(pointer, ...buttons.values());

  return {
    places,
    nameOf,
    /** Tell each square what it is, for styles and for screen readers, and clear the hint. Some states are `closed`. */
    describe(stateOf, ...closed) {
      pointer.setAttribute("visibility", "hidden");
      for (const [name, button] of buttons) {
        button.dataset.state = stateOf(name);
        button.classList.toggle("open", !closed.includes(stateOf(name)));
        button.setAttribute("aria-label", `${name}, ${stateOf(name)}`);
      }
    },
    point(name) {
      pointer.setAttribute("transform", `translate(${centre(places.get(name))})`);
      pointer.setAttribute("visibility", "visible");
    },
  };
}
