// Dragging pieces. The position says where each may go, and a piece follows the pointer through those cells only.

import { clamp, isCalm, svg } from "../../../view/static/dom.js";
import blocksBoard from "./blocks.board.js";
import { outline, polyline } from "../../../view/static/boards/shapes.js";
import { ARROWS, pause, pointOn } from "../../../frontend/static/hands.js";

const HEADINGS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };

export default function blocksHand(scene, { rewrite }) {
  const board = blocksBoard(scene);
  const { xy, shift } = board;
  const cellAt = ([x, y]) => (x >= 0 && x < scene.cols ? y * scene.cols + x : -1);
  let position;
  board.element.setAttribute("role", "group");

  const canReach = (piece, point) => cellAt(point) === piece.at || `${piece.at}-${cellAt(point)}` in position.ways;

  const withMove = (made, piece, point) =>
    `${piece.at}-${cellAt(point)}` in position.ways ? [...made, `${piece.at}-${cellAt(point)}`] : made;

  /** Step from the cell `at` towards `aim` for as long as that is nearer, then lean the rest of the way if there is room. */
  function follow(piece, at, aim) {
    const gap = (axis) => aim[axis] - at[axis];
    const next = (axis) => at.map((value, each) => value + (each === axis ? Math.sign(gap(axis)) : 0));
    const axes = (Math.abs(gap(0)) > Math.abs(gap(1)) ? [0, 1] : [1, 0]).filter((axis) => canReach(piece, next(axis)));
    const far = axes.find((axis) => Math.abs(gap(axis)) > 0.5);
    if (far !== undefined) return follow(piece, next(far), aim);
    return [at, at.map((value, axis) => value + (axis === axes[0] ? clamp(gap(axis), -0.5, 0.5) : 0))];
  }

  function drag(piece, down) {
    const { element } = piece;
    const [grip, origin] = [pointOn(board.element, down), xy(piece.at)];
    const listening = new AbortController();
    const on = (name, listener) => element.addEventListener(name, listener, { signal: listening.signal });
    let at = origin;
    element.setPointerCapture(down.pointerId);
    element.classList.add("held");
    on("pointermove", (event) => {
      const aim = pointOn(board.element, event).map((value, axis) => origin[axis] + value - grip[axis]);
      const [cell, shown] = follow(piece, at, aim);
      [at, element.style.transform] = [cell, shift(piece, shown)];
    });
    on("lostpointercapture", () => {
      listening.abort();
      element.classList.remove("held");
      element.style.transform = shift(piece, at);
      if (at !== origin) rewrite((made) => withMove(made, piece, at));
    });
  }

  function press(piece, event) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    rewrite((made) => withMove(made, piece, [xy(piece.at)[0] + right, xy(piece.at)[1] + down]));
  }

  for (const piece of board.pieces) {
    Object.assign(piece.element, { tabIndex: 0, role: "button", ariaLabel: `Piece ${piece.name}` });
    piece.element.addEventListener("pointerdown", (event) => event.button || drag(piece, event));
    piece.element.addEventListener("keydown", (event) => press(piece, event));
  }

  /** The piece that a move moves, and the points that its first cell passes. */
  function course(move) {
    const piece = board.pieces.find(({ at }) => move.startsWith(`${at}-`));
    const points = [xy(piece.at)];
    for (const heading of position.ways[move])
      points.push(points.at(-1).map((value, axis) => value + HEADINGS[heading][axis]));
    return [piece, points];
  }

  function show(shown) {
    position = shown;
    board.overlay.replaceChildren();
    board.draw({ marks: position.marks, event: position.solved ? "solution" : "enter" });
  }

  function point(move) {
    const [piece, points] = course(move);
    const middle = (axis) =>
      piece.cells.reduce((sum, cell) => sum + xy(cell)[axis] - xy(piece.cells[0])[axis], 0) / piece.cells.length + 0.5;
    const [[fromX, fromY], [x, y]] = points.slice(-2);
    const [dx, dy] = [0.14 * (x - fromX), 0.14 * (y - fromY)];
    const head = [
      [x - dx - dy, y - dy - dx],
      [x, y],
      [x - dx + dy, y - dy + dx],
    ];
    const shaft = [points[0].map((value, axis) => value + 0.3 * (points[1][axis] - value)), ...points.slice(1)];
    const landing = piece.cells.map((cell) => cell + cellAt([x, y]) - piece.cells[0]);
    board.overlay.replaceChildren(
      svg("path", { class: "landing", d: outline(landing, scene.cols, 0.07, 0.14) }),
      svg("path", {
        class: "course",
        "data-move": move,
        d: polyline(shaft) + polyline(head),
        transform: `translate(${middle(0)} ${middle(1)})`,
      }),
    );
  }

  async function glide(move) {
    const [piece, points] = course(move);
    const frames = points.map((each) => ({ transform: shift(piece, each) }));
    board.overlay.replaceChildren();
    piece.element.classList.add("held");
    piece.element.style.transform = frames.at(-1).transform;
    if (!isCalm())
      await piece.element.animate(frames, { duration: 90 + 70 * points.length, easing: "ease-in-out" }).finished;
    piece.element.classList.remove("held");
    await pause(60);
  }

  return { listed: "Moves made", countsDown: true, element: board.element, show, point, glide };
}
