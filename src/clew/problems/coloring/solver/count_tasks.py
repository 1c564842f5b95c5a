"""Counting by backtracking, as tasks that spread over workers and survive in a checkpoint."""

from collections.abc import Sequence
from random import Random
from time import perf_counter
from typing import NamedTuple

from clew.problems.coloring.solver.cores import Piece
from clew.problems.coloring.solver.dsatur import EXHAUSTED, Backtracking
from clew.problems.coloring.solver.product import Product
from clew.search.portfolio import TURN
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.tree.branch import SPLIT_LEVELS

# The runner adds up one integer, so it holds a field for each piece and number of colours. A field counts leaves
# that were visited one by one, and so cannot overflow.
FIELD_BITS = 96


class Task(NamedTuple):
    """A place in the tree of one piece, as `Backtracking` takes it."""

    piece: int
    vertices: tuple[int, ...]
    colors: tuple[int, ...]
    floor: int


class CountTasks(TaskSearch[Task]):
    """Count the colourings of `pieces`, and multiply by the `rest` of the graph. There are `at_least` so many."""

    kind = "colourings"

    def __init__(self, pieces: Sequence[Piece], k: int, rest: Product, at_least: int = 0) -> None:
        self.pieces, self.rest, self.at_least = pieces, rest, at_least
        self.k = min(k, max(piece.size for piece in pieces))

    def tasks(self) -> list[Task]:
        return [Task(index, (piece.busiest,), (0,), 0) for index, piece in enumerate(self.pieces)]

    def open(self, task: Task) -> Backtracking:
        return Backtracking(self.pieces[task.piece], self.k, task.vertices, task.colors, task.floor)

    def run(self, task: Task, budget: Budget, incumbent: Incumbent | None) -> Outcome[Task]:
        search, deadline, nodes = self.open(task), perf_counter() + budget.seconds, 0
        while search.state != EXHAUSTED and nodes < budget.nodes and (not nodes or perf_counter() < deadline):
            nodes += search.advance(min(budget.nodes - nodes, 1 + TURN // search.effort_per_node), False)
        first = task.piece * (self.k + 1)
        count = sum(leaves << FIELD_BITS * field for field, leaves in enumerate(search.partitions(), first))
        left = [] if search.state == EXHAUSTED else [Task(task.piece, *search.place(), task.floor)]
        return Outcome(nodes=nodes, count=count, left=left)

    def split(self, task: Task) -> list[Task]:
        piece, vertices, colors, floor = task
        cut = min(len(vertices) - 1, floor + SPLIT_LEVELS)
        later = [
            Task(piece, vertices[: depth + 1], (*colors[:depth], colors[depth] + 1), depth)
            for depth in reversed(range(floor, cut))
        ]
        return [task._replace(floor=cut), *later]

    def size(self, task: Task, random: Random, incumbent: Incumbent | None) -> float:
        return self.open(task).guess_nodes(random.getrandbits(62))

    def total(self, count: int) -> int:
        product, width = self.rest, self.k + 1
        for piece in range(len(self.pieces)):
            fields = range(piece * width, (piece + 1) * width)
            product = product.times_classes([(count >> FIELD_BITS * field) % (1 << FIELD_BITS) for field in fields])
        return max(self.at_least, product.total())

    def export(self, task: Task) -> tuple[object, ...]:
        return tuple(task)

    def adopt(self, data: tuple[int, tuple[int, ...], tuple[int, ...], int]) -> Task:
        return Task(*data)
