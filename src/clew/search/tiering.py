"""The one policy for when to compile, and when to change over from the interpreter. It imports no compiler.

Code that is in the cache is loaded once the time that this is likely to save exceeds the time that it takes. Code that
is not there is first compiled by another process, while the search goes on. What is likely to be saved is the
search's forecast of its own rest, or else twice as long as it has lasted, plus what earlier searches of this process
have spent in the same code, since more of them are likely to follow.

So the moment depends on the clock and on the cache, and nothing that a user gets may depend on the moment.
"""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from importlib import import_module
from time import thread_time
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from clew.compiler.refusal import Refusal
from clew.errors import InputError
from clew.kernels.patience import Job, Waiter, waiter
from clew.search.request import Request

T = TypeVar("T")
Fraction = Callable[[], float | None]

# The prices are in seconds on an ordinary machine. To import Numba with NumPy, and to load kernels from the cache:
NUMBA_SECONDS, LOADING_SECONDS = 0.3, 0.03
# To import the compiler of users' methods, to make machine code for a class, and to translate it for each search:
COMPILER_SECONDS, CLASS_SECONDS, TRANSLATING_SECONDS = 0.1, 0.35, 0.02
# A search that is over sooner than this is not worth a warning that its class cannot be compiled.
NOTICEABLE_SECONDS = 0.5
# The other process holds up nobody, so it starts once the likely saving is this share of its work.
SHARE_BEFORE_COMPILING = 0.4
# The rest of a search, as a multiple of its age: the guess without a forecast, and what a forecast may make of that.
# Only a count is sure to go through all that is foreseen, and forecasts of skewed trees fall short time after time.
GUESS, LEAST_FORESEEN, MOST_FORESEEN = 2.0, 0.25, 8.0
# A user's search is more often very long than a specialist's, and compiled code is about this much faster.
CLASS_GUESS, SPEED_UP, SAME_LENGTH = 4.0, 10, 1.5
# A forecast takes some milliseconds, so the first waits this long, and the next until the search is this much older.
FORECAST_SECONDS, FORECAST_GROWTH = 0.03, 1.3


