"""No two vehicles overlap, each a rectangle that lies along its direction of travel.

Arcs whose swept areas touch are paired once. Vehicles that are on such a pair at the same time are
then compared where they are, so only a real overlap is reported. A standing vehicle keeps the
heading that it came with.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from analysis.validator.evidence import (
    SECONDS,
    Evidence,
    Flags,
    Floats,
    Ints,
    Violation,
    violations,
)
from analysis.validator.network import Piece
from analysis.validator.separation import Steps

STRIDES = 8  # an arc is followed in this many straight strides
GRAZE = 0.01  # metres of overlap that rounding may cause


def _overlap(
    gap: Floats, axes: tuple[Floats, Floats], lengths: tuple[Floats, Floats], width: float
) -> Flags:
    """The separating-axis test, for rectangles whose centres are `gap` apart."""
    (ax, ay), (bx, by) = axes[0].T, axes[1].T
    cos, sin = np.abs(ax * bx + ay * by), np.abs(ax * by - ay * bx)
    touching = np.ones(len(gap), dtype=bool)
    for (x, y), own, other in (((ax, ay), *lengths), ((bx, by), *lengths[::-1])):
        along, across = np.abs(gap[:, 0] * x + gap[:, 1] * y), np.abs(gap[:, 1] * x - gap[:, 0] * y)
        touching &= along < (own + other * cos + width * sin) / 2 - GRAZE
        touching &= across < (width + other * sin + width * cos) / 2 - GRAZE
    return touching


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def _tracks(evidence: Evidence, pieces: list[Piece | None]) -> Floats:
    """Evenly spaced points along every arc."""
    points = np.column_stack([evidence.x, evidence.y])
    shares = np.linspace(0, 1, STRIDES + 1)
    tails, heads = points[evidence.arc_from, None], points[evidence.arc_to, None]
    tracks = tails + (heads - tails) * shares[:, None]
    for arc, piece in enumerate(pieces):
        if piece and piece.edge.get("shape"):
            shape = np.array(piece.edge["shape"])
            along = np.append(0, np.cumsum(np.linalg.norm(np.diff(shape, axis=0), axis=1)))
            wanted = along[-1] * (piece.index + shares) / piece.count
            tracks[arc] = np.column_stack([np.interp(wanted, along, axis) for axis in shape.T])
    return np.asarray(tracks)


def _levels(evidence: Evidence, pieces: list[Piece | None]) -> Ints:
    """A number for each arc's level, or -1 where a vehicle on it touches nobody."""
    layout, numbers = evidence.site.layout, dict[object, int]()
    homes = {*layout.parking, *(() if evidence.site.scenario.fleet.battery else layout.chargers)}
    levels = np.full(len(pieces), -1)
    for arc, piece in enumerate(pieces):
        ends = {evidence.names[evidence.arc_from[arc]], evidence.names[evidence.arc_to[arc]]}
        if piece and piece.edge and not ends & homes:
            level, other = (
                layout.graph.nodes[end].get("level") for end in (piece.tail, piece.head)
            )
            if level == other:
                levels[arc] = numbers.setdefault(level, len(numbers))
    return levels


