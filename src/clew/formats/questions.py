"""What a reader says to its user: a question where a file has two readings, and otherwise which one it took."""

import logging
import shlex
import sys
from typing import Any

from clew.errors import InputError

# The command shows these on standard error.
tell = logging.getLogger("clew.formats").info


class Answer:
    """One way to settle a question: what it means, its `keywords`, and the `flags` that say the same to a command.

    A flag is spelt as its keyword is, unless `flags` are given. A list adds to what the keyword holds already.

    >>> Answer("", id_column="Ref", header=False, ignore=["a", "b"], skip_rows=[4, 7], columns=(1, 2)).command()
    '--id-column Ref --no-header --ignore a --ignore b --skip-rows 4,7 --columns 1,2'
    """

    def __init__(self, meaning: str, /, *flags: str, **keywords: Any) -> None:
        self.meaning, self.keywords = meaning, keywords
        self.flags = list(flags) or [word for name, value in keywords.items() for word in _flags(name, value)]

    def command(self) -> str:
        return as_typed(self.flags)

    def call(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in self.keywords.items())


def as_typed(words: list[str]) -> str:
    """Join words for this system's shell. Windows' command prompt knows only double quotes."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if shlex.quote(word) == word else '"' + word.replace('"', '""') + '"' for word in words)


class Question(InputError):
    """A file can be read in ways that may give different results. Its message offers the keywords that settle it."""

    def __init__(self, text: str, *answers: Answer) -> None:
        super().__init__(text, *answers)
        self.text, self.answers = text, answers

    def __str__(self) -> str:
        return self._offering([answer.call() for answer in self.answers])

    def with_flags(self) -> str:
        """Word the message for a command line."""
        return self._offering([answer.command() for answer in self.answers])

    def _offering(self, options: list[str]) -> str:
        width = max(map(len, options), default=0)
        pairs = zip(options, self.answers, strict=True)
        lines = [f"  {option:{width}}  {answer.meaning}".rstrip() for option, answer in pairs]
        return "\n".join([f"{self.text}. {'Give one of:' if lines[1:] else 'To go on, give:'}", *lines])


def _flags(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    if isinstance(value, list) and any(isinstance(each, str) for each in value):
        return [word for each in value for word in (f"--{flag}", str(each))]
    if isinstance(value, list) and len(value) > 3 and value[-1] - value[0] == len(value) - 1:
        return [f"--{flag}", f"{value[0]}-{value[-1]}"]
    return [f"--{flag}", ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
