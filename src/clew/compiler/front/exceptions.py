"""Catching exceptions. One is no more than a status that names its class, and giving up cannot be caught."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from clew.compiler.front.flow import Flow, Label, Unreachable
from clew.compiler.ir.code import BIT, WORD, Operand


@contextmanager
def handled_by(flow: Flow, handler: Label | None) -> Iterator[None]:
    outer, flow.handler = flow.handler, handler
    try:
        yield
    finally:
        flow.handler = outer


def arrive(flow: Flow, handler: Label) -> Operand:
    """Go on where a failure has led, and return its status."""
    handler.arrive()
    return flow.emit("move", WORD, flow.raised)


def catches(flow: Flow, status: Operand, classes: Any) -> Operand:
    return flow.emit("catches", BIT, status, detail=classes)


def raise_again(flow: Flow, status: Operand) -> NoReturn:
    flow.do("move", status, results=[flow.status])
    flow.fail(None)


def protected(flow: Flow, body: Callable[[], object], finish: Callable[[], object], *, always: bool = True) -> None:
    """Write `finish` on the ways that leave `body` early, and if `always` also at its end, as `finally` does."""
    handler, end, outer = Label(flow), Label(flow), flow.handler

    def clean_up() -> None:
        with handled_by(flow, outer):
            finish()

    with suppress(Unreachable):
        flow.cleanups.append(clean_up)
        try:
            with handled_by(flow, handler):
                body()
        finally:
            flow.cleanups.pop()
        if always:
            finish()
        end.jump()
    with suppress(Unreachable):
        status = arrive(flow, handler)
        flow.choose(catches(flow, status, BaseException), clean_up, lambda: None)
        raise_again(flow, status)
    end.arrive()


def unwind(flow: Flow, depth: int) -> None:
    """Run the `finally` blocks that a jump leaves, of which so many lie outside its target."""
    cleanups = flow.cleanups
    try:
        for inner in reversed(range(depth, len(cleanups))):
            flow.cleanups = cleanups[:inner]
            cleanups[inner]()
    finally:
        flow.cleanups = cleanups
