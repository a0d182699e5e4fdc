"""How long a pick-up or a set-down takes."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenarios.schema import Distribution
from scenarios.site import Site
from sim.clock import SECOND, ticks
from sim.streams import Stream, generator
from sim.traffic.motion import run_seconds


class LaneDrive(NamedTuple):
    """Into a lane and out again, one way with the load."""

    metres: float
    empty: int
    loaded: int


NO_DRIVE = LaneDrive(0.0, 0, 0)


class HandlingTimes:
    """The times of one kind of handling. Each order's is drawn once, whoever does it and when."""

    def __init__(self, site: Site, index: dict[str, int], key: str, orders: int) -> None:
        self._usual: Distribution = getattr(site.scenario.fleet, key)
        self._own: dict[int, Distribution] = {
            index[node]: own
            for node, station in site.stations.items()
            if (own := getattr(station, key)) and node in index
        }
        self._usual_mean = ticks(self._usual.mean)
        self._means = {place: ticks(own.mean) for place, own in self._own.items()}
        self._draws: dict[Distribution, NDArray[np.int64]] = {}
        for kind in {self._usual, *self._own.values()}:
            if kind.is_random:
                rng = generator(site.scenario.seed, Stream.HANDLING, int(key == "load_time"))
                self._draws[kind] = np.rint(kind.sample(rng, orders) * SECOND).astype(np.int64)

    def mean(self, place: int) -> int:
        return self._means.get(place, self._usual_mean)

    def surprise(self, place: int, order: int) -> int:
        """How much longer than the mean it takes this time."""
        if not self._draws or (draws := self._draws.get(self._own.get(place, self._usual))) is None:
            return 0
        return int(draws.item(order)) - self.mean(place)


class StorageTimes:
    """What a visit to a location takes besides the handling."""

    def __init__(self, site: Site) -> None:
        self._locations, self._fleet = site.layout.locations, site.scenario.fleet
        self._access = ticks(site.scenario.storage.access_time)
        self._shift = ticks(site.scenario.storage.shift_time)
        self._drive = cache(self._drive_to)

    def visit(self, location: int, behind: int, shifts: int) -> tuple[int, LaneDrive]:
        """For a load with `behind` others deeper in its lane or under it."""
        at = self._locations[location]
        if not at.depths:
            return self._access, NO_DRIVE
        cell = min(behind, at.capacity - 1) * len(at.depths) // at.capacity
        drive = self._drive(at.depths[-1 - cell])
        return self._access + shifts * self._shift + drive.empty + drive.loaded, drive

    def _drive_to(self, depth: float) -> LaneDrive:
        fleet = self._fleet
        ramps = sum(1 / rate for rate in (fleet.acceleration, fleet.braking) if rate) / 2
        speeds = fleet.speed, fleet.loaded_speed or fleet.speed
        return LaneDrive(2 * depth, *(ticks(run_seconds(depth, top, ramps)) for top in speeds))
