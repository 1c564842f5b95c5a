"""`shortest` and `layers` on a network. What is prepared for it lasts as long as it does, for all its queries."""

import math
from array import array
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial, reduce
from itertools import groupby, pairwise, starmap
from operator import add, itemgetter
from typing import Any
from weakref import WeakKeyDictionary

from clew.formats.amounts import Scale
from clew.kernels.plain import Integers
from clew.problems.astar import MARK, PAUSED, Frontier, begin, borrow, drive, way_back
from clew.problems.preparation import prepare
from clew.problems.route.model import Route
from clew.problems.route.network import Network
from clew.problems.route.solver import kernel
from clew.problems.route.solver.kernel import NO_TARGET, POTENTIALS, Arcs
from clew.problems.traversal import breadth_first
from clew.result import Status
from clew.search.builtin import stepwise
from clew.search.goals import LAYERS, SHORTEST, Found
from clew.search.protocol import UNLIMITED, Control, Steps, Stop, Working

# A float holds every whole number up to twice this.
EXACT = 2**52
STOPS_PER_STEP = 2000
# On fewer stops, landmarks save less time than they take to consult.
FEWEST_STOPS_FOR_LANDMARKS = 100
NO_POTENTIALS = array("q")


@dataclass
class _Prepared:
    """A network's costs as the kernel adds them.

    Attributes:
        units: Each exact cost as a whole number of `scale`'s unit, or each float times 2 ** `shift`.
        fits: Whether floats can hold the sums. If not, lists take their place, and nothing is compiled.
    """

    scale: Scale | None
    shift: int
    units: dict[Any, Any]
    fits: bool
    arcs: Arcs
    potentials: Integers = field(default_factory=partial(array, "q"))
    spare: list[Frontier] = field(default_factory=list)

    def as_cost(self, length: float) -> Any:
        return int(length) * self.scale if self.scale else math.ldexp(length, -self.shift)


_prepared: WeakKeyDictionary[Network, _Prepared] = WeakKeyDictionary()


def cheapest_route(route: Route, control: Control) -> Steps:
    network = route.graph
    if (prepared := _prepared.get(network)) is None:
        size = len(network.arcs) + sum(map(len, network.arcs))
        control.require(24 * size)
        prepared = _prepared[network] = prepare(size, lambda: _in_units(network))
    frontier = borrow(prepared.spare, len(network.labels), len(prepared.arcs.heads))
    search, potentials = partial(kernel.search), NO_POTENTIALS
    if not prepared.fits:
        lists: dict[str, Any] = {"lengths": list(frontier.lengths), "keys": list(frontier.keys)}
        search, frontier = partial(kernel.search.interpret), frontier._replace(**lists)
    # Landmarks take 33 searches to place, which pays only for whoever asks one network many questions.
    elif route._shares_graph and len(network.labels) >= FEWEST_STOPS_FOR_LANDMARKS:
        potentials = prepared.potentials = prepared.potentials or (
            yield from _place_landmarks(network, prepared, frontier, control)
        )
    target = network.index[route.target]
    begin(frontier, network.index[route.source])
    step = partial(search, prepared.arcs, potentials, frontier, target)
    if (yield from drive(frontier, control, step, prepared.as_cost)):
        control.tally.found = _found(network, way_back(frontier, target)[::-1])
    else:
        control.tally.reason = f"no way leads from {route.source} to {route.target}"
    prepared.spare.append(frontier)


def count_stops(route: Route, control: Control) -> Steps:
    """`layers`: how many stops lie one, two or more edges from the source."""
    network, tally = route.graph, control.tally
    for depth, met in groupby(breadth_first(network.index[route.source], network.arcs.__getitem__), itemgetter(2)):
        layer = []
        for stop, _, _ in met:
            layer.append(stop)
            if len(layer) % STOPS_PER_STEP == 0:
                yield ()
        if len(layer) > control.nodes_left:
            raise Stop(Status.NODE_LIMIT)
        tally.nodes = tally.promising = tally.count = tally.count + len(layer)
        tally.layers.append(len(layer))
        tally.last = [network.labels[stop] for stop in sorted(layer)]
        if depth == control.request.max_depth:
            return
        if control.nodes_left:  # Right at the limit, the runner would stop a search that may need no further node.
            yield ()
    tally.exhausted = True