class Bodies:
    def __init__(self, evidence: Evidence, pieces: list[Piece | None]) -> None:
        self.evidence = evidence
        fleet = evidence.site.scenario.fleet
        self.length, self.width = fleet.length, fleet.width
        self.tracks = _tracks(evidence, pieces)
        pairs = self._close_pairs(_levels(evidence, pieces))
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
        self.neighbours = pairs[np.argsort(pairs[:, 0]), 1]
        self.degree = np.bincount(pairs[:, 0], minlength=len(pieces))

    def _close_pairs(self, levels: Ints) -> Ints:
        """Arcs that share a place are left out: the spacing rule keeps those apart."""
        strides = np.diff(self.tracks, axis=1)
        span = np.linalg.norm(strides, axis=2).sum(axis=1)
        arcs = np.flatnonzero((levels >= 0) & (span > GRAZE))
        if not len(arcs):
            return np.empty((0, 2), dtype=int)
        middle, chord = self.tracks[:, STRIDES // 2], self.tracks[:, -1] - self.tracks[:, 0]
        reach = span[arcs].max() + np.hypot(self.length, self.width)
        pairs = arcs[KDTree(middle[arcs]).query_pairs(reach, output_type="ndarray")]
        a, b = pairs.T
        keep = levels[a] == levels[b]
        for own in (self.evidence.arc_from, self.evidence.arc_to):
            keep &= (own[a] != self.evidence.arc_from[b]) & (own[a] != self.evidence.arc_to[b])
        curved = span > np.linalg.norm(chord, axis=1) + 1e-9
        axis, swept = _unit(chord), span + self.length
        touch = _overlap(
            middle[b] - middle[a], (axis[a], axis[b]), (swept[a], swept[b]), self.width
        )
        return np.asarray(pairs[keep & (touch | curved[a] | curved[b])])

    def check(self, steps: Steps) -> Iterator[Violation]:
        first, second = self._at_the_same_time(steps)
        start = steps.depart[first]
        at_rest = np.maximum(steps.arrive[first], steps.arrive[second])
        end = np.minimum(np.minimum(steps.leave[first], steps.leave[second]), at_rest)
        length = np.full(len(first), self.length)
        hit = np.zeros(len(first), dtype=bool)
        for share in np.linspace(0, 1, STRIDES + 1):
            time = start + share * (end - start)
            here, axis = self._pose(steps, first, time)
            there, other_axis = self._pose(steps, second, time)
            hit |= _overlap(there - here, (axis, other_axis), (length, length), self.width)
        name = self.evidence.arc_name
        yield from violations(
            "overlap",
            hit,
            lambda row: (
                f"vehicle {steps.vehicle[first[row]] + 1} on {name(steps.arc[first[row]])} touches "
                f"vehicle {steps.vehicle[second[row]] + 1} on {name(steps.arc[second[row]])} "
                f"after {start[row]:.3f} s"
            ),
        )

    def _at_the_same_time(self, steps: Steps) -> tuple[Ints, Ints]:
        """Pairs of steps on close arcs, of which the first begins during the second."""
        rows = np.flatnonzero(np.append(self.degree, 0)[steps.arc] > 0)
        moment = np.unique(steps.depart[rows], return_inverse=True)[1]
        keys = steps.arc[rows].astype(np.int64) * len(rows) + moment
        order = np.argsort(keys)
        rows, moment, keys = rows[order], moment[order], keys[order]
        arc = steps.arc[rows]
        offset = np.cumsum(self.degree) - self.degree
        firsts, seconds = [rows[:0]], [rows[:0]]
        for nth in range(self.degree.max(initial=0)):
            has = self.degree[arc] > nth
            first, near = rows[has], self.neighbours[offset[arc[has]] + nth]
            second = rows[np.searchsorted(keys, near * len(rows) + moment[has], side="right") - 1]
            during = (steps.arc[second] == near) & (steps.vehicle[second] != steps.vehicle[first])
            during &= steps.depart[second] <= steps.depart[first]
            during &= steps.depart[first] < steps.leave[second] - SECONDS
            firsts.append(first[during])
            seconds.append(second[during])
        return np.concatenate(firsts), np.concatenate(seconds)

    def _pose(self, steps: Steps, rows: Ints, time: Floats) -> tuple[Floats, Floats]:
        duration = np.maximum(steps.arrive[rows] - steps.depart[rows], 1e-9)
        progress = np.clip((time - steps.depart[rows]) / duration, 0, 1) * STRIDES
        stride = np.minimum(progress.astype(int), STRIDES - 1)
        behind, ahead = (
            self.tracks[steps.arc[rows], stride],
            self.tracks[steps.arc[rows], stride + 1],
        )
        return behind + (ahead - behind) * (progress - stride)[:, None], _unit(ahead - behind)
