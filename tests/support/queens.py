"""Independent truth for the N-Queens tests."""

import os
from functools import cache
from itertools import permutations
from random import Random

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))

# OEIS A000170 and A002562, from n = 0.
COUNTS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624]
CLASSES = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955]


@cache
def all_boards(n):
    return [
        board
        for board in permutations(range(n))
        if len({col + row for row, col in enumerate(board)}) == len({col - row for row, col in enumerate(board)}) == n
    ]


def completions(n, fixed):
    return [board for board in all_boards(n) if all(board[row] == col for row, col in fixed.items())]


def images(board):
    n, squares, found = len(board), set(enumerate(board)), set()
    for _ in range(4):
        squares = {(col, n - 1 - row) for row, col in squares}
        turned = tuple(col for _, col in sorted(squares))
        found |= {turned, turned[::-1]}
    return found


def scattered(n, queens, seed):
    """Return up to this many queens at random, none attacking another."""
    random, fixed = Random(seed), {}
    for _ in range(100 * n):
        row, col = random.randrange(n), random.randrange(n)
        if len(fixed) < queens and all(
            r != row and c != col and abs(r - row) != abs(c - col) for r, c in fixed.items()
        ):
            fixed[row] = col
    return fixed


def count_by_rows(n, fixed):
    """Count completions by the plainest recursion."""

    def count(rows, squares):
        if not rows:
            return 1
        return sum(
            count(rows[1:], [(r, c) for r, c in squares if r != row and c != col and abs(r - row) != abs(c - col)])
            for row, col in squares
            if row == rows[0]
        )

    squares = [(row, col) for row in range(n) for col in range(n) if row not in fixed]
    for row, col in fixed.items():
        squares = [(r, c) for r, c in squares if c != col and abs(r - row) != abs(c - col)]
    return count([row for row in range(n) if row not in fixed], squares)
