"""The shapes of a floor, in metres: what the maps, the replay and the clip all draw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from analysis.figures.times import Floats, Rows
from scenarios.site import Layout, Point
from sim.records import Places

SHELF_SIZE = 0.86  # of a cell, which leaves a gap between neighbours


@dataclass(frozen=True)
class Mark:
    role: str  # a key of `colours.ROLES`
    name: str
    x: float
    y: float
    side: tuple[int, int]  # where its name goes, as a step in x and y


@dataclass(frozen=True)
class Shelving:
    """A row for each storage cell, location by location and from the mouth inward."""

    centres: Floats
    location: Rows
    behind: Rows  # cells of the same lane that fill before this one
    slots: Floats

    def fill(self, stock: NDArray[np.integer]) -> Floats:
        """How full each cell is, given each location's stock."""
        return np.clip(stock[self.location] / self.slots - self.behind, 0, 1)


@dataclass(frozen=True)
class FloorPlan:
    """A box is a row of x0, y0, x1, y1, and so is a line from one point to another."""

    bounds: tuple[float, float, float, float]
    is_grid: bool  # then y grows downward, and whatever is not ground is wall
    to_scale: bool
    cell: float
    ground: Floats  # boxes
    lanes: Floats  # lines
    one_way: Floats  # lines
    shelving: Shelving
    locations: Floats  # boxes
    marks: list[Mark]

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return right - left, top - bottom


def floor_plan(layout: Layout, places: Places | None = None) -> FloorPlan:
    """With a run's `places`, the plan has the parking bays that it added."""
    points = {name: (node["x"], node["y"]) for name, node in layout.graph.nodes(data=True)}
    is_grid = layout.cell_size is not None
    lanes, one_way = _lanes(layout, points)
    nodes, shelving = _table(list(points.values()), 2), _shelving(layout)
    bays, spurs = _bays(places, points)
    used = np.concatenate([nodes, shelving.centres])
    corners = np.concatenate([used, lanes.reshape(-1, 2), spurs.reshape(-1, 2)])
    low, high = (corners.min(axis=0), corners.max(axis=0)) if len(corners) else np.zeros((2, 2))
    cell = layout.cell_size or _node_size(layout, points, float((high - low).max()))
    margin = cell * (0.7 if is_grid else 0.9)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return FloorPlan(
        bounds=(left, bottom, right, top),
        is_grid=is_grid,
        to_scale=layout.to_scale,
        cell=cell,
        ground=_strips(used, cell) if is_grid else _table([], 4),
        lanes=np.concatenate([lanes, spurs]),
        one_way=one_way,
        shelving=shelving,
        locations=_location_boxes(shelving, cell),
        marks=[*bays, *_marks(layout, points, low + cell, high - cell)],
    )


def boxes(centres: Floats, size: float) -> Floats:
    return np.hstack([centres - size / 2, centres + size / 2])


def _table(rows: object, columns: int) -> Floats:
    return np.array(rows, float).reshape(-1, columns)


def _lanes(layout: Layout, points: dict[str, Point]) -> tuple[Floats, Floats]:
    """The edges of a network, each once, and a stretch of every edge that has no way back."""
    lanes: list[Point] = []
    one_way: list[Point] = []
    neighbours = dict(layout.graph.adjacency())
    for start, edges in neighbours.items():
        for end, edge in edges.items():
            two_way = start in neighbours[end]
            if two_way and (layout.cell_size or end < start):
                continue
            pieces = list(pairwise(edge.get("shape") or (points[start], points[end])))
            if not layout.cell_size:
                lanes += [point for piece in pieces for point in piece]
            if not two_way:
                one_way += pieces[len(pieces) // 2]
    return _table(lanes, 4), _table(one_way, 4)


def _node_size(layout: Layout, points: dict[str, Point], extent: float) -> float:
    """Large enough to see, and small enough that most neighbours stay apart."""
    ends = _table([(*points[start], *points[end]) for start, end in layout.graph.edges], 4)
    lengths = np.hypot(*(ends[:, 2:] - ends[:, :2]).T)
    spacing = np.percentile(lengths[lengths > 0], 30) if lengths.any() else np.inf
    return float(np.clip(0.85 * spacing, extent / 400, max(extent / 40, 1.3)))


def _strips(centres: Floats, cell: float) -> Floats:
    """Grid cells, joined along each row."""
    rows, columns = np.rint(centres[:, ::-1] / cell).astype(int).T
    taken = np.zeros((rows.max() + 1, columns.max() + 1), np.int8)
    taken[rows, columns] = 1
    steps = np.diff(taken, prepend=0, append=0)
    (row, first), (_, beyond) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    return (np.column_stack([first, row, beyond, row + 1]) - 0.5) * cell


def _shelving(layout: Layout) -> Shelving:
    locations = layout.locations
    counts = np.array([len(location.cells) for location in locations], np.intp)
    owner = np.repeat(np.arange(len(locations)), counts)
    return Shelving(
        centres=_table([cell for location in locations for cell in location.cells], 2),
        location=owner,
        behind=np.cumsum(counts)[owner] - 1 - np.arange(len(owner)),
        slots=(np.array([location.capacity for location in locations]) / counts)[owner],
    )


def _location_boxes(shelving: Shelving, cell: float) -> Floats:
    cells = boxes(shelving.centres, cell * SHELF_SIZE)
    starts = np.flatnonzero(np.diff(shelving.location, prepend=-1))
    return np.hstack(
        [np.minimum.reduceat(cells[:, :2], starts), np.maximum.reduceat(cells[:, 2:], starts)]
    )


def _bays(places: Places | None, nodes: dict[str, Point]) -> tuple[list[Mark], Floats]:
    if places is None:
        return [], _table([], 4)
    bays = [int(home) for home in np.flatnonzero(places.is_home) if places.names[home] not in nodes]
    marks = [
        Mark("parking", places.names[bay], float(places.x[bay]), float(places.y[bay]), (0, 0))
        for bay in bays
    ]
    return marks, arc_lines(places)[np.isin(places.arc_from, bays)]


def arc_lines(places: Places) -> Floats:
    ends = places.arc_from, places.arc_to
    return np.column_stack([axis[end] for end in ends for axis in (places.x, places.y)])


def place_labels(layout: Layout) -> dict[str, str]:
    """The name that people know a node by, where it has another than its own."""
    return {node: alias for alias, node in reversed(layout.aliases.items())}


def _marks(layout: Layout, points: dict[str, Point], low: Floats, high: Floats) -> Iterator[Mark]:
    labels = place_labels(layout)
    up = (0, -1 if layout.cell_size else 1)
    roles = {
        "parking": layout.parking,
        "charger": layout.chargers,
        "inbound": layout.inbound,
        "outbound": layout.outbound,
    }
    for role, nodes in roles.items():
        for node in nodes:
            (x, y), name = points[node], labels.get(node, node)
            outward = {
                (0, -1): y < low[1],
                (0, 1): y > high[1],
                (-1, 0): x < low[0] and len(name) <= 3,  # the margin has no room for more
                (1, 0): x > high[0] and len(name) <= 3,
            }
            sides = [side for side, at_edge in outward.items() if at_edge]
            side = up if up in sides or not sides else sides[0]
            named = role in ("inbound", "outbound")
            yield Mark(role, name, x, y, side if named else (0, 0))
