"""Which parking places are usable, and where to add bays if they are too few."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count, cycle, islice

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from scenarios.site import Layout

_MOST_ANCHORS = 32
_POOR_HOST_METRES = 6.0  # a bay would rather be this much further off than on a busy node
_LAST_RESORT = 1e9


@dataclass(frozen=True)
class Bay:
    name: str
    node: str
    x: float
    y: float
    length: float


class Parking:
    """The homes of a fleet: every one can be reached and left while all the others are taken."""

    def __init__(self, layout: Layout, needed: Collection[str], candidates: list[str]) -> None:
        self._layout = layout
        self._names: list[str] = list(layout.graph)
        self._index = {name: i for i, name in enumerate(self._names)}
        self._needed = set(needed) or {next(n for n in [*self._names] if n not in candidates)}
        self._needed_rows = sorted(self._index[name] for name in self._needed)
        self._lengths = nx.to_scipy_sparse_array(layout.graph, weight="length", format="csr")
        self.homes: list[str] = []
        self.unusable: dict[str, str] = {}
        for name in candidates:
            if name in self._needed:
                self.unusable[name] = "work stops there"
        self._accept([name for name in candidates if name not in self._needed])

    def _floor_without(self, homes: list[str]) -> NDArray[np.bool_] | None:
        """The connected floor that is left; None if some need or one of the homes is cut off."""
        graph, index = self._layout.graph, self._index
        rest = np.ones(len(index), bool)
        rest[[index[name] for name in homes]] = False
        rows = np.flatnonzero(rest)
        lengths, work = self._lengths[rest][:, rest], int(rows.searchsorted(self._needed_rows[0]))
        reached, returning = np.zeros((2, len(index)), bool)
        reached[rows[breadth_first_order(lengths, work, return_predecessors=False)]] = True
        returning[rows[breadth_first_order(lengths.T, work, return_predecessors=False)]] = True
        floor: NDArray[np.bool_] = reached & returning
        connected = floor[self._needed_rows].all() and all(
            any(joined[index[node]] for node in side[home])
            for home in homes
            for joined, side in ((reached, graph.pred), (returning, graph.succ))
        )
        return floor if connected else None

    def _accept(self, names: list[str]) -> None:
        """Take each place in turn that is still usable, trying whole batches first for speed."""
        if not names or self._floor_without(self.homes + names) is not None:
            self.homes += names
        elif len(names) > 1:
            self._accept(names[: len(names) // 2])
            self._accept(names[len(names) // 2 :])
        else:
            self.unusable[names[0]] = self._why_unusable(names[0])

    def _why_unusable(self, name: str) -> str:
        graph, work = self._layout.graph, self._names[self._needed_rows[0]]
        if not nx.has_path(graph, work, name):
            return "it cannot be reached"
        if not nx.has_path(graph, name, work):
            return "it cannot be left"
        return "it is in the way of other places, or they are in its way"

    def _approach(self, dock: str) -> set[str]:
        """A dock, the single lane that leads to it, and the junction at which that begins."""
        graph, lane, node = self._layout.graph, {dock}, dock
        while len(onward := {*graph.pred[node], *graph.succ[node]} - lane - {*self.homes}) == 1:
            lane.add(node := onward.pop())
        return lane | {*graph.pred[dock]}

    def _hosts(self, stops: list[str]) -> Iterator[str]:
        """Floor nodes for bays, best first: each dock in turn gets the nearest that is left."""
        layout, index = self._layout, self._index
        docks = [*layout.inbound, *layout.outbound]
        floor = self._floor_without(self.homes)
        assert floor is not None
        penalty = np.where(floor, 0.0, np.inf)
        penalty[self._needed_rows] += _POOR_HOST_METRES
        penalty[np.diff(self._lengths.indptr) >= 4] += 4 * _POOR_HOST_METRES  # no side is free
        for dock in docks:
            penalty[[index[node] for node in self._approach(dock)]] = _LAST_RESORT
        penalty[~floor] = np.inf
        penalty[[index[dock] for dock in docks]] = 2 * _LAST_RESORT
        anchors = [index[name] for name in docks or stops] or self._needed_rows
        anchors = anchors[:: math.ceil(len(anchors) / _MOST_ANCHORS)]
        costs = dijkstra(self._lengths, indices=anchors) + penalty
        queues = [iter(np.argsort(row, kind="stable")[: floor.sum()].tolist()) for row in costs]
        taken: set[int] = set()
        for queue in islice(cycle(queues), int(floor.sum())):
            taken.add(node := next(node for node in queue if node not in taken))
            yield self._names[node]

    def add_bays(self, wanted: int, stops: list[str], length: float) -> list[Bay]:
        """Spurs off distinct nodes, which share nodes only where the floor has too few."""
        graph = self._layout.graph
        names = (name for n in count(1) if (name := f"bay{n}") not in graph)
        bays: list[Bay] = []
        in_use: dict[str, list[float]] = {}
        for node in islice(cycle(self._hosts(stops)), wanted):
            x, y = graph.nodes[node]["x"], graph.nodes[node]["y"]
            near = [graph.nodes[other] for other in nx.all_neighbors(graph, node)]
            angles = in_use.setdefault(node, [math.atan2(n["y"] - y, n["x"] - x) for n in near])
            angles.append(angle := _freest_direction(angles))
            end = round(x + length * math.cos(angle), 6), round(y + length * math.sin(angle), 6)
            bays.append(Bay(next(names), node, *end, length))
        return bays


def _freest_direction(angles: list[float]) -> float:
    def clearance(angle: float) -> float:
        gaps = (abs(math.remainder(angle - other, math.tau)) for other in angles)
        return round(min(gaps, default=0.0), 6)

    return max((eighth * math.tau / 8 for eighth in (0, 2, 4, 6, 1, 3, 5, 7)), key=clearance)
