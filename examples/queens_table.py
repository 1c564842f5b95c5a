"""What backtracking saves on N-Queens: the table from Neapolitan and Naimipour, Foundations of Algorithms, chapter 5.

python queens_table.py [N ...]
"""

import sys
from math import factorial

import clew
from clew.problems import Queens

HEADER = ("n", "whole tree", "n!", "nodes", "promising", "solutions")


def row(n):
    # The specialist counts nodes of its own kind, so ask for the textbook model. Compiling pays from about n = 9.
    result = clew.count(Queens(n), engine="compiled" if n > 8 else "python")
    whole_tree = sum(n**depth for depth in range(n + 1))
    return n, whole_tree, factorial(n), result.nodes, result.promising, result.count


def table(sizes):
    lines = [HEADER, *([f"{number:,}" for number in row(n)] for n in sizes)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


if __name__ == "__main__":
    print(table([int(n) for n in sys.argv[1:]] or [4, 8, 12, 14]))
