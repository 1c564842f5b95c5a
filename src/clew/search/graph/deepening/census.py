"""How many different states have been expanded, to within a few per cent, by HyperLogLog.

A *sketch* has a byte for each value of a hash's first bits. It holds the latest place at which the rest of any such
hash has had its first one.
"""

import math

SKETCH_BITS = 10
SKETCH_BYTES = 1 << SKETCH_BITS
# A search has stalled if it expands each state most often; or often, and so much more work has met so few more states.
MOST_REPEATS, MANY_REPEATS, MORE_WORK, MORE_STATES = 100, 16, 4, 1.5
_ODD = 0x2545F4914F6CDD1D


def note(sketch: bytearray, key: object) -> None:
    code = hash(key) * _ODD % 2**64
    place, rest = divmod((code ^ code >> 29) * _ODD % 2**64, 1 << 64 - SKETCH_BITS)
    sketch[place] = max(sketch[place], 65 - SKETCH_BITS - rest.bit_length())


class Census:
    """All the expansions of all iterations."""

    def __init__(self) -> None:
        self.expansions, self.states, self.has_stalled = 0, 0.0, False
        self._sketch = bytes(SKETCH_BYTES)
        self._moments: list[tuple[int, float]] = [(0, 0.0)]

    def add(self, expansions: int, sketch: bytes) -> None:
        self.expansions, self._sketch = self.expansions + expansions, bytes(map(max, self._sketch, sketch))
        if self.expansions > 1.1 * self._moments[-1][0]:
            self.states = self._estimate()
            self._moments.append((self.expansions, self.states))
            before = max(moment for moment in self._moments if MORE_WORK * moment[0] <= self.expansions)[1]
            repeats = MANY_REPEATS if self.states < MORE_STATES * before else MOST_REPEATS
            self.has_stalled = self.expansions > repeats * self.states

    def _estimate(self) -> float:
        states = 0.72 * SKETCH_BYTES**2 / sum(2.0**-place for place in self._sketch)
        empty = self._sketch.count(0)
        return SKETCH_BYTES * math.log(SKETCH_BYTES / empty) if empty and states < 2.5 * SKETCH_BYTES else states
