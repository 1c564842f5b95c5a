// A search to watch: fetch its trace whenever the inputs change, and show the player.

import { remember } from "./address.js";
import { ask, latestOnly, script } from "./api.js";
import { html, isCalm } from "../../view/static/dom.js";
import { Player } from "../../view/static/player.js";

export function watching(view, page) {
  const element = html("div", { class: "view" });
  let [player, editor, closed, redrawn] = [null, null, false, false];

  function edited(inputs) {
    Object.assign(view.inputs, inputs);
    [redrawn, view.node] = [true, null];
    page.inputsChanged();
    remember(view);
    reload();
  }

  function show(data, makeBoard) {
    // While the board is being edited, the search goes on from where it was, at the same speed.
    const { step, speed } = redrawn && player ? player.transport : { step: view.step };
    const flows = editor && view.step === Infinity && view.node === null && !isCalm();
    const playing = flows || (redrawn && player?.transport.playing);
    const onStep = (reached, picked) => {
      view.node = picked;
      view.step = reached < data.steps.length - 1 ? reached : Infinity;
      remember(view);
    };
    const hadFocus = player?.board.element === document.activeElement;
    const opening = playing || view.step !== Infinity ? step : Infinity;
    player?.close();
    player = new Player(data, makeBoard, { step: opening, node: view.node, onStep });
    element.replaceChildren(player.element);
    if (speed !== undefined) player.transport.setSpeed(speed);
    if (playing) player.transport.play();
    if (editor) editor.attach(player.board, data.scene, { keepDrawing: redrawn, hadFocus });
  }

  const reload = latestOnly(async (isStale) => {
    element.ariaBusy = "true";
    try {
      const data = await ask("trace", { problem: view.exhibit.key, inputs: view.inputs, verb: view.verb });
      const [makeBoard, makeEditor] = await Promise.all(
        ["board", "editor"].map((role) => script(`${data.scene.kind}.${role}`)),
      );
      if (closed || (isStale() && !redrawn)) return;
      page.complain(null, data.notes);
      editor ??= makeEditor?.(element, edited);
      show(data, makeBoard);
      element.classList.remove("outdated");
    } catch (error) {
      page.complain(error);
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
