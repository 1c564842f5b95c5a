"""The function that `clew.fast` gives, and what happens on entry to it.

The *wrapper* has the original's globals, closure and parameters, and one of two codes: a *stub* that calls its gate,
or the original's own. Under the second it takes no time and no depth of recursion, so that is the one that it has
whenever the interpreter does the work.
"""

import functools
import inspect
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import thread_time
from types import CodeType, FunctionType, TracebackType
from typing import Any

from clew.errors import warn
from clew.fast.depth import Deeper
from clew.fast.ledger import ledger_of, lock
from clew.machine import calls_are_recorded

_STUB = """
def outer({free}):
    def stub({parameters}):
        if False: ({free})
        __gate, __given, __named = "the gate", ({given}), {{{named}}}
        {body}
    return stub
"""
_CALLING = "with __gate.call(__given, __named) as __function: return __function(*__given, **__named)"
_YIELDING = """__rest = yield from __gate.steps(__given, __named)
        with __gate.interpreted(): return (yield from __rest)"""


class Gate:
    def __init__(self, original: FunctionType) -> None:
        self.original, self.ledger, code = original, ledger_of(original.__code__), original.__code__
        stub = _stub_for(code)
        self._stub = stub.replace(co_consts=tuple(self if each == "the gate" else each for each in stub.co_consts))
        self._holds = 0
        self.wrapper = wrapper = FunctionType(code, original.__globals__, None, None, original.__closure__)
        wrapper.__defaults__, wrapper.__kwdefaults__ = original.__defaults__, original.__kwdefaults__
        functools.update_wrapper(wrapper, original)
        # Another decorator's function may keep a count on itself, which the user will look for on the wrapper.
        for cell in original.__closure__ or ():
            with suppress(ValueError):
                if vars(original) and cell.cell_contents is original:
                    cell.cell_contents = wrapper
        vars(wrapper)["__original__"] = wrapper, original
        vars(wrapper)["__gate__"] = self
        with lock:
            self.ledger.gates.add(self)
            self.switch()

    def __reduce__(self) -> Any:
        return Gate, (self.original,)

    def switch(self) -> None:
        self.wrapper.__code__ = self._stub if self.ledger.is_open and not self._holds else self.original.__code__

    def call(self, given: tuple[Any, ...], named: dict[str, Any]) -> "_Entry":
        return _Entry(self, given, named)

    def is_due(self, given: tuple[Any, ...]) -> bool:
        if self.ledger.is_due is None:
            from clew.fast.bounds import is_brief

            self.ledger.is_due = False
            if not is_brief(self.original, given):
                self.ledger.make_due()
        return bool(self.ledger.is_due) and self.ledger.is_open and not calls_are_recorded()

    def steps(self, given: tuple[Any, ...], named: dict[str, Any]) -> Generator[Any, Any, Any]:
        """Yield what compiled code does, and return an iterable of the rest."""
        with Deeper():
            is_due = self.is_due(given)
        if not is_due:
            if not self.ledger.is_due:  # A brief generator does too little between its yields.
                self.ledger.retire()
            return self.original(*given, **named)
        from clew.fast.steps import steps

        return (yield from steps(self, given, named))

    @contextmanager
    def interpreted(self) -> Iterator[None]:
        """Keep the calls within a call that compiled code has given up from being tried again."""
        self._hold(1)
        try:
            yield
        finally:
            self._hold(-1)

    def _hold(self, change: int) -> None:
        with lock:
            self._holds += change
            self.switch()

    def warn(self, how: str, causes: object) -> None:
        if not self.ledger.has_warned:
            self.ledger.has_warned = True
            warn(f"{self.original.__qualname__} {how}: {causes}")


class _Entry:
    """One call. On entry it gives the function that the stub is to call: the original, or one that has the result."""

    def __init__(self, gate: Gate, given: tuple[Any, ...], named: dict[str, Any]) -> None:
        self._gate, self._given, self._named = gate, given, named
        self._exits = ExitStack()
        self._started: float | None = None
        self._unexplained = ""

    def __enter__(self) -> Callable[..., Any]:
        gate = self._gate
        with Deeper():
            if gate.is_due(self._given):
                from clew.fast.native import Call

                if finished := (call := Call(gate, self._given, self._named)).run():
                    return lambda *_, **__: finished[0]
                self._exits.enter_context(gate.interpreted())
                self._exits.enter_context(call.output.repeated())
                self._unexplained = call.unexplained
            elif not gate.ledger.is_due:
                self._started = thread_time()
        self._exits.enter_context(Deeper(1))  # For the stub's own frame.
        return gate.original

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        with Deeper():
            self._exits.close()
            if self._started is not None:
                self._gate.ledger.note_interpreted(thread_time() - self._started)
            if self._unexplained and not error:
                self._gate.warn("was run again in the slower interpreter", self._unexplained)
        if error and trace and trace.tb_next:
            error.__traceback__ = trace.tb_next


@functools.cache
def _stub_for(code: CodeType) -> CodeType:
    names = list(code.co_varnames)
    given, named = names[: code.co_argcount], names[code.co_argcount :][: code.co_kwonlyargcount]
    others = iter(names[len(given) + len(named) :])
    rest = [f"*{next(others)}"] if code.co_flags & inspect.CO_VARARGS else []
    keywords = [f"**{next(others)}"] if code.co_flags & inspect.CO_VARKEYWORDS else []
    parameters = [*given, *(rest or ["*"] * bool(named)), *named, *keywords]
    if code.co_posonlyargcount:
        parameters.insert(code.co_posonlyargcount, "/")
    source = _STUB.format(
        free=", ".join(code.co_freevars),
        parameters=", ".join(parameters),
        given="".join(f"{each}, " for each in given + rest),
        named=", ".join([*(f"{each!r}: {each}" for each in named), *keywords]),
        body=_YIELDING if code.co_flags & inspect.CO_GENERATOR else _CALLING,
    )
    stub = compile(source, os.path.join(os.path.dirname(__file__), "<stub>"), "exec")
    for _ in range(2):
        stub = next(each for each in stub.co_consts if isinstance(each, CodeType))
    return stub.replace(co_name=code.co_name, co_qualname=code.co_qualname)
