// A game by hand. Undo, hints and solving work alike for all: a position is the list of moves made.
//
// A hand is `{ listed, countsDown, element, show(position), point(move), glide(move) }`, made by the script KIND.hand.js.
// It may `play` a move, `rewrite` those made, `say` something, or `mention` it unless a hint is showing.

import { addressOf, remember } from "./address.js";
import { ask, latestOnly, script } from "./api.js";
import { isUndo } from "../../frontend/static/hands.js";
import { html } from "../../view/static/dom.js";

export function playing(view, page) {
  const stage = html("section", { class: "stage card", "aria-label": "Board" });
  const notice = html("p", { class: "notice", role: "status" });
  const [listed, entries, needed] = [html("h2"), html("ol", { class: "entries" }), html("dd")];
  const countdown = html("dl", { class: "countdown", hidden: true }, html("dt", {}, "Moves still needed"), needed);
  const watchLink = html("a", { hidden: true }, "Watch the search from here");
  const button = (name, onclick, style) => html("button", { type: "button", class: style, onclick }, name);
  const undoButton = button("Undo", undo);
  const restartButton = button("Start over", () => rewrite((made) => (abandoned.push(made), [])));
  const hintButton = button("Hint", () => inTurn(hint));
  const solveButton = button("Solve from here", () => (solving ? (solving = false) : inTurn(solve)), "primary");
  const actions = html("div", { class: "actions" }, undoButton, restartButton, hintButton, solveButton);
  const panel = html("section", { class: "panel card" }, notice, countdown, actions, listed, entries, watchLink);
  const element = html("div", { class: "view" });
  let [hand, position, solving, closed, turn] = [null, null, false, false, Promise.resolve()];
  let hinting = false;
  // The games that Start over has cleared, for Undo to bring back.
  const abandoned = [];

  const question = (moves) => ({ problem: view.exhibit.key, inputs: { ...view.inputs }, moves });

  function say([text, tone] = position.notice) {
    hinting = false;
    notice.textContent = text;
    notice.className = `notice ${tone}`;
  }

  const mention = (message) => hinting || say(message);

  /** Run `work` after all that was asked for before it, so that quick clicks keep their order. */
  function inTurn(work) {
    solving = false;
    element.ariaBusy = "true";
    const mine = (turn = turn.then(work).catch((error) => {
      hand?.show(position);
      say([error.message, "prune"]);
    }));
    return mine.then(() => turn === mine && (element.ariaBusy = "false"));
  }

  async function goTo(moves, isNew = false) {
    const next = await ask("position", question(moves));
    const makeHand = await script(`${next.scene.kind}.hand`);
    if (closed) return;
    [position, view.moves] = [next, next.moves ?? moves];
    if (isNew) {
      hand = makeHand(position.scene, { play: (move) => rewrite((made) => [...made, move]), rewrite, say, mention });
      stage.replaceChildren(hand.element);
      element.replaceChildren(html("div", { class: "game" }, stage, panel));
    }
    remember(view);
    hand.show(position);
    say();
    showPanel();
  }

  /** Go to the moves that `change` makes of those made, as they stand when its turn comes. */
  const rewrite = (change) => inTurn(() => goTo(change(view.moves)));

  function showPanel() {
    listed.textContent = hand.listed;
    entries.replaceChildren(...position.entries.map((entry) => html("li", {}, entry)));
    entries.scrollTop = entries.scrollHeight;
    restartButton.disabled = !view.moves.length;
    undoButton.disabled = !view.moves.length && !abandoned.length;
    hintButton.disabled = solveButton.disabled = position.solved;
    watchLink.hidden = !position.watch;
    watchLink.href = addressOf({ ...view, watching: true, inputs: { ...view.inputs, ...position.watch }, step: 0 });
    countdown.hidden = !hand.countsDown;
    if (hand.countsDown) {
      needed.ariaBusy = "true";
      countDown();
    }
  }

  const countDown = latestOnly(async (isStale) => {
    const advice = await ask("advice", question(view.moves)).catch(() => ({ needed: null }));
    if (isStale()) return;
    needed.textContent = advice.needed ?? (advice.tone === "prune" ? "unsolvable" : "unknown");
    needed.ariaBusy = "false";
  });

  function undo() {
    rewrite((made) => (made.length ? made.slice(0, -1) : (abandoned.pop() ?? [])));
  }

  async function hint() {
    say(["Searching…", "back"]);
    const advice = await ask("advice", question(view.moves));
    say([advice.text, advice.tone]);
    hinting = true;
    if (advice.moves.length) hand.point(advice.moves[0]);
    return advice;
  }

  async function solve() {
    solving = true;
    solveButton.textContent = "Stop";
    try {
      for (const move of (await hint()).moves) {
        if (!solving || closed) break;
        const made = view.moves;
        await hand.glide(move);
        if (made !== view.moves) break; // The form has begun another game.
        await goTo([...view.moves, move]);
      }
    } finally {
      solving = false;
      solveButton.textContent = "Solve from here";
    }
  }

  async function begin(moves) {
    try {
      needed.textContent = "counting…";
      await goTo(moves, true);
      page.complain(null, position.notes);
    } catch (error) {
      // An address may hold a move that is not legal. The game can still be played from its start.
      if (moves.length) await begin([]);
      else element.replaceChildren();
      page.complain(error);
    }
  }

  function onKey(event) {
    if (hand && isUndo(event)) undo();
  }

  addEventListener("keydown", onKey);
  return {
    element,
    reload() {
      const { moves } = view;
      abandoned.length = 0;
      inTurn(() => begin(moves));
    },
    close() {
      closed = true;
      removeEventListener("keydown", onKey);
    },
  };
}
