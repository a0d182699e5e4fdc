"""The textbook storage rules. In lanes, all but `random` bury another SKU only as a last resort."""

import numpy as np
from numpy.typing import NDArray

from sim.policies.kernels.scoring import tidiest
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.policies.turnover import Turnover
from sim.policies.view import Warehouse
from sim.streams import Stream, generator

Floats = NDArray[np.float64]

_DECISIVE = 1e9  # metres: more than any way on a floor
_MOST_CUTS = 24


class Random(StoragePolicy):
    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._rng = generator(warehouse.site.scenario.seed, Stream.POLICY)

    def choose(self, request: StorageRequest) -> int:
        room = np.flatnonzero(request.has_room)
        return int(room[self._rng.integers(len(room))])


class Closest(StoragePolicy):
    """The least travel from the pick-up. Other rules add a penalty to each location's metres."""

    def penalties(self, request: StorageRequest) -> Floats:
        return self.warehouse.geography.depth

    def choose(self, request: StorageRequest) -> int:
        stock = self.warehouse.stock
        metres = self.warehouse.geography.metres_from(request.origin)
        extra = self.penalties(request)
        return tidiest(request.has_room, stock.is_lane, stock.front_sku, request.sku, extra, metres)


class LeastLoaded(Closest):
    """The lowest share of slots taken or promised, the closest among equals."""

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._per_slot = _DECISIVE / np.maximum(1, warehouse.stock.capacity)

    def penalties(self, request: StorageRequest) -> Floats:
        return (self.warehouse.stock.count + self.warehouse.stock.incoming) * self._per_slot


class Zoned(Closest):
    """Classes of SKUs, the fastest first, each get the best locations that are left.

    Within its zone a load takes the least travel in and out. From a full zone it moves outward to
    the next with room, and inward only when there is none.
    """

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self.turnover = Turnover(warehouse)

    def classify(self) -> NDArray[np.intp]:
        """Each SKU's class, from 0."""
        raise NotImplementedError

    def penalties(self, request: StorageRequest) -> Floats:
        if self.turnover.note(request.origin):
            self._draw_zones()
        return np.asarray(self._penalties[self._class_of[request.sku]])

    def _draw_zones(self) -> None:
        turnover = self.turnover
        self._class_of = self.classify()
        ends = turnover.slots_needed(np.cumsum(np.bincount(self._class_of, turnover.held)))
        zone = np.empty(len(turnover.cost))
        zone[turnover.ranking] = np.searchsorted(ends[:-1], turnover.slots_before[:-1], "right")
        outward = zone - np.arange(len(ends))[:, None]
        steps = np.where(outward < 0, len(ends) - outward, outward)
        self._penalties = steps * _DECISIVE + turnover.way_out + 4 * self.warehouse.geography.depth


class Abc(Zoned):
    """Three classes by observed turnover, cut where the expected travel is least."""

    def classify(self) -> NDArray[np.intp]:
        turnover, capacity = self.turnover, self.warehouse.stock.capacity
        order = np.argsort(turnover.observed_stay, kind="stable")
        stay, held = turnover.observed_stay[order], turnover.held[order]
        moves = np.append(0, np.cumsum(held / stay))
        cuts = np.searchsorted(moves, np.linspace(0, moves[-1], _MOST_CUTS + 1)[1:-1])
        # SKUs with the same turnover stay together.
        cuts = np.searchsorted(stay, stay[cuts - 1] * (1 + 1e-9), "right")
        cuts = np.unique([0, *cuts, len(order)])
        slots = turnover.slots_needed(np.append(0, np.cumsum(held))[cuts])
        slots *= min(1, turnover.slots_before[-1] / slots[-1])
        summed = np.append(0, np.cumsum((turnover.cost * capacity)[turnover.ranking]))
        metres = np.interp(slots, turnover.slots_before, summed)
        # travel[i, j]: that of a class from cut i to cut j, spread evenly over its zone
        width, share, way = (row - row[:, None] for row in (slots, moves[cuts], metres))
        travel = np.where(width < 0, np.inf, share * way / np.maximum(width, 1e-9))
        total = travel[0][:, None] + travel + travel[:, -1]
        first, second = np.unravel_index(total.argmin(), total.shape)
        classes = np.empty(len(order), np.intp)
        classes[order] = np.searchsorted(cuts[[first, second]], np.arange(len(order)), "right")
        return np.unique(classes, return_inverse=True)[1]


class DurationOfStay(Zoned):
    """A class for each doubling of the time that an arriving load is expected to stay."""

    def classify(self) -> NDArray[np.intp]:
        stay = self.turnover.expected_stay
        return np.unique(np.floor(np.log2(stay / stay.min())), return_inverse=True)[1]
