"""The examples' algorithms as plain Python recursion, and two of the problems for other solvers."""

import math

from sudoku import next_blank, units
from walks import STEPS


def langford(n):
    def count(k, taken):
        if k == 0:
            return 1
        total = 0
        for left in range(2 * n - k - 1):
            pair = 1 << left | 1 << (left + k + 1)
            if not taken & pair:
                total += count(k - 1, taken | pair)
        return total

    return count(n, 0)


def costas(n):
    def promising(dots):
        last = len(dots) - 1
        for gap in range(1, last):
            step = dots[last] - dots[last - gap]
            for row in range(gap, last):
                if dots[row] - dots[row - gap] == step:
                    return False
        return True

    def count(dots):
        if len(dots) == n:
            return 1
        total = 0
        for col in range(n):
            if col not in dots and promising(longer := dots + (col,)):
                total += count(longer)
        return total

    return count(())


def golomb(n, longest):
    best = math.inf

    def extend(marks, measured):
        nonlocal best
        missing = n - len(marks)
        if not missing:
            best = min(best, marks[-1])
        elif marks[-1] + missing * (missing + 1) // 2 < best:
            for mark in range(marks[-1] + 1, longest + 1):
                distances = 0
                for earlier in marks:
                    distances |= 1 << (mark - earlier)
                if not distances & measured:
                    extend(marks + (mark,), measured | distances)

    extend((0,), 0)
    return best


def walks(n):
    def count(points):
        if len(points) == n + 1:
            return 1
        x, y = points[-1]
        total = 0
        for _, dx, dy in STEPS:
            point = x + dx, y + dy
            if point not in points:
                total += count(points + (point,))
        return total

    return count(((0, 0),))


def sudoku(first_blank, grid, has):
    def count(cell):
        if cell == 81:
            return 1
        row, col, box = units(cell)
        total = 0
        for digit in range(1, 10):
            if not (has[row][digit] or has[col][digit] or has[box][digit]):
                grid[cell] = digit
                has[row][digit] = has[col][digit] = has[box][digit] = True
                total += count(next_blank(grid, cell))
                has[row][digit] = has[col][digit] = has[box][digit] = False
                grid[cell] = 0
        return total

    return count(first_blank)


def langford_cover(n):
    """Return the options of an exact cover, its primary items, and its secondary ones."""
    options = [[-k, left, left + k + 1] for k in range(1, n + 1) for left in range(2 * n - k - 1)]
    return options, list(range(-n, 2 * n)), []


def queens_cover(n):
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    items = sorted({item for option in options for item in option})
    return options, [item for item in items if item[0] in "rc"], [item for item in items if item[0] in "ab"]


def with_xcover(options, primary, secondary):
    from xcover import covers

    options = [list(map(str, option)) for option in options]
    return sum(1 for _ in covers(options, primary=list(map(str, primary)), secondary=list(map(str, secondary))))


def with_cp_sat(options, primary, secondary, seconds):
    """Return the count, or None if the time runs out."""
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self):
            self.count += 1

    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    chosen = [(option, model.new_bool_var("")) for option in options]
    for items, add in ((primary, model.add_exactly_one), (secondary, model.add_at_most_one)):
        for item in items:
            add([variable for option, variable in chosen if item in option])
    parameters = solver.parameters
    parameters.enumerate_all_solutions, parameters.num_workers, parameters.max_time_in_seconds = True, 1, seconds
    parameters.linearization_level = 0
    return counter.count if solver.solve(model, counter) == cp_model.OPTIMAL else None


def with_constraint(options, primary, secondary):
    """Each option's first item is a variable, whose values are its options. No two may share an item."""
    from itertools import combinations

    from constraint import Problem

    problem, domains = Problem(), {}
    bits = {item: 1 << place for place, item in enumerate([*primary, *secondary])}
    for option in options:
        domains.setdefault(option[0], []).append(sum(bits[item] for item in option))
    for variable, masks in domains.items():
        problem.addVariable(variable, masks)
    for pair in combinations(domains, 2):
        problem.addConstraint(lambda first, second: not first & second, pair)
    return sum(1 for _ in problem.getSolutionIter())
