"""Dijkstra's search and A* on packed keys: the arrays, and what to do when the kernel returns."""

from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from clew.kernels.hashtable import EMPTY
from clew.kernels.patience import patiently
from clew.search.graph.breadth import path_to
from clew.search.graph.cheapest import estimate, replay
from clew.search.graph.expander import Expander
from clew.search.graph.packed import agenda as kernels
from clew.search.graph.packed.agenda import DETAIL, NODES, PARENT, PLACE, QUEUED, STATES, TOTAL, VISITS, Agenda
from clew.search.graph.packed.expansion import DONE, FULL, MISFIT, SOLVED, Caller
from clew.search.graph.packed.pool import STEP_SECONDS, Worker
from clew.search.graph.packed.store import Store, repacked
from clew.search.graph.packing import Packing, widened
from clew.search.graph.progress import Progress
from clew.search.graph.records import Unpackable, row_of
from clew.search.graph.space import Space, UnexplainedFault
from clew.search.protocol import Steps

FIRST_CAPACITY = 256
VISITS_PER_STEP = 1 << 18


def packed_cheapest(space: Space, progress: Progress, expander: Expander) -> Steps:
    """Search as the interpreter does. `UnexplainedFault` means that a cost or a heuristic is no fit number."""
    for key, root in space.start.items():
        return (yield from _Search(space, progress, expander, key, root).steps())
    return progress.exhaust(0)


class _Search:
    def __init__(self, space: Space, progress: Progress, expander: Expander, key: Any, root: Any) -> None:
        self.space, self.progress, self.expander = space, progress, expander
        self.store = Store(progress.control, may_spill=False)
        self.caller = Caller(expander, Worker(self.store))
        rows, left = [row_of(key), row_of(root)], estimate(space, root)
        self.packing = widened(None, rows, expander.shape)
        keys, states = self.packing.pack(rows)
        visits = np.array([[-1, -1, bool(space.problem.is_solution(root))]])
        counters = np.array([1, 1, 1, 0, 0])
        self.agenda = Agenda(keys, states, visits, np.zeros(1), None, np.array([[left, left, 0]], float), counters)

    def steps(self) -> Steps:
        yield from self._rebuild(FIRST_CAPACITY, self.packing)
        counters, progress, stride = self.agenda.counters, self.progress, 64
        while True:
            started, most = perf_counter(), min(int(counters[NODES]) + stride, progress.most_nodes)
            status = patiently(partial(self._advance, most))
            nodes = int(counters[NODES])
            progress.visit(nodes)
            if status == SOLVED:
                links = self.agenda.visits
                places = path_to(counters[DETAIL], links[:, PARENT], links[:, PLACE])
                return progress.solve(replay(self.space, places), nodes + 1)
            if status == kernels.EXHAUSTED:
                return progress.exhaust(int(counters[STATES]))
            if status == DONE:
                self._report_bound()
                progress.visit(nodes + (nodes == progress.most_nodes))
                stride = max(1, int(stride * min(4, STEP_SECONDS / 2 / max(perf_counter() - started, 1e-6))))
            else:
                yield from self._attend(status)
            yield ()

    def _advance(self, most_nodes: int) -> int:
        link, expander = self.caller.link(self.packing), self.expander
        reals = link[-1].view(np.float64)
        return kernels.advance(link, self.agenda, reals, expander.float_cost, expander.float_heuristic, most_nodes)

    def _report_bound(self) -> None:
        total = float(self.agenda.queue[0, TOTAL])
        is_real = self.expander.float_cost or self.expander.float_heuristic
        self.progress.rule_out(total if is_real else int(total))

    def _attend(self, status: int) -> Steps:
        capacity = len(self.agenda.visits)
        if status == FULL:
            yield from self._rebuild(2 * capacity, self.packing)
        elif status == MISFIT:
            row = self.caller.row_at(self.agenda.counters[DETAIL])
            yield from self._rebuild(capacity, widened(self.packing, [row], self.expander.shape))
        elif status == kernels.INEXACT:
            raise Unpackable("compiled sums of costs would not be exact; keep them below 2**53")
        elif status == kernels.INVALID:
            raise UnexplainedFault
        else:
            self.caller.recover(status)

    def _rebuild(self, capacity: int, packing: Packing) -> Steps:
        """Move to arrays of this many visits, in this packing. Each old array goes before the next new one comes."""
        self.agenda = self.agenda._replace(table=None)
        count, queued = self.agenda.counters[[VISITS, QUEUED]]
        for name, used in (("visits", count), ("spent", count), ("queue", queued)):
            if len(old := getattr(self.agenda, name)) != capacity:
                new = self.store.array((capacity, *old.shape[1:]), old.dtype)
                new[:used] = old[:used]
                self.agenda = self.agenda._replace(**{name: new})
                yield ()
        stretches = [(at, min(count, at + VISITS_PER_STEP)) for at in range(0, count, VISITS_PER_STEP)]
        for names in (["keys"], ["states"]) if self.space.canonical else (["keys", "states"],):
            old = getattr(self.agenda, names[0]).reshape(-1, self.packing.width)
            new = self.store.array((capacity, packing.width))
            for start, stop in stretches:
                new[start:stop] = repacked(old[start:stop], self.packing, packing)
                yield ()
            self.agenda = self.agenda._replace(**dict.fromkeys(names, new.ravel()))
        del old
        self.packing, self.agenda = packing, self.agenda._replace(table=self.store.array(2 * capacity, np.int64))
        self.agenda.table[:] = EMPTY
        for start, stop in stretches:
            kernels.enter(self.agenda, packing.width, start, stop)
            yield ()
