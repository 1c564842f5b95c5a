"""The older part of the states' trails, for compiled runs, where a trail is one word.

Its low half holds the flips of this *era*, which is 32 stages. Its high half is an index into the trails as they were
when the last era ended, and so on back to the start. In the interpreter a trail has any length, and no era ends.
"""

from collections.abc import Iterator
from typing import Any

from clew.search.protocol import Working

ERA_STAGES = 32
_FLIPS = (1 << ERA_STAGES) - 1
TRAILS_PER_STEP = 1 << 21
# An era of fewer trails is not worth weeding.
FEW_TRAILS = 4096


class Archive:
    def __init__(self) -> None:
        self._flipped: list[list[int]] = []
        self._trails: list[Any] = []
        self.bytes_held = 0

    def flips(self, trail: int, flipped: list[int]) -> set[int]:
        """Return the items that a trail has flipped. `flipped` is the items of this era's stages."""
        items = _flips(trail, flipped)
        for earlier, trails in zip(reversed(self._flipped), reversed(self._trails), strict=True):
            trail = int(trails[trail >> ERA_STAGES])
            items |= _flips(trail, earlier)
        return items

    def end_era(self, trails: Any, flipped: list[int]) -> Working[None]:
        """Keep `trails`, and point each at its copy. Then drop the old ones that none leads back to."""
        import numpy as np

        copy = np.empty(len(trails), np.int64)
        for part in _parts(copy):
            copy[part] = trails[part]
            trails[part] = np.arange(part.start, part.stop) << ERA_STAGES
            if len(copy) > TRAILS_PER_STEP:
                yield ()
        self._flipped.append(flipped)
        self._trails.append(copy)
        self.bytes_held += copy.nbytes
        for era in reversed(range(len(self._trails) - 1)):
            if len(self._trails[era]) < FEW_TRAILS or not (yield from self._weed(era)):
                break

    def _weed(self, era: int) -> Working[bool]:
        """Drop the trails of an era that the next does not lead to, if they are many. Say whether they were."""
        import numpy as np

        old, young = self._trails[era : era + 2]
        reached = np.zeros(len(old), np.bool_)
        for part in _parts(young):
            reached[young[part] >> ERA_STAGES] = True
            yield ()
        if (size := np.count_nonzero(reached)) > len(old) * 7 // 8:
            return False
        kept, start = np.empty(size, np.int64), 0
        for part in _parts(old):
            survivors = old[part][reached[part]]
            kept[start : start + len(survivors)] = survivors
            old[part] = start + np.cumsum(reached[part]) - 1  # Each survivor's new index.
            start += len(survivors)
            yield ()
        for part in _parts(young):
            young[part] = old[young[part] >> ERA_STAGES] << ERA_STAGES | young[part] & _FLIPS
            yield ()
        self._trails[era] = kept
        self.bytes_held -= old.nbytes - kept.nbytes
        return True


def _flips(trail: int, flipped: list[int]) -> set[int]:
    return {item for stage, item in enumerate(flipped) if trail >> stage & 1}


def _parts(trails: Any) -> Iterator[slice]:
    for start in range(0, len(trails), TRAILS_PER_STEP):
        yield slice(start, min(len(trails), start + TRAILS_PER_STEP))
