"""The warehouse as your own policy sees it: in names, metres and seconds, and only as it is now."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np

from sim.clock import SECOND
from sim.policies.view import Warehouse
from sim.stock import NONE
from sim.streams import Stream, generator


class Location:
    """A rack cell or a lane. Its figures are always up to date."""

    def __init__(self, warehouse: Warehouse, number: int) -> None:
        self._warehouse, self._stock, self.number = warehouse, warehouse.stock, number
        at = warehouse.site.layout.locations[number]
        self.name, self.node, self.zone, self.capacity = at.name, at.node, at.zone, at.capacity
        self.is_lane = bool(at.depths)

    def __repr__(self) -> str:
        return f"<location {self.name}>"

    @property
    def loads(self) -> int:
        return len(self._stock.stacks[self.number])

    @property
    def incoming(self) -> int:
        return int(self._stock.incoming[self.number])

    @property
    def free_slots(self) -> int:
        return self.capacity - self.loads - self.incoming

    @property
    def stock(self) -> Counter[str]:
        skus = self._warehouse.demand.skus
        return Counter(skus[load.sku] for load in self._stock.stacks[self.number])

    @property
    def front_sku(self) -> str | None:
        sku = self._stock.front_sku[self.number]
        return None if sku == NONE else self._warehouse.demand.skus[sku]


@dataclass(frozen=True)
class Load:
    sku: str
    origin: str | None  # None for first stock
    expected_stay: float
    _metres: list[float]
    _metres_out: list[float]

    def __repr__(self) -> str:
        return f"<load of {self.sku} from {self.origin or 'the first stock'}>"

    def metres_to(self, location: Location) -> float:
        return self._metres[location.number]

    def metres_out(self, location: Location) -> float:
        """The mean distance from a location to where loads are delivered."""
        return self._metres_out[location.number]


@dataclass(frozen=True, eq=False)
class Order:
    type: str
    sku: str | None
    flow: str | None
    origin: str
    destination: str | None  # None until a store order has its location
    age: float
    priority: int
    due: float | None
    _seconds: list[float]

    def __repr__(self) -> str:
        return f"<{self.type} order from {self.origin}>"


@dataclass(frozen=True, eq=False)
class Vehicle:
    number: int  # from 1
    place: str
    _column: int

    def __repr__(self) -> str:
        return f"<vehicle {self.number}>"

    def seconds_to(self, order: Order) -> float:
        """Until it could be at the pick-up, on an empty floor."""
        return order._seconds[self._column]


class View:
    def __init__(self, warehouse: Warehouse, stream: int) -> None:
        self._warehouse, layout = warehouse, warehouse.site.layout
        self.inbound, self.outbound = layout.inbound, layout.outbound
        self.rng: np.random.Generator = generator(
            warehouse.site.scenario.seed, Stream.POLICY, stream
        )

    @property
    def time(self) -> float:
        return self._warehouse.clock.now / SECOND

    @cached_property
    def locations(self) -> dict[str, Location]:
        every = self._warehouse.site.layout.locations
        return {at.name: Location(self._warehouse, number) for number, at in enumerate(every)}

    @cached_property
    def graph(self) -> nx.DiGraph:
        """Every place. No edge leads into a parking place, so any path in it may be driven."""
        places, graph = self._warehouse.floor.places, nx.DiGraph()
        for name, x, y in zip(places.names, places.x.tolist(), places.y.tolist(), strict=True):
            graph.add_node(name, x=x, y=y)
        arcs = (places.arc_from.tolist(), places.arc_to.tolist(), places.arc_length.tolist())
        for tail, head, length in zip(*arcs, strict=True):
            if not places.is_home[head]:
                graph.add_edge(places.names[tail], places.names[head], length=length)
        return graph

    def node(self, name: str) -> str:
        """The node that a location, a station or an alias such as `I1` stands for."""
        if name not in self._warehouse.floor.index and name in self.locations:
            return self.locations[name].node
        return self._warehouse.site.layout.node(name)

    def metres(self, origin: str, target: str) -> float:
        """By the shortest path."""
        floor, paths = self._warehouse.floor, self._warehouse.travel.shortest
        arcs = paths.arcs(floor.index[self.node(origin)], floor.index[self.node(target)])
        return float(floor.places.arc_length[arcs].sum())
