"""How many copies of each item there are, and which must be taken."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from clew.errors import InputError

# A solution names an item once for each copy.
MOST_COPIES = 10_000_000


class Pieces(NamedTuple):
    """Copies bundled by 1, 2, 4 and so on, so that taking or leaving each bundle makes any number of them.

    A piece is so many `copies` of one of the `items`.
    """

    values: Sequence[int]
    weights: Sequence[int]
    items: Sequence[int]
    copies: Sequence[int]

    def unbundled(self, pieces: Iterable[int]) -> list[int]:
        """Return the items in these pieces, once for each copy."""
        _, _, items, copies = self
        return [items[piece] for piece in pieces for _ in range(copies[piece])]


def places_of(required: Any, names: Sequence[Any], quantities: Sequence[int] | None) -> list[int]:
    """Return the indexes of the items that `required` names, with its repeats."""
    if isinstance(required, str | bytes | Mapping) or not isinstance(required, Iterable):
        raise InputError(f"required must be a list of the items' indexes or ids, not {required!r}")
    wanted = list(required)
    places = {name: place for place, name in enumerate(names)} if wanted else {}
    for name in wanted:
        # A list of yes and no would pass for the indexes 1 and 0.
        if type(name).__name__ == "bool" or name.__hash__ is None or name not in places:
            raise InputError(f"required must hold the items' indexes or ids, and {name!r} is none")
    for name, count in Counter(wanted).items():
        if count > (quantity := 1 if quantities is None else quantities[places[name]]):
            raise InputError(f"the item {name!r} is required {count} time{'s' * (count > 1)}, but there are {quantity}")
    return sorted(map(places.__getitem__, wanted))


def optional_copies(quantities: Sequence[int], required: list[int], weights: Sequence[int], room: int) -> list[int]:
    """Count the copies of each item that may be added to those required, and would fit the room that those leave."""
    taken = Counter(required)
    copies = [
        min(quantity - taken[item], max(room, 0) // weight if weight else quantity)
        for item, (quantity, weight) in enumerate(zip(quantities, weights, strict=True))
    ]
    if max(copies, default=0) > MOST_COPIES:
        raise InputError(f"{max(copies):,} copies of one item fit, and the limit is {MOST_COPIES:,}: use larger lots")
    return copies


def bundle(values: Sequence[int], weights: Sequence[int], copies: Sequence[int] | None) -> Pieces:
    """With no `copies`, there is one of each item.

    >>> bundle([5], [2], [6])
    Pieces(values=[5, 10, 15], weights=[2, 4, 6], items=[0, 0, 0], copies=[1, 2, 3])
    """
    if copies is None:
        return Pieces(values, weights, range(len(values)), [1] * len(values))
    items, sizes = [], []
    for item, count in enumerate(copies):
        for power in range(count.bit_length()):
            items.append(item)
            sizes.append(min(1 << power, count + 1 - (1 << power)))
    scaled = ([each[item] * size for item, size in zip(items, sizes, strict=True)] for each in (values, weights))
    return Pieces(next(scaled), next(scaled), items, sizes)
