"""Distances between the storage locations and the rest of the floor."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from scenarios.site import Layout
from sim.floor.floor import Floor
from sim.floor.paths import Paths

_CACHE_BYTES = 100_000_000


class Travel:
    """Metres by the shortest path, to or from the node that each location is served from."""

    def __init__(self, floor: Floor, layout: Layout) -> None:
        self._floor = floor
        self.location_places = [floor.index[at.node] for at in layout.locations]
        self._rows = np.array(self.location_places, np.intp)
        remember = lru_cache(max(4, _CACHE_BYTES // (8 * len(self._rows) + 8)))
        self.metres_from, self.metres_to = remember(self._metres_from), remember(self._metres_to)

    @staticmethod
    @lru_cache(maxsize=2)
    def of(floor: Floor, layout: Layout) -> "Travel":
        return Travel(floor, layout)

    @cached_property
    def shortest(self) -> Paths:
        return Paths(self._floor.network, self._floor.places.arc_length)

    def _metres_from(self, place: int) -> NDArray[np.float64]:
        return self.shortest.cost_from(place)[self._rows]

    def _metres_to(self, place: int) -> NDArray[np.float64]:
        return self.shortest.cost_to(place)[self._rows]
