"""A scenario with its files read and its names checked: all that a run needs, and picklable."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx
    import numpy as np
    from numpy.typing import NDArray

    from scenarios.schema import Distribution, Scenario
    from scenarios.source import Source

Point = tuple[float, float]


class OrderType(IntEnum):
    STORE = 0
    RETRIEVE = 1
    MOVE = 2


@dataclass(frozen=True)
class Location:
    """A rack cell or a block-stacking lane."""

    name: str
    node: str  # the floor node that it is served from
    capacity: int
    cells: tuple[Point, ...]  # centres, from the mouth inward
    depths: tuple[float, ...] = ()  # a lane's metres from `node` to each cell; empty for a rack
    zone: str | None = None
    single_sku: bool = False


@dataclass(frozen=True, eq=False)
class Layout:
    """The floor.

    Graph nodes are names, with `x` and `y` in metres and optionally `level` (floors do not touch).
    Edges are directed, with a positive `length` and optionally `speed_limit`, `delay` (seconds) and
    `shape` (points along a curve, both ends included).
    """

    graph: nx.DiGraph
    locations: tuple[Location, ...] = ()
    inbound: tuple[str, ...] = ()
    outbound: tuple[str, ...] = ()
    parking: tuple[str, ...] = ()
    chargers: tuple[str, ...] = ()
    aliases: dict[str, str] = field(default_factory=dict)  # `I1` or a station's name, to its node
    blocks: tuple[tuple[str, ...], ...] = ()  # sets of nodes that admit one vehicle at a time
    cell_size: float | None = None  # set for a grid, whose y grows downward with the row
    to_scale: bool = True  # False where the file had no coordinates and these only serve drawing

    def node(self, name: str) -> str:
        """The node that a node name or an alias stands for."""
        return self.aliases.get(name, name)


@dataclass(frozen=True, eq=False)
class ListedOrders:
    """The log and `demand.orders`, sorted by time. Names are indices, and -1 means not given."""

    time: NDArray[np.float64]
    type: NDArray[np.int8]  # OrderType
    sku: NDArray[np.int32]  # into `skus`
    origin: NDArray[np.int32]  # into `nodes`; a store order's dock
    destination: NDArray[np.int32]  # into `nodes`; a retrieve order's dock
    group: NDArray[np.int32]  # into `groups`
    due: NDArray[np.float64]  # seconds from the start of the run, or NaN
    priority: NDArray[np.int32]
    skus: tuple[str, ...]
    nodes: tuple[str, ...]  # node names, never aliases
    groups: tuple[str, ...]
    ids: tuple[str, ...] | None  # None: count from 1 in order of release


@dataclass(frozen=True)
class StockLine:
    sku: str
    quantity: int
    location: str | None = None


@dataclass(frozen=True)
class Station:
    buffer: int | None = None
    load_time: Distribution | None = None
    unload_time: Distribution | None = None


@dataclass(frozen=True, eq=False)
class Site:
    """In `scenario`, a policy file and a from-to matrix are already read in."""

    scenario: Scenario
    layout: Layout
    listed: ListedOrders
    stock: tuple[StockLine, ...] | None  # None unless `storage.initial` lists the first stock
    stations: dict[str, Station]  # by node
    zone_of_sku: dict[str, tuple[str, ...]]  # the only zones that take an SKU; absent: no such rule
    policy_sources: dict[str, str]  # a user policy's `file.py:Class`, to the text of that file
    inputs: tuple[Path, ...]  # every file that was read
    notes: tuple[str, ...]  # likely slips, and what was left out
    source: Source = field(repr=False)  # what it was made from, for `vary`, `dump` and messages
