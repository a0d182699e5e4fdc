"""Where a load goes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import SECOND
from sim.policies.view import Warehouse
from sim.records import Decision
from sim.stock import NONE
from sim.streams import Stream, generator


class StorageRequest(NamedTuple):
    sku: int
    origin: int  # the place of the pick-up; NONE for first stock
    has_room: NDArray[np.bool_]  # at least one location has


class StoragePolicy:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    def choose(self, request: StorageRequest) -> int:
        raise NotImplementedError

    def availability(self) -> NDArray[np.float64] | None:
        """A neuron's latest availability vector. Reading it must not change the run."""
        return None

    def explain(self, request: StorageRequest, order: int, chosen: int) -> Decision:
        """Called straight after `choose`, before the slot is reserved."""
        time, inputs = self.warehouse.clock.now / SECOND, self._travel(request)[:, None]
        room = request.has_room.copy()
        return Decision(order, time, chosen, room, ["travel_m"], inputs, None, None, None, None)

    def _travel(self, request: StorageRequest) -> NDArray[np.float64]:
        origin, warehouse = request.origin, self.warehouse
        if origin == NONE:
            docks = warehouse.site.layout.inbound
            origin = (
                warehouse.floor.index[docks[0]] if docks else warehouse.travel.location_places[0]
            )
        return warehouse.travel.metres_from(origin)


class Closest(StoragePolicy):
    def choose(self, request: StorageRequest) -> int:
        front, stock = self.warehouse.stock.front_sku, self.warehouse.stock
        buries = stock.is_lane & (front != request.sku) & (front != NONE)
        return int(
            np.where(request.has_room, self._travel(request) + 1e6 * buries, np.inf).argmin()
        )


class Random(StoragePolicy):
    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._rng = generator(warehouse.site.scenario.seed, Stream.POLICY)

    def choose(self, request: StorageRequest) -> int:
        room = np.flatnonzero(request.has_room)
        return int(room[self._rng.integers(len(room))])
