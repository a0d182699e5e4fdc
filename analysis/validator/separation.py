"""Rules about two vehicles: no shared place, no meeting on an edge, one vehicle in a block."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analysis.validator.evidence import SECONDS, Evidence, Floats, Ints, Violation, violations
from analysis.validator.network import Piece

MOVES_AT_ONCE = 1_000_000


class Steps(NamedTuple):
    """Moves of all vehicles, each with the stay that follows. A first stay has the arc -1."""

    vehicle: Ints
    arc: Ints
    place: Ints
    depart: Floats
    arrive: Floats
    leave: Floats  # the next move's departure
    gone: Floats  # and its arrival


def stretches(evidence: Evidence) -> Iterator[Steps]:
    """The trace in overlapping stretches of time, so that memory stays bounded."""
    routes = [route for route in evidence.routes if route.first_place >= 0]
    if not routes:
        return
    departures = np.sort(np.concatenate([route.depart[::100] for route in routes]))
    bounds = [-np.inf, *departures[MOVES_AT_ONCE // 100 :: MOVES_AT_ONCE // 100], np.inf]
    # A trace stops in mid-run, so it says nothing of where vehicles stand after its last departure.
    last = max((route.depart[-1] for route in routes if len(route.depart)), default=1.0)
    for since, until in pairwise(bounds):
        parts = []
        for route in routes:
            low = max(int(np.searchsorted(route.arrive, since)) - 1, 0)
            high = int(np.searchsorted(route.depart, until))
            arc, depart, arrive = (
                route.arc[low:high],
                route.depart[low:high],
                route.arrive[low:high],
            )
            place = evidence.arc_to[arc]
            if low == 0:
                arc, place = np.append(-1, arc), np.append(route.first_place, place)
                depart, arrive = np.append(-1.0, depart), np.append(0.0, arrive)
            leave = np.append(depart[1:], route.depart[high] if high < len(route.arc) else last)
            gone = np.append(arrive[1:], route.arrive[high] if high < len(route.arc) else last)
            leave, gone = np.maximum(leave, arrive), np.maximum(gone, arrive)
            parts.append(
                (np.full(len(arc), route.vehicle), arc, place, depart, arrive, leave, gone)
            )
        yield Steps(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _shared(
    rule: str, thing: Ints, vehicle: Ints, start: Floats, end: Floats, name: Callable[[int], str]
) -> Iterator[Violation]:
    """Sorted by start, an interval that overlaps any later one overlaps the next."""
    order = np.lexsort((start, thing))
    thing, vehicle, start, end = thing[order], vehicle[order], start[order], end[order]
    clash = (thing[1:] == thing[:-1]) & (vehicle[1:] != vehicle[:-1]) & (start[1:] < end[:-1])
    yield from violations(
        rule,
        clash,
        lambda row: (
            f"vehicles {vehicle[row] + 1} and {vehicle[row + 1] + 1} "
            f"share {name(thing[row])} at {start[row + 1]:.3f} s"
        ),
    )


def check_places(evidence: Evidence, steps: Steps) -> Iterator[Violation]:
    if evidence.site.scenario.fleet.spacing == "safe":
        start, end = steps.depart, steps.gone - SECONDS
    else:
        start, end = steps.arrive, steps.leave + 1e-7
    yield from _shared(
        "spacing", steps.place, steps.vehicle, start, end, evidence.names.__getitem__
    )


def check_meetings(evidence: Evidence, steps: Steps) -> Iterator[Violation]:
    """Two vehicles on one edge at a time must go the same way, and arrive in order."""
    moving = np.flatnonzero(steps.arc >= 0)
    tail, head = evidence.arc_from.astype(np.int64), evidence.arc_to.astype(np.int64)
    edge = (np.minimum(tail, head) * len(evidence.names) + np.maximum(tail, head))[
        steps.arc[moving]
    ]
    order = np.lexsort((steps.depart[moving], edge))
    first, second = moving[order[:-1]], moving[order[1:]]
    together = (np.diff(edge[order]) == 0) & (steps.depart[second] < steps.arrive[first] - SECONDS)
    opposed = steps.place[first] != steps.place[second]
    yield from violations(
        "meeting",
        together & (opposed | (steps.arrive[second] < steps.arrive[first])),
        lambda row: (
            f"vehicles {steps.vehicle[first[row]] + 1} and {steps.vehicle[second[row]] + 1} "
            f"pass on {evidence.arc_name(steps.arc[first[row]])} "
            f"at {steps.depart[second[row]]:.3f} s"
        ),
    )


def block_members(evidence: Evidence, pieces: list[Piece | None]) -> list[Ints]:
    """Each block's places: its nodes, and the cut points of edges between them."""
    members = []
    for block in map(set, evidence.site.layout.blocks):
        inner = [bool(piece and {piece.tail, piece.head} <= block) for piece in pieces]
        nodes = np.flatnonzero(np.isin(evidence.names, list(block)))
        members.append(np.union1d(nodes, evidence.arc_to[np.array(inner, dtype=bool)]))
    return members


def check_blocks(evidence: Evidence, steps: Steps, blocks: list[Ints]) -> Iterator[Violation]:
    for number, places in enumerate(blocks):
        rows = np.flatnonzero(np.isin(steps.place, places))
        from_inside = np.append(np.isin(evidence.arc_from, places), False)[steps.arc[rows]]
        yield from _shared(
            "blocks",
            np.full(len(rows), number),
            steps.vehicle[rows],
            np.where(from_inside, steps.depart[rows], steps.arrive[rows]),
            steps.leave[rows] + 1e-7,
            lambda block: f"the block of {evidence.site.layout.blocks[block][0]}",
        )
