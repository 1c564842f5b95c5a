"""Ranges and slices."""

from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import position
from clew.compiler.runtime.table import Struct, implements, unchecked


@implements(slice)
class Slice(Struct):
    start: Any
    stop: Any
    step: Any

    @staticmethod
    def lower(given: slice) -> tuple[Any, ...]:
        return given.start, given.stop, given.step

    def indices(self, size: int) -> tuple[int, int, int]:
        step = 1 if self.step is None else index(self.step)
        if step == 0:
            raise ValueError
        least, most = (-1, size - 1) if step < 0 else (0, size)
        start = _clamped(self.start, size, least, most, most if step < 0 else least)
        return start, _clamped(self.stop, size, least, most, least if step < 0 else most), step

    def places(self, size: int) -> range:
        start, stop, step = self.indices(size)
        return range(start, stop, step)

    @unchecked
    def stretch(self, size: int) -> tuple[int, int]:
        """Return the start and the length of a slice that has no step."""
        start = _clamped(self.start, size, 0, size, 0)
        return start, _clamped(self.stop, size, start, size, size) - start


@unchecked
def _clamped(bound: Any, size: int, least: int, most: int, default: int) -> int:
    if bound is None:
        return default
    place = index(bound)
    place = place + size if place < 0 else place
    return least if place < least else most if place > most else place


@implements(range)
class Range(Struct):
    start: int
    stop: int
    step: int

    @staticmethod
    def lower(given: range) -> tuple[int, ...]:
        return given.start, given.stop, given.step

    lift = range

    def __len__(self) -> int:
        gap = self.stop - self.start if self.step > 0 else self.start - self.stop
        return index((gap - 1) // (self.step if self.step > 0 else -self.step) + 1) if gap > 0 else 0

    def __iter__(self) -> Iterator[int]:
        yield from self

    def __reversed__(self) -> Iterator[int]:
        yield from range(self.start + (len(self) - 1) * self.step, self.start - self.step, -self.step)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, Slice):
            start, stop, step = key.indices(len(self))
            return range(self.start + start * self.step, self.start + stop * self.step, step * self.step)
        return self.start + position(key, len(self)) * self.step

    def __contains__(self, number: Any) -> bool:
        if not isinstance(number, int):
            return any(each == number for each in self)
        is_within = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return is_within and (self.step == 1 or (number - self.start) % self.step == 0)