class Tier:
    """Compiled code that searches can change over to. Make one for the whole process, or call `tier_of_class`.

    Args:
        name: Tells the code from that of every other tier.
        job: Compiles the kernels, if it has any.
        compile_seconds: What `job` takes with an empty cache.
        translates: Whether it holds the methods of a user's class. That is too quick to be worth another process.

    Attributes:
        is_habit: Whether the last search gained by this code, so that the next starts in it.
    """

    def __init__(
        self, name: str, job: Job | None = None, compile_seconds: float = 0.0, *, translates: bool = False
    ) -> None:
        self.name, self.job, self._compile_seconds, self._translates = name, job, compile_seconds, translates
        self._search_seconds = TRANSLATING_SECONDS if translates else 0.0
        self.is_loaded = self.is_habit = False
        self._is_cached: bool | None = None
        self._compiling: Future[bool] | None = None
        self._total, self._latest = _Account(), _Account()
        self._accounts: WeakKeyDictionary[Waiter, _Account] = WeakKeyDictionary()

    def interpret(self, step: Callable[..., T], *arguments: Any) -> T:
        """Return `step(*arguments)`, and note its time as one that compiled code would have saved."""
        started = thread_time()
        outcome = step(*arguments)
        self.charge(thread_time() - started)
        return outcome

    def charge(self, seconds: float) -> None:
        """Note time that compiled code would have saved."""
        self._total.seconds += seconds
        if (runner := waiter.get()) is not None:
            self._account(runner).seconds += seconds

    def note_compiled(self, seconds: float) -> None:
        """Note how long a search has run in compiled code."""
        self.is_habit = self.is_loaded and SPEED_UP * seconds > self._search_seconds

    def is_due(self, fraction: Fraction | None = None) -> bool:
        """Say whether to change over now. Ask between steps.

        `fraction` guesses the share of the search that is done, if better than the one for the ETA. An engine that the
        user asked for by name is due at once.
        """
        if self.is_habit or (self.is_loaded and not self._search_seconds):
            return True
        runner = waiter.get()
        if runner is not None and runner.request.engine != "auto":
            self.wait()
        elif self._pays(runner, fraction):
            self.is_loaded = True
        else:
            return False
        return True

    def wait(self) -> None:
        """Have the code compiled, for a search that will not go on without it."""
        runner = waiter.get()
        if runner is not None and not self.is_loaded and not self._can_load():
            runner.wait_for_compiler(self._compile(runner))
        self.is_loaded = True

    def _pays(self, runner: Waiter | None, fraction: Fraction | None) -> bool:
        account = self._total if runner is None else self._account(runner)
        guess = CLASS_GUESS if self._translates and not self.job else GUESS
        ahead = account.seconds if runner is None else min(account.ahead(runner, fraction, guess), runner.time_left)
        if self._translates and not self.is_loaded and runner is not None:
            # Until it has outlasted the last search of its class, it is taken to be as long.
            ahead = min(ahead, account.before) if account.seconds < SAME_LENGTH * account.before else ahead
        saving = self._total.seconds - account.seconds + ahead - self._search_seconds
        price = 0.0 if self.is_loaded else self._first_price()
        if ahead < self._search_seconds or saving < price:
            return False
        if not self.is_loaded and not self._can_load():
            if runner is not None and saving >= SHARE_BEFORE_COMPILING * self._compile_seconds:
                if not (compiling := self._compile(runner)).done():
                    return False
                self._is_cached = compiling.result()
            price += 0.0 if self._is_cached else self._compile_seconds  # This process must do it.
        # One of many quick searches must not miss its time limit for the sake of those that follow.
        return saving >= price and (runner is None or runner.time_left > 1.5 * price)

    def _account(self, runner: Waiter) -> "_Account":
        if runner not in self._accounts:
            self._accounts[runner] = self._latest = _Account(self._latest.seconds)
        return self._accounts[runner]

    def _first_price(self) -> float:
        kernels = LOADING_SECONDS + NUMBA_SECONDS * _is_to_import("numba") if self.job else 0.0
        methods = CLASS_SECONDS + COMPILER_SECONDS * _is_to_import("clew.compiler.program") if self._translates else 0.0
        return kernels + methods

    def _can_load(self) -> bool:
        if self._is_cached is None and self.job is not None:
            from clew.search import receipts

            self._is_cached = receipts.exists(self.name)
        return self.job is None or bool(self._is_cached)

    def _compile(self, runner: Waiter) -> Future[bool]:
        from clew.search import receipts

        assert self.job is not None
        if self._compiling is None:
            self._compiling = runner.compile(partial(receipts.compile_and_sign, self.name, self.job))
        return self._compiling


class _Account:
    """The seconds that have been interpreted, and a guess at those to come. `before` is those of the last search."""

    def __init__(self, before: float = 0.0) -> None:
        self.seconds, self.before = 0.0, before
        self._next_forecast = FORECAST_SECONDS
        self._foreseen: float | None = None

    def ahead(self, runner: Waiter, fraction: Fraction | None, guess: float) -> float:
        if self.seconds >= self._next_forecast and (fraction := fraction or runner.fraction):
            self._next_forecast = self.seconds * FORECAST_GROWTH
            done = fraction()
            self._foreseen = self.seconds / done if done else None
        if self._foreseen is None:
            return guess * self.seconds
        most = MOST_FORESEEN if runner.request.goal.counts else guess
        return self.seconds * max(LEAST_FORESEEN, min(self._foreseen / self.seconds - 1, most))


_of_class: WeakKeyDictionary[type, dict[str, Tier]] = WeakKeyDictionary()


def tier_of_class(problem: object, name: str, job: Job | None = None, compile_seconds: float = 0.0) -> Tier:
    """Return the tier of a problem's methods, together with any kernels that call them."""
    tiers = _of_class.setdefault(type(problem), {})
    return tiers.get(name) or tiers.setdefault(name, Tier(name, job, compile_seconds, translates=True))


def guarded(compile: Callable[[], T], request: Request) -> T:
    """Unless the user asked for the compiler, its failure must not end a search that the interpreter can finish."""
    try:
        return compile()
    except Exception as error:
        if request.engine == "compiled" or isinstance(error, Refusal | InputError):
            raise
        raise Refusal(f"compiling failed with {error!r}") from error


def rehearsal(verb: str, problem: object, **keywords: Any) -> Job:
    """Return the job that compiles whatever a small search needs. Name an `engine` among the keywords."""
    return partial(_rehearse, verb, problem, keywords)


def _rehearse(verb: str, problem: object, keywords: dict[str, Any]) -> None:
    getattr(import_module("clew"), verb)(problem, **keywords)


def _is_to_import(module: str) -> bool:
    return module not in sys.modules
