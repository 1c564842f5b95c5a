// A board is `{ element, draw(frame) }`, made from a scene. It knows no rule: it draws what the marks say.
//
// A frame holds `marks`, from the root down to one node, and the `event` at that node. In the player it also holds
// the `recording`, the `step`, the `path` of nodes, whether the search is `resting` at its end, and whether the reader
// `picked` the node.

import { blocksBoard } from "./blocks.js";
import { graphBoard } from "./graph.js";
import { itemsBoard } from "./items.js";
import { knightBoard } from "./knight.js";
import { mapBoard } from "./map.js";
import { mazeBoard } from "./maze.js";
import { queensBoard } from "./queens.js";
import { textBoard } from "./text.js";

const BOARDS = new Map([
  ["blocks", blocksBoard],
  ["graph", graphBoard],
  ["items", itemsBoard],
  ["knight", knightBoard],
  ["map", mapBoard],
  ["maze", mazeBoard],
  ["queens", queensBoard],
]);

export const makeBoard = (scene) => (BOARDS.get(scene.kind) ?? textBoard)(scene);
