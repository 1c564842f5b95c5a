// Times the npm package `klotski` on Heng Dao Li Ma. Prints its least seconds, warm, and its number of moves.
const Klotski = require("klotski");

const block = (height, width, row, col) => ({ shape: [height, width], position: [row, col] });
const game = {
  blocks: [
    block(2, 2, 0, 1),
    block(2, 1, 0, 0), block(2, 1, 0, 3), block(2, 1, 2, 0), block(2, 1, 2, 3),
    block(1, 2, 2, 1),
    block(1, 1, 3, 1), block(1, 1, 3, 2), block(1, 1, 4, 0), block(1, 1, 4, 3),
  ],
  boardSize: [5, 4],
  escapePoint: [3, 1],
};

let least = Infinity;
let steps;
for (let run = 0; run < 15; run++) {
  const start = process.hrtime.bigint();
  steps = new Klotski().solve(game);
  least = Math.min(least, Number(process.hrtime.bigint() - start) / 1e9);
}
console.log(least, steps[steps.length - 1].step);
