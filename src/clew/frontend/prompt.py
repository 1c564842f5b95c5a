"""A reader's questions at a terminal, and its word on how it read the file."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from clew.errors import InputError
from clew.formats.questions import Answer, Question, as_typed
from clew.frontend.output import note


def answering(run: Callable[[list[str]], int], arguments: Sequence[str]) -> int:
    """Run a command line. If a question ends it and there is someone to ask, run it again with their answer."""
    added: list[str] = []
    end = arguments.index("--") if "--" in arguments else len(arguments)
    while True:
        try:
            with _telling():
                status = run([*arguments[:end], *added, *arguments[end:]])
        except Question as question:
            # Standard input cannot be read twice.
            if "-" in arguments or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise InputError(question.with_flags()) from None
            added += _ask(question).flags
            continue
        if added:
            note(f"Next time, add: {as_typed(added)}")
        return status


def _ask(question: Question) -> Answer:
    answers = {str(number): answer for number, answer in enumerate(question.answers, 1)}
    width = max(len(answer.command()) for answer in question.answers)
    note(f"{question.text}.")
    for number, answer in answers.items():
        note(f"  {number:>2}  {answer.command():{width}}  {answer.meaning}".rstrip())
    while True:
        print("Type a number, or nothing to stop: ", end="", file=sys.stderr, flush=True)
        if not (reply := sys.stdin.readline().strip()):
            raise InputError("the question was not answered")
        if reply in answers:
            return answers[reply]


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def _telling() -> Iterator[None]:
    logger, handler = logging.getLogger("clew"), _Notes()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
