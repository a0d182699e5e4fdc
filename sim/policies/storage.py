"""Where a load goes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import SECOND
from sim.policies.base import Policy
from sim.records import Decision


class StorageRequest(NamedTuple):
    sku: int
    origin: int  # the place of the pick-up; NONE for first stock
    has_room: NDArray[np.bool_]  # at least one location has


class StoragePolicy(Policy):
    part = "storage"

    def choose(self, request: StorageRequest) -> int:
        raise NotImplementedError

    def availability(self) -> NDArray[np.float64] | None:
        """A neuron's latest availability vector. Reading it must not change the run."""
        return None

    def explain(self, request: StorageRequest, order: int, chosen: int) -> Decision:
        """Called straight after `choose`, before the slot is reserved."""
        time = self.warehouse.clock.now / SECOND
        inputs = self.warehouse.geography.metres_from(request.origin)[:, None]
        room = request.has_room.copy()
        return Decision(order, time, chosen, room, ["travel_m"], inputs, None, None, None, None)
