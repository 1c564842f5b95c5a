// Placing queens. Attacked squares are marked, and each explains itself.

import { svg } from "../../../view/static/dom.js";
import { centre, chessboard, tint } from "../../../view/static/boards/chess.js";
import { queen, ray } from "./queens.board.js";
import { pause } from "../../../frontend/static/hands.js";
import { squareButtons } from "../../../frontend/static/squares.js";

export default function queensHand(scene, { play, say, mention }) {
  const { element, layer } = chessboard(scene, "The chessboard");
  const [threats, rays, queens] = [svg("g"), svg("g"), svg("g")];
  let [position, explaining] = [null, false];
  layer.append(threats, rays, queens);

  function explain(name, tell) {
    const attack = position.solved ? undefined : position.attacked[name];
    const square = squares.places.get(name);
    rays.replaceChildren(...(attack?.by.flatMap((attacker) => [tint(attacker, "prune"), ray(attacker, square)]) ?? []));
    if (attack) tell([attack.text, "prune"]);
    else if (explaining) tell();
    explaining = Boolean(attack);
  }

  const squares = squareButtons(element, scene, {
    onChoose: (name) => (position.attacked[name] ? explain(name, say) : play(name)),
    onVisit: (name) => explain(name, mention),
  });

  function cross(name) {
    const [x, y] = centre(squares.places.get(name));
    return [
      tint(squares.places.get(name), "prune faint"),
      svg("path", { class: "threat", d: `M${x - 8} ${y - 8}l16 16m0 -16l-16 16` }),
    ];
  }

  function show(shown) {
    [position, explaining] = [shown, false];
    const tone = position.solved ? "solution" : "";
    threats.replaceChildren(
      ...(position.solved
        ? position.marks.map((mark) => tint(mark, tone))
        : Object.keys(position.attacked).flatMap(cross)),
    );
    rays.replaceChildren();
    queens.replaceChildren(...position.marks.map((mark) => queen(mark, tone)));
    const stateOf = (name) => (position.entries.includes(name) ? "queen" : position.attacked[name] ? "attacked" : "safe");
    squares.describe(stateOf, "attacked");
  }

  async function glide(name) {
    squares.point(name);
    await pause(450);
  }

  return { listed: "Current queens", element, show, point: squares.point, glide };
}
