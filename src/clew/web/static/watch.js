// A search to watch: fetch its trace whenever the inputs change, and show the player.

import { remember } from "./address.js";
import { ask, latestOnly } from "./api.js";
import { mazeEditor } from "./hands/maze.js";
import { html, isCalm } from "./player/dom.js";
import { Player } from "./player/player.js";

export function watching(view, page) {
  const element = html("div", { class: "view" });
  let [player, closed, redrawn] = [null, false, false];

  const editor =
    view.exhibit.key === "maze" &&
    mazeEditor(element, (rows) => {
      view.inputs.grid = rows.join("/");
      redrawn = true;
      page.inputsChanged();
      remember(view);
      reload();
    });

  function show(data) {
    // While walls are being drawn, the search goes on from where it was, at the same speed.
    const { step, speed } = redrawn && player ? player.transport : { step: view.step };
    const flows = editor && view.step === Infinity && !isCalm();
    const playing = flows || (redrawn && player?.transport.playing);
    const onStep = (reached) => {
      view.step = reached < data.steps.length - 1 ? reached : Infinity;
      remember(view);
    };
    const hadFocus = player?.board.element === document.activeElement;
    const opening = playing || view.step !== Infinity ? step : Infinity;
    player?.close();
    player = new Player(data, { step: opening, onStep });
    element.replaceChildren(player.element);
    if (speed !== undefined) player.transport.setSpeed(speed);
    if (playing) player.transport.play();
    if (editor) editor.attach(player.board, data.scene, { keepDrawing: redrawn, hadFocus });
  }

  const reload = latestOnly(async (isStale) => {
    element.ariaBusy = "true";
    try {
      const data = await ask("trace", { problem: view.exhibit.key, inputs: view.inputs, verb: view.verb });
      if (closed || (isStale() && !redrawn)) return;
      page.complain(null);
      show(data);
      element.classList.remove("outdated");
    } catch (error) {
      page.complain(error.message);
      element.classList.add("outdated");
    } finally {
      element.ariaBusy = String(isStale());
    }
  });

  return {
    element,
    reload() {
      redrawn = false;
      reload();
    },
    close() {
      closed = true;
      player?.close();
    },
  };
}
