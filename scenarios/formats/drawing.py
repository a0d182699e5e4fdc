"""What a layout file says, before a scenario's own settings are applied to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from scenarios.site import Point

Role = Literal["inbound", "outbound", "storage", "parking", "charger"]
ROLES: tuple[Role, ...] = ("inbound", "outbound", "storage", "parking", "charger")


@dataclass(frozen=True, slots=True)
class DrawnNode:
    """In metres. Either every node of a drawing has coordinates or none has."""

    x: float | None = None
    y: float | None = None
    level: str | None = None
    capacity: int | None = None  # slots, where the node is a storage location


@dataclass(frozen=True, slots=True)
class DrawnEdge:
    """One direction of travel. `shape` holds points along a curve, both ends included."""

    origin: str
    destination: str
    length: float
    speed_limit: float | None = None
    delay: float | None = None
    shape: tuple[Point, ...] | None = None


@dataclass(frozen=True)
class Counts:
    """As the file gave them, before anything was merged or left out. Edges are directed."""

    nodes: int = 0
    edges: int = 0
    stations: int = 0


@dataclass(frozen=True)
class Drawing:
    """Either `grid` text, or nodes and edges.

    Edges join two different known nodes, have a positive length, and no two run in parallel.
    A station may bear the name of its own node, but never that of another.
    """

    format: str  # for people: "LIF", "openTCS", ...
    grid: str | None = None
    grid_line: int = 1  # the line of the file that holds the grid's first row
    nodes: dict[str, DrawnNode] = field(default_factory=dict)
    edges: tuple[DrawnEdge, ...] = ()
    stations: dict[str, str] = field(default_factory=dict)  # name to node
    aliases: dict[str, str] = field(default_factory=dict)  # stations' other names, to nodes
    roles: dict[Role, tuple[str, ...]] = field(default_factory=dict)  # stated: stations or nodes
    guessed_roles: dict[Role, tuple[str, ...]] = field(default_factory=dict)  # only ever proposed
    capacities: dict[str, int] = field(default_factory=dict)  # stated slots, by station or node
    blocks: tuple[tuple[str, ...], ...] = ()  # sets of nodes that admit one vehicle at a time
    counts: Counts | None = None  # None for a grid
    fleet: dict[str, float] = field(default_factory=dict)  # keys of `fleet` that the file suggests
    vehicle_type: str | None = None  # the LIF type that was read, where the file has several
    notes: tuple[str, ...] = ()  # what was left out, and why
