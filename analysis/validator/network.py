"""Matches each arc of a trace with the edge of the layout that it claims to be a piece of."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from analysis.validator.evidence import METRES, Evidence, Violation, violations

BAY = re.compile(r"bay\d+")


@dataclass(frozen=True)
class Piece:
    """The `index`th of the `count` pieces of the edge from `tail` to `head`."""

    tail: str
    head: str
    index: int
    count: int
    edge: dict[str, Any]  # empty for the spur of an added bay


def match_pieces(evidence: Evidence) -> list[Piece | None]:
    """For each arc its piece, or None where the layout has no such way."""
    names, graph = evidence.names, evidence.site.layout.graph
    cuts: dict[str, dict[int, str]] = defaultdict(dict)
    for name in names:
        edge, _, number = name.rpartition("~")
        if name not in graph and edge and number.isdigit():
            cuts[edge][int(number)] = name
    pieces: dict[tuple[str, str], Piece] = {}
    for tail, head, data in [*graph.edges(data=True), *_spurs(evidence)]:
        forward, backward = cuts.get(f"{tail}~{head}", {}), cuts.get(f"{head}~{tail}", {})
        inner = [forward[number] for number in sorted(forward)]
        inner = inner or [backward[number] for number in sorted(backward, reverse=True)]
        for index, ends in enumerate(pairwise([tail, *inner, head])):
            pieces[ends] = Piece(tail, head, index, len(inner) + 1, data)
    arcs = zip(evidence.arc_from.tolist(), evidence.arc_to.tolist(), strict=True)
    return [pieces.get((names[tail], names[head])) for tail, head in arcs]


def _spurs(evidence: Evidence) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """An added bay hangs off one node: the first that the trace joins it to."""
    names, graph = evidence.names, evidence.site.layout.graph
    bays = {name for name in names if name not in graph and BAY.fullmatch(name)}
    for tail, head in zip(evidence.arc_from.tolist(), evidence.arc_to.tolist(), strict=True):
        for bay, node in ((names[tail], names[head]), (names[head], names[tail])):
            if bay in bays and node in graph:
                bays.remove(bay)
                yield bay, node, {}
                yield node, bay, {}


def check_edges(evidence: Evidence, pieces: list[Piece | None]) -> Iterator[Violation]:
    driven = np.zeros(len(pieces), dtype=bool)
    for route in evidence.routes:
        driven[route.arc] = True
    unknown = np.array([piece is None for piece in pieces], dtype=bool)
    yield from violations(
        "edges", driven & unknown, lambda arc: f"the layout has no edge {evidence.arc_name(arc)}"
    )
    lengths: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for piece, length in zip(pieces, evidence.arc_length.tolist(), strict=True):
        if piece is None or not piece.edge:
            continue
        known = lengths[piece.tail, piece.head]
        known[piece.index] = length
        total, stated = sum(known.values()), piece.edge["length"]
        if len(known) == piece.count and abs(total - stated) > METRES * piece.count:
            yield Violation(
                "edges", f"{piece.tail} -> {piece.head} is {stated:g} m long, not {total:g} m"
            )
