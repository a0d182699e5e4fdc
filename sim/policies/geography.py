"""Where the storage locations lie: which share an aisle, and how far they are from the docks."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from scenarios.site import Layout
from sim.floor import Floor
from sim.floor.travel import Travel
from sim.policies.kernels.scoring import NONE, Aisles

Floats = NDArray[np.float64]

_MOST_DOCKS = 32  # the busiest stand for all


class Geography:
    """An array has a value for each location unless it says otherwise. Distances are metres."""

    def __init__(self, floor: Floor, layout: Layout, travel: Travel) -> None:
        self._floor, self._travel = floor, travel
        self._inbound, self._outbound = (
            [floor.index[name] for name in docks or others] or travel.location_places[:1]
            for docks, others in [
                (layout.inbound, layout.outbound),
                (layout.outbound, layout.inbound),
            ]
        )
        self.depth = np.array([sum(at.depths) / (len(at.depths) or 1) for at in layout.locations])

    @staticmethod
    @lru_cache(maxsize=2)
    def of(floor: Floor, layout: Layout, travel: Travel) -> "Geography":
        return Geography(floor, layout, travel)

    def way_in(self, uses: Mapping[int, int]) -> Floats:
        """From the places that loads have come from, or else from the inbound docks."""
        return _mean_row(self._travel.metres_from, uses, self._inbound)

    def way_out(self, uses: Mapping[int, int]) -> Floats:
        return _mean_row(self._travel.metres_to, uses, self._outbound)

    def metres_from(self, origin: int) -> Floats:
        """First stock has no pick-up, and counts as coming from all inbound docks alike."""
        return self._from_docks if origin == NONE else self._travel.metres_from(origin)

    @cached_property
    def _from_docks(self) -> Floats:
        return self.way_in({})

    @cached_property
    def typical_trip(self) -> float:
        """The mean distance between a dock and a location."""
        return float(np.mean(self._from_docks + self.way_out({})) / 2) or 1.0

    @cached_property
    def corridor(self) -> NDArray[np.int32]:
        """A number for each place, shared along a stretch with no junction to get out at."""
        places, count = self._floor.places, len(self._floor.places.names)
        kept = ~places.is_home[places.arc_from] & ~places.is_home[places.arc_to]
        ends = np.sort([places.arc_from[kept], places.arc_to[kept]], axis=0).astype(np.int64)
        ends = np.array(np.divmod(np.unique(ends[0] * count + ends[1]), count))
        narrow = np.bincount(ends.ravel(), minlength=count) <= 2
        ends = ends[:, narrow[ends].all(axis=0)]
        links = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(count, count))
        return np.asarray(connected_components(links, directed=False)[1], np.int32)

    @cached_property
    def aisle(self) -> NDArray[np.int32]:
        corridors = self.corridor[self._travel.location_places]
        return np.unique(corridors, return_inverse=True)[1].astype(np.int32)

    @cached_property
    def in_aisle(self) -> NDArray[np.bool_]:
        """For each place, whether it lies in a corridor that serves locations."""
        serves = np.isin(self.corridor, self.corridor[self._travel.location_places])
        return serves & (np.bincount(self.corridor)[self.corridor] > 1)

    @cached_property
    def at_dock(self) -> NDArray[np.bool_]:
        """For each place, whether an arc leads from it into a dock."""
        places, flags = self._floor.places, np.zeros(len(self.corridor), bool)
        flags[places.arc_from[np.isin(places.arc_to, self._inbound + self._outbound)]] = True
        return flags

    @cached_property
    def to_docks(self) -> Floats:
        """For each place, the mean distance to the inbound docks."""
        if not self._inbound:
            return np.zeros(len(self.corridor))
        return _mean_row(self._travel.shortest.cost_to, {}, self._inbound)

    @cached_property
    def aisles(self) -> Aisles:
        location_at = np.full(len(self.corridor), NONE, np.int32)
        location_at[self._travel.location_places] = np.arange(len(self.aisle))
        first = np.cumsum([0, *np.bincount(self.aisle)], dtype=np.int32)
        return Aisles(location_at, first, np.argsort(self.aisle, kind="stable").astype(np.int32))


def _mean_row(row: Callable[[int], Floats], uses: Mapping[int, int], docks: list[int]) -> Floats:
    """Every dock starts with one use, so that the first few orders do not decide alone."""
    counts = dict.fromkeys(docks[:: len(docks) // _MOST_DOCKS + 1], 1)
    for place, count in uses.items():
        if place != NONE:
            counts[place] = counts.get(place, 0) + count
    busiest = sorted(counts, key=counts.__getitem__)[-_MOST_DOCKS:]
    shares = np.array([counts[place] for place in busiest], float)
    return np.asarray(shares / shares.sum() @ np.array([row(place) for place in busiest]))
