"""Where idle vehicles wait: for a time where they are, if that hinders nobody, and then parked."""

import math
from collections.abc import Collection

from sim.clock import SECOND
from sim.fleet.vehicles import Action, Fleet, Vehicle
from sim.floor import Floor
from sim.records import Activity
from sim.stock import NONE

_LINGER = 120 * SECOND
_APART = 3.5  # vehicle lengths; closer together, waiting vehicles would form walls


class Idling:
    def __init__(self, fleet: Fleet, floor: Floor, in_use: Collection[int], length: float) -> None:
        """`in_use` are the docks, stations and other places that are always needed again."""
        self._fleet, self._timetable, self._floor = fleet, fleet.timetable, floor
        self._apart = _APART * length
        self._lingering: dict[int, tuple[Vehicle, int, tuple[float, float]]] = {}  # by place
        self._may_linger = floor.network.places["has_bypass"] & (not fleet.routing.fixes_paths)
        self._may_linger[list(in_use)] = False
        self.consider_charging: Action | None = None
        fleet.clear_place = self._clear

    def settle(self) -> None:
        """Deal with the vehicles that a dispatch round has left without work."""
        fleet = self._fleet
        while fleet.idle:
            vehicle = next(iter(fleet.idle))
            del fleet.idle[vehicle]
            if vehicle.activity != Activity.IDLE:
                continue
            place, vehicle.done_at = vehicle.done_at, NONE
            if vehicle.absences or place == NONE or not self._linger(vehicle, place):
                self._park(vehicle, may_swap=place != NONE and not vehicle.absences)
            if self.consider_charging:
                self.consider_charging(vehicle)

    def _park(self, vehicle: Vehicle, may_swap: bool) -> None:
        moved = may_swap and self._timetable.park_better(vehicle.number)
        if vehicle.left_early and not moved:
            self._timetable.improve(vehicle.number)
        vehicle.left_early = False

    def _linger(self, vehicle: Vehicle, place: int) -> bool:
        """The next load is likelier near the last one than near a parking place at the wall."""
        if not self._may_linger[place]:
            return False
        now, places = self._fleet.clock.now, self._floor.places
        point = places.x.item(place), places.y.item(place)
        self._lingering = {
            at: entry
            for at, entry in self._lingering.items()
            if entry[0].lingers_until == entry[1] > now
        }
        if any(math.dist(point, entry[2]) < self._apart for entry in self._lingering.values()):
            return False
        if not self._timetable.linger(vehicle.number, place, now + _LINGER):
            return False
        vehicle.lingers_until, vehicle.left_early = now + _LINGER, False
        self._lingering[place] = vehicle, vehicle.lingers_until, point
        return True

    def _clear(self, place: int, user: Vehicle) -> None:
        if place in self._lingering:
            vehicle, until, _ = self._lingering[place]
            if vehicle is not user and vehicle.lingers_until == until > self._fleet.clock.now:
                self._fleet.send(vehicle, ())
