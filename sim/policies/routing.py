"""Which way a vehicle goes. The timetable schedules every path, so none can cause a collision."""

import numpy as np
from numpy.typing import NDArray

from sim.policies.view import Warehouse


class RoutingPolicy:
    """As it stands, this leaves the way to the timetable's search: the fastest around the others."""

    fixes_paths = False

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    def path(self, origin: int, target: int) -> NDArray[np.int32]:
        """Arcs that visit no place twice and cross no parking place."""
        raise NotImplementedError


class Shortest(RoutingPolicy):
    fixes_paths = True

    def path(self, origin: int, target: int) -> NDArray[np.int32]:
        return self.warehouse.travel.shortest.arcs(origin, target)