def _found(network: Network, stops: list[int]) -> Found:
    # The user's own numbers are added in order, as in the plain engines. `sum` would round floats in another way.
    value = reduce(add, starmap(network.cost, pairwise(stops)), 0)
    labels = tuple([network.labels[stop] for stop in stops])
    return Found(labels, Decimal(value) if isinstance(value, Decimal) else value)


def _in_units(network: Network) -> _Prepared:
    given = list({cost for costs in network.arcs for cost in costs.values()})
    if given and isinstance(given[0], float):
        longest = max(given) * len(network.arcs)
        # A power of two changes no rounding. After this one, no addition is rounded by as much as a unit.
        scale, shift = None, EXACT.bit_length() - 2 - math.frexp(longest)[1] if longest < math.inf else 0
        units = {cost: math.ldexp(cost, shift) for cost in given}
    else:
        scale, shift = Scale.of(given), 0
        units = dict(zip(given, scale.wholes(given), strict=True))
    fits = max(units.values(), default=0) * len(network.arcs) < EXACT
    return _Prepared(scale, shift, units, fits, _packed(network.arcs, units, fits))


def _packed(by_stop: tuple[dict[int, Any], ...], units: dict[Any, Any], fits: bool = True) -> Arcs:
    amounts: Any = array("d") if fits else []
    arcs = Arcs(array("q", [0]), array("i"), amounts)
    for costs in by_stop:
        arcs.heads.extend(costs)
        arcs.costs.extend([units[cost] for cost in costs.values()])
        arcs.firsts.append(len(arcs.heads))
    return arcs


def _place_landmarks(network: Network, prepared: _Prepared, frontier: Frontier, control: Control) -> Working[Integers]:
    """Place each landmark at the stop farthest from those before it, and return the potentials."""
    size = len(network.labels)
    control.require(8 * POTENTIALS * size)
    units, outward = prepared.units, prepared.arcs
    if not prepared.scale:  # Potentials come from whole costs that are lower by more than rounding can ever take off.
        units = prepare(len(units), lambda: {cost: max(0, int(each) - 1) for cost, each in prepared.units.items()})
        outward = prepare(size, lambda: _packed(network.arcs, units))
    inward = prepare(size, lambda: _packed(network.arcs_in, units)) if network.directed else outward

    def distances(arcs: Arcs, stop: int) -> Working[list[int]]:
        """The distance of each stop, and -1 for one out of reach."""
        begin(frontier, stop)
        while kernel.search(arcs, NO_POTENTIALS, frontier, NO_TARGET, UNLIMITED) == PAUSED:
            yield ()
        mark = frontier.cursor[MARK]
        return [int(length) if own > mark else -1 for own, length in zip(frontier.marks, frontier.lengths, strict=True)]

    potentials = array("q", [0]) * (POTENTIALS * size)
    # The busiest stop is likely to lie in the network's main part.
    nearest = yield from distances(outward, max(range(size), key=lambda stop: len(network.arcs[stop])))
    for index in range(0, POTENTIALS, 2):
        landmark = nearest.index(max(nearest))
        away = yield from distances(outward, landmark)
        back = (yield from distances(inward, landmark)) if network.directed else away
        potentials[index::POTENTIALS] = _as_potentials(away, -1)
        potentials[index + 1 :: POTENTIALS] = _as_potentials(back, 1)
        nearest = [new if 0 <= new < old else old for new, old in zip(away, nearest, strict=True)]
        yield ()
    return potentials


def _as_potentials(distances: list[int], sign: int) -> Integers:
    # Taking what is out of reach to be as far as the farthest keeps every drop within its arc's cost.
    farthest = max(distances)
    return array("q", [sign * (farthest if distance < 0 else distance) for distance in distances])


SPECIALISTS = {SHORTEST: stepwise(cheapest_route), LAYERS: stepwise(count_stops)}
