"""The shapes of a floor, in metres: what the maps, the replay and the clip all draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from analysis.figures.times import Floats, Rows
from scenarios.site import Layout, OrderType, Point
from sim.records import Places, Records

SHELF_SIZE = 0.86  # of a cell, which leaves a gap between neighbours
NAME_ONLY = ""  # the role of a mark that has no box
_MOST_NAMES = 30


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


def run_plan(layout: Layout, records: Records) -> FloorPlan:
    """With the bays that the run added and the stations that it used."""
    return floor_plan(layout, _stops(records), records.places)


def floor_plan(
    layout: Layout, stops: Iterable[str], places: Places | None = None, also: Iterable[Point] = ()
) -> FloorPlan:
    """`also` are further cells that must be in the picture."""
    points = {name: (node["x"], node["y"]) for name, node in layout.graph.nodes(data=True)}
    is_grid = layout.cell_size is not None
    lanes, one_way = _lanes(layout, points)
    nodes, shelving = _table(list(points.values()), 2), _shelving(layout)
    bays, spurs = _bays(places, points)
    used = np.concatenate([nodes, shelving.centres, _table(list(also), 2)])
    corners = np.concatenate([used, lanes.reshape(-1, 2), spurs.reshape(-1, 2)])
    low, high = (corners.min(axis=0), corners.max(axis=0)) if len(corners) else np.zeros((2, 2))
    extent = float((high - low).max())
    cell = layout.cell_size or _node_size(layout, points, extent)
    margin = cell / 2 + max(cell * 0.25, extent / 170)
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
        marks=[*bays, *_marks(layout, points, stops, low + cell, high - cell)],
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
    return float(
        np.clip(0.85 * spacing, extent / 400, max(extent / 40, min(extent / 22, 1.3), 0.1))
    )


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


def _stops(records: Records) -> list[str]:
    """Where loads were picked up or set down, storage apart."""
    orders = records.orders
    ends = np.append(
        orders.origin[orders.type != OrderType.RETRIEVE],
        orders.destination[orders.type != OrderType.STORE],
    )
    return [records.places.names[place] for place in np.unique(ends[ends >= 0])]


def arc_lines(places: Places) -> Floats:
    ends = places.arc_from, places.arc_to
    return np.column_stack([axis[end] for end in ends for axis in (places.x, places.y)])


def place_labels(layout: Layout) -> dict[str, str]:
    """The name that people know a node by, where it has another than its own."""
    return {node: alias for alias, node in reversed(layout.aliases.items())}


def _marks(
    layout: Layout, points: dict[str, Point], stops: Iterable[str], low: Floats, high: Floats
) -> Iterator[Mark]:
    """Of two names that would overlap, the earlier is written."""
    labels, docks = place_labels(layout), (*layout.inbound, *layout.outbound)
    shelves = [] if layout.cell_size else [location.node for location in layout.locations]
    taken = {*docks, *layout.chargers, *shelves}
    stations = [node for node in stops if node not in taken]
    for role, nodes, named in (
        ("parking", layout.parking, False),
        ("charger", layout.chargers, False),
        ("inbound", layout.inbound, True),
        ("outbound", layout.outbound, True),
        ("station", stations, len(stations) <= _MOST_NAMES),
        (NAME_ONLY, shelves if len(shelves) <= _MOST_NAMES else [], True),
    ):
        for node in dict.fromkeys(nodes):
            name, side = labels.get(node, node), (0, 0)
            if named and layout.cell_size:
                side = _outward(layout, node, points[node], low, high)
            elif named:
                side = free_side(layout, node)
            yield Mark(role, name, *points[node], side)


def _outward(layout: Layout, node: str, point: Point, low: Floats, high: Floats) -> tuple[int, int]:
    """On a grid a name goes outside the wall, or else away from the floor."""
    x, y = point
    sides = {(0, -1): y < low[1], (0, 1): y > high[1], (-1, 0): x < low[0], (1, 0): x > high[0]}
    side = next((side for side, at_edge in sides.items() if at_edge), free_side(layout, node))
    return (0, -1) if all(side) else side


def free_side(layout: Layout, node: str) -> tuple[int, int]:
    """Above or below a node, where no edge is in the way."""
    graph = layout.graph
    here, taken = graph.nodes[node], set()
    for other in (*graph.pred[node], *graph.succ[node]):
        across, up = (graph.nodes[other][axis] - here[axis] for axis in "xy")
        if abs(up) > abs(across):
            taken.add((0, 1 if up > 0 else -1))
    return next((side for side in ((0, 1), (0, -1)) if side not in taken), (1, 1))
