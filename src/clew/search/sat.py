"""CaDiCaL, run in *slices* of work so short that limits and Ctrl-C hold. Importing this module loads python-sat.

A *variable* is a number from 1, a *literal* is a variable or its negative, and a *clause* is a list of literals.
A slice is measured in conflicts, never in seconds, so the same calls always give the same model.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

# The classes of python-sat put their own handler on SIGINT, which jumps out of the solver and leaves it broken.
# Their extension module can be told not to, and Python then raises KeyboardInterrupt when the slice ends.
import pysolvers

_KEEP_SIGNAL_HANDLER = 0

CLAUSES_PER_STEP = 20_000
# A conflict takes longer the larger the formula. These keep a slice to some tens of milliseconds.
MOST_CONFLICTS, FEWEST_CONFLICTS, CONFLICTS_TIMES_CLAUSES = 1200, 50, 60_000_000
# Measured on binary clauses, with their watches and the copies that simplification makes.
BYTES_PER_CLAUSE = 150


class Sat:
    """An incremental solver. `options` are CaDiCaL's own, such as `elim=0`. It holds the GIL while it works.

    >>> sat = Sat()
    >>> sat.add([1, 2]); sat.add([-1])
    >>> sat.advance(), sat.true_variables()
    (True, [2])
    >>> sat.advance(assumptions=[-2])
    False

    Attributes:
        clauses: How many have been added.
        conflicts: The work done so far.
    """

    def __init__(self, seed: int = 0, **options: int) -> None:
        self._solver = pysolvers.cadical195_new()
        self.clauses = self.conflicts = 0
        # Each slice would otherwise begin by trying the same trivial assignments again.
        for name, value in {"lucky": 0, "seed": seed % 2_000_000_000, **options}.items():
            pysolvers.cadical195_set(self._solver, name, value)

    def add(self, clause: Sequence[int]) -> None:
        """Add a clause of Python integers, before the first slice or between two."""
        pysolvers.cadical195_add_cl(self._solver, clause)
        self.clauses += 1

    def load(self, clauses: Iterable[Sequence[int]]) -> Iterator[tuple[()]]:
        """Add many clauses, as steps of a search: `yield from sat.load(clauses)`."""
        add, solver, remaining = pysolvers.cadical195_add_cl, self._solver, iter(clauses)
        while True:
            added = len([add(solver, clause) for clause in islice(remaining, CLAUSES_PER_STEP)])
            self.clauses += added
            if added < CLAUSES_PER_STEP:
                return
            yield ()

    def advance(self, conflicts: int = MOST_CONFLICTS, assumptions: Sequence[int] = ()) -> bool | None:
        """Run one slice, of about `conflicts` at most. Say whether there is a model, or `None` if it is still open."""
        affordable = max(FEWEST_CONFLICTS, CONFLICTS_TIMES_CLAUSES // max(1, self.clauses))
        pysolvers.cadical195_cbudget(self._solver, max(1, min(conflicts, MOST_CONFLICTS, affordable)))
        verdict = pysolvers.cadical195_solve_lim(self._solver, assumptions, _KEEP_SIGNAL_HANDLER)
        self.conflicts = pysolvers.cadical195_acc_stats(self._solver)["conflicts"]
        return None if verdict == 0 else bool(verdict > 0)

    def true_variables(self) -> list[int]:
        """Return the model, ascending. Call this only straight after `advance` has returned true."""
        return [literal for literal in pysolvers.cadical195_model(self._solver) or () if literal > 0]

    @property
    def bytes_held(self) -> int:
        """Roughly the solver's memory, for `Control.require`."""
        return self.clauses * BYTES_PER_CLAUSE

    def __del__(self) -> None:
        pysolvers.cadical195_del(self._solver, None)
