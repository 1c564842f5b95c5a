// Drawing a maze's walls, and dragging its ends, on whichever board the player shows at the moment.

import { clamp, html, svg } from "../../../view/static/dom.js";
import { ARROWS, isUndo, pointOn } from "../../../frontend/static/hands.js";

/** Each edit fetches a new trace and so replaces the board. The pointer is therefore followed on `pane`, which stays. */
export default function mazeEditor(pane, onEdit) {
  const cursor = svg("rect", { class: "cursor", width: 1, height: 1 });
  let [board, cells, brush, at] = [null, [], null, [0, 0]];
  // The drawing before each stroke, and whether the stroke in hand has changed anything yet.
  const earlier = [];
  let stroking = false;
  const undoButton = html("button", { type: "button", class: "undo", onclick: undo }, "Undo");

  const lines = () => cells.map((row) => row.join(""));
  const inside = ([row, col]) => [clamp(row, 0, cells.length - 1), clamp(col, 0, cells[0].length - 1)];
  const cellUnder = (event) => pointOn(board.element, event).map(Math.floor).reverse();
  const brushAt = ([row, col]) => ({ ".": "#", "#": "." })[cells[row][col]] ?? cells[row][col];

  function moveCursor(cell) {
    at = inside(cell);
    cursor.setAttribute("transform", `translate(${at[1]} ${at[0]})`);
  }

  /** Put a wall, a gap or an end at the cursor. An end leaves its old place, and nothing is drawn over one. */
  function dab(mark) {
    const [row, col] = at;
    if ("SG".includes(cells[row][col]) || cells[row][col] === mark) return;
    if ("SG".includes(mark) && cells[row][col] === "#") return;
    if (!stroking) earlier.push(lines());
    stroking = Boolean(brush);
    if ("SG".includes(mark)) {
      cells = cells.map((line) => line.map((cell) => (cell === mark ? "." : cell)));
    }
    cells[row][col] = mark;
    edited();
  }

  function edited() {
    undoButton.disabled = !earlier.length;
    board.drawWalls(lines());
    onEdit({ grid: lines().join("/") });
  }

  function undo() {
    if (!earlier.length) return;
    cells = earlier.pop().map((line) => [...line]);
    edited();
  }

  addEventListener("keydown", (event) => pane.isConnected && isUndo(event) && undo());

  pane.addEventListener("pointerdown", (event) => {
    if (
      event.button ||
      !board?.element.contains(event.target) ||
      String(inside(cellUnder(event))) !== String(cellUnder(event))
    )
      return;
    pane.setPointerCapture(event.pointerId);
    moveCursor(cellUnder(event));
    dab((brush = brushAt(at)));
  });

  pane.addEventListener("pointermove", (event) => {
    if (!brush) return;
    // Cell by cell, so that a quick stroke leaves no gap.
    const [[row, col], start] = [inside(cellUnder(event)), at];
    const length = Math.max(Math.abs(row - start[0]), Math.abs(col - start[1]));
    for (let step = 1; step <= length; step++) {
      moveCursor([row, col].map((end, axis) => Math.round(start[axis] + ((end - start[axis]) * step) / length)));
      dab(brush);
    }
  });

  for (const name of ["pointerup", "pointercancel"]) pane.addEventListener(name, () => ([brush, stroking] = [null, false]));

  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) moveCursor(at.map((value, axis) => value + ARROWS[event.key][axis]));
    else if (event.key === "Enter") dab(brushAt(at));
    else if (/^[sg]$/i.test(event.key)) dab(event.key.toUpperCase());
    else return;
    event.preventDefault();
  }

  /** With `keepDrawing`, the strokes made since the trace was asked for stay. */
  function attach(shown, scene, { keepDrawing, hadFocus }) {
    const mark = (cell, number) => (number === scene.start ? "S" : number === scene.goal ? "G" : cell);
    if (!keepDrawing) {
      const before = lines();
      cells = scene.rows.map((line, row) => [...line].map((cell, col) => mark(cell, row * line.length + col)));
      if (before.length && String(before) !== String(lines())) earlier.push(before);
    }
    undoButton.disabled = !earlier.length;
    shown.element.after(undoButton);
    board = shown;
    board.drawWalls(lines());
    moveCursor(at);
    board.element.append(cursor);
    board.element.addEventListener("keydown", press);
    // A click should leave the arrow keys to the player.
    board.element.addEventListener("mousedown", (event) => event.preventDefault());
    const ariaLabel = "The maze. Arrow keys move, Enter sets or clears a wall, and S and G place the ends.";
    Object.assign(board.element, { tabIndex: 0, role: "application", ariaLabel });
    if (hadFocus) board.element.focus();
  }

  return { attach };
}
