"""Ground-state energy of a chain in the HP model on the square lattice."""
from __future__ import annotations

from typing import Iterator, NamedTuple

import clew

SEQUENCE = "HPHPPHHPHPPHPHHPPHPHH"


class Site(NamedTuple):
    x: int
    y: int

    def neighbours(self) -> list[Site]:
        x, y = self
        return [Site(x + 1, y), Site(x, y + 1), Site(x - 1, y), Site(x, y - 1)]


class Conformation(NamedTuple):
    residue_at: dict[Site, int]
    end: Site
    energy: int
    bent: bool


def dimer() -> Conformation:
    return Conformation({Site(0, 0): 0, Site(1, 0): 1}, Site(1, 0), energy=0, bent=False)


def grow(seq: str, conf: Conformation) -> Iterator[Conformation]:
    i = len(conf.residue_at)
    for site in conf.end.neighbours():
        if site in conf.residue_at or (not conf.bent and site.y < 0):  # first bend is upward
            continue
        contacts = 0
        if seq[i] == "H":
            for other in site.neighbours():
                j = conf.residue_at.get(other)
                if j is not None and j != i - 1 and seq[j] == "H":
                    contacts += 1
        yield Conformation({**conf.residue_at, site: i}, site, conf.energy - contacts, conf.bent or site.y != 0)


def lower_bound(seq: str, conf: Conformation) -> int:
    rest = seq[len(conf.residue_at):]
    return conf.energy - 2 * rest.count("H") - rest.endswith("H")


class Folding(clew.Problem):
    minimize = True

    def __init__(self, sequence: str) -> None:
        self.sequence = sequence

    def root(self) -> Conformation:
        return dimer()

    def children(self, conf: Conformation) -> Iterator[tuple[Site, Conformation]]:
        for longer in grow(self.sequence, conf):
            yield longer.end, longer

    def is_solution(self, conf: Conformation) -> bool:
        return len(conf.residue_at) == len(self.sequence)

    def value(self, conf: Conformation) -> int:
        return conf.energy

    def bound(self, conf: Conformation) -> int:
        return lower_bound(self.sequence, conf)


VERB = "best"


def problem() -> Folding:
    return Folding(SEQUENCE)


def plain() -> int:
    ground = 1

    def descend(conf: Conformation) -> None:
        nonlocal ground
        if lower_bound(SEQUENCE, conf) >= ground:
            return
        if len(conf.residue_at) == len(SEQUENCE):
            ground = conf.energy
            return
        for longer in grow(SEQUENCE, conf):
            descend(longer)

    descend(dimer())
    return ground


ANSWER = -10
