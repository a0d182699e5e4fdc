"""Cutting edges into pieces a vehicle long, so that vehicles can follow each other along them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenarios.errors import ScenarioError
from scenarios.site import Layout, Point
from sim.floor.parking import Bay

MOST_PLACES = 2_000_000

PIECE = np.dtype(
    [
        ("tail", "i4"),
        ("head", "i4"),
        ("length", "f8"),
        ("limit", "f8"),
        ("delay", "f8"),
        ("heading", "f8"),  # in quarter turns, at the tail; NaN where it has none
        ("end_heading", "f8"),
    ]
)


class Pieces(NamedTuple):
    names: list[str]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    level: NDArray[np.intp]
    arcs: NDArray[np.void]  # PIECE, sorted by tail
    cut_points: dict[tuple[str, str], list[int]]


def _heading(start: Point, end: Point) -> float:
    if start == end:
        return math.nan
    return round(math.atan2(end[1] - start[1], end[0] - start[0]) / (math.pi / 2), 9) % 4


def _along(shape: list[Point], count: int) -> tuple[list[Point], list[float]]:
    """Evenly spaced points on a line, both ends included, and the heading at each."""
    line = np.array(shape)
    reach = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    marks = np.linspace(0, reach[-1], count + 1)
    points = zip(*(np.interp(marks, reach, axis).tolist() for axis in line.T), strict=True)
    segments = np.clip(np.searchsorted(reach, marks), 1, len(shape) - 1)
    return list(points), [_heading(shape[i - 1], shape[i]) for i in segments]


class _Cutter:
    def __init__(self, layout: Layout, piece_length: float) -> None:
        nodes = layout.graph.nodes
        self.layout = layout
        self.piece_length = piece_length
        self.names: list[str] = list(nodes)
        self.index = {name: i for i, name in enumerate(self.names)}
        self.points: list[Point] = [(node["x"], node["y"]) for node in nodes.values()]
        self.levels = [str(node.get("level")) for node in nodes.values()]
        self.arcs: list[tuple[int, int, float, float, float, float, float]] = []
        self.cut_points: dict[tuple[str, str], list[int]] = {}

    def add_place(self, name: str, point: Point, like: int) -> int:
        self.names.append(name)
        self.points.append(point)
        self.levels.append(self.levels[like])
        return len(self.names) - 1

    def _count(self, start: str, end: str, length: float) -> int:
        back = self.layout.graph.succ[end].get(start)
        shortest = min(length, back["length"]) if back else length
        count = max(1, int(shortest / self.piece_length + 1e-9))
        if len(self.names) + count > MOST_PLACES:
            raise ScenarioError(
                f"cut into vehicle lengths of {self.piece_length:g} m, the floor has more than "
                f"{MOST_PLACES:,} places; are its lengths in metres?",
                ("layout",),
            )
        return count

    def add_edge(self, start: str, end: str, edge: dict[str, Any]) -> None:
        tail, head = self.index[start], self.index[end]
        length, limit = edge["length"], edge.get("speed_limit") or math.inf
        delay = edge.get("delay") or 0.0
        count = self._count(start, end, length) if length > 1.99 * self.piece_length else 1
        shape = list(edge.get("shape") or (self.points[tail], self.points[head]))
        if count == 1:
            headings = _heading(*shape[:2]), _heading(*shape[-2:])
            self.arcs.append((tail, head, length, limit, delay, *headings))
            return
        points, turns = _along(shape, count)
        inner = self.cut_points.get((end, start), [])[::-1]
        if not inner:
            inner = [self.add_place(f"{start}~{end}~{i}", points[i], tail) for i in range(1, count)]
            self.cut_points[start, end] = inner
        chain = [tail, *inner, head]
        for i in range(count):
            wait = 0.0 if i else delay
            self.arcs.append(
                (chain[i], chain[i + 1], length / count, limit, wait, turns[i], turns[i + 1])
            )

    def add_bay(self, bay: Bay) -> None:
        node = self.index[bay.node]
        place = self.add_place(bay.name, (bay.x, bay.y), node)
        for tail, head in ((node, place), (place, node)):
            heading = _heading(self.points[tail], self.points[head])
            self.arcs.append((tail, head, bay.length, math.inf, 0.0, heading, heading))


def cut_floor(layout: Layout, bays: list[Bay], vehicle_length: float) -> Pieces:
    """Places are the layout's nodes, then the bays, then the cut points."""
    cutter = _Cutter(layout, vehicle_length)
    for bay in bays:
        cutter.add_bay(bay)
    for start, end, edge in layout.graph.edges(data=True):
        if start != end:
            cutter.add_edge(start, end, edge)
    arcs = np.array(cutter.arcs, PIECE)
    x, y = np.array(cutter.points, float).T.copy()
    level = np.unique(cutter.levels, return_inverse=True)[1]
    by_tail = np.argsort(arcs["tail"], kind="stable")
    return Pieces(cutter.names, x, y, level, arcs[by_tail], cutter.cut_points)
