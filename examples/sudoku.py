"""Sudoku, by marking and unmarking: all states share one set of lists, and each move is undone after its `yield`.

clew run examples/sudoku.py:Sudoku --first
"""

from dataclasses import dataclass

import clew

# Arto Inkala's puzzle of 2012.
HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


@dataclass(frozen=True)
class Sudoku(clew.Problem):
    """A state is the next cell to fill, the grid, and which digits each row, column and box has."""

    puzzle: str = HARD

    def root(self):
        grid = [0 if sign == "." else int(sign) for sign in self.puzzle]
        has = [[False] * 10 for _ in range(27)]
        for cell, digit in enumerate(grid):
            for unit in units(cell):
                if digit and has[unit][digit]:
                    raise clew.InputError(f"the {digit} in row {cell // 9 + 1} clashes with an earlier one")
                has[unit][digit] = True
        return next_blank(grid, 0), grid, has

    def children(self, state):
        cell, grid, has = state
        row, col, box = units(cell)
        for digit in range(1, 10):
            if not (has[row][digit] or has[col][digit] or has[box][digit]):
                grid[cell] = digit
                has[row][digit] = has[col][digit] = has[box][digit] = True
                yield digit, (next_blank(grid, cell), grid, has)
                has[row][digit] = has[col][digit] = has[box][digit] = False
                grid[cell] = 0

    def is_solution(self, state):
        return state[0] == 81

    def answer(self, state, moves):
        return "".join(map(str, state[1]))


def units(cell):
    row, col = divmod(cell, 9)
    return row, 9 + col, 18 + row // 3 * 3 + col // 3


def next_blank(grid, cell):
    while cell < 81 and grid[cell]:
        cell += 1
    return cell


if __name__ == "__main__":
    for solution in clew.solutions(Sudoku()):
        print(*(solution[start : start + 9] for start in range(0, 81, 9)), sep="\n")
