"""All the checks that suit a problem, as one search."""

from contextlib import suppress
from itertools import islice
from typing import Any

from clew.errors import warn
from clew.kernels.patience import patiently
from clew.problem import Problem, has_hook, overrides
from clew.search.check.fault import Fault
from clew.search.check.graph import check_graph
from clew.search.check.order import MOST_CHILDREN, first_difference
from clew.search.check.subtrees import check_subtrees
from clew.search.check.tree import TreeAudit
from clew.search.children import is_graph, open_children, unpack_with_cost
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import UNLIMITED, Control, Steps

TREE_NODES = 50_000
# A graph's tree is endless. It is walked only far enough to see how `children` behaves.
GRAPH_NODES = 100


def audit(problem: Problem[Any, Any], faults: list[Fault], control: Control) -> Steps:
    """Add to `faults` at most one of each kind."""
    data = DataSnapshot(problem)
    with data.undoing():
        graph = is_graph(problem) or _begins_with_cost(problem)
    most_nodes = GRAPH_NODES if graph else TREE_NODES if control.request.node_limit is None else UNLIMITED
    tree = TreeAudit(problem, faults, most_nodes)
    with data.undoing():
        yield from tree.steps(control)
    if not tree.sound:
        return
    _compare_with_other_processes(problem, tree, faults)
    if has_hook(problem, "dominance") and overrides(problem, "value"):
        with data.undoing():
            yield from check_subtrees(problem, 2 * most_nodes, faults)
    if graph or problem.graded:
        with data.undoing():
            yield from check_graph(problem, control, faults)
    if not (tree.whole or graph or faults):
        warn("only part of the tree was checked: a smaller instance can be checked whole")


def _begins_with_cost(problem: Problem[Any, Any]) -> bool:
    with suppress(Exception):  # The walk of the tree will say what is wrong.
        steps = islice(open_children(problem, problem.root()), MOST_CHILDREN)
        return any([unpack_with_cost(problem, step)[2] for step in steps])  # noqa: C419 - It undoes its marks.
    return False


def _compare_with_other_processes(problem: Problem[Any, Any], tree: TreeAudit, faults: list[Fault]) -> None:
    listings = {path: children for path, (children, _) in tree.samples.items()}
    try:
        path = patiently(lambda: first_difference(problem, listings)) if listings else None
    except OSError as error:
        warn(f"the order of children was not compared with another process: {error}")
        return
    if path is not None:
        message = "gives another order in another process; if it loops over a set, loop over sorted(...)"
        faults.append(Fault("children", message, tree.samples[path][1]))
