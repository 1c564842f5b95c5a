"""When the first pass moves to its kernel: once a process has spent about as long without it as loading takes."""

from collections.abc import Callable, Sequence

from clew.kernels.patience import patiently
from clew.kernels.tiers import is_due
from clew.problems.knapsack.solver.first_pass import Pass


class Warmth:
    """`kernel` is `compiled_first_pass.run`, once loaded. `seconds` is what first passes have taken without it."""

    def __init__(self) -> None:
        self.kernel: Callable[[Sequence[int], Sequence[int], int, int], Pass | None] | None = None
        self.seconds = 0.0

    def load_if_due(self, eager: bool) -> None:
        if self.kernel is None and (eager or is_due(self.seconds)):
            patiently(self._load)

    def _load(self) -> None:
        from clew.problems.knapsack.solver.compiled_first_pass import run

        run((), (), 0, 0)
        self.kernel = run


warmth = Warmth()
