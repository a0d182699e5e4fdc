"""Planning again for a vehicle that is to give way, since those it gives way to often turn off.

Most of all, a way home that was booked behind a job is replaced by the next job. A new search
pays only for a short loss on a quick job: a long one is a queue that will still be there.
"""

import simpy

from sim.clock import SECOND, Alarm
from sim.fleet.vehicles import Fleet, Vehicle
from sim.stock import NONE

_EVERY = 3 * SECOND
_LONGEST_LOSS = 12 * SECOND
_NOTABLE_SHARE = 0.02  # of the time left, in which handling weighs this many times:
_HANDLING_WEIGHT = 20


def hasten(fleet: Fleet, vehicle: Vehicle) -> None:
    """Watch a vehicle that has just been given an order."""
    handling = _HANDLING_WEIGHT * sum(vehicle.dwells)
    if _NOTABLE_SHARE * handling < _LONGEST_LOSS / 2 and _gives_way(fleet, vehicle, handling):
        _look_later(fleet, vehicle, handling)


def _gives_way(fleet: Fleet, vehicle: Vehicle, handling: int) -> bool:
    lost, left = fleet.timetable.time_lost(vehicle.number)
    return _NOTABLE_SHARE * (left + handling) < lost <= _LONGEST_LOSS


def _look_later(fleet: Fleet, vehicle: Vehicle, handling: int) -> None:
    order = vehicle.order

    def look(_: simpy.Event) -> None:
        if vehicle.order is not order or not _gives_way(fleet, vehicle, handling):
            return
        budget = fleet.energy_budget(vehicle)
        if vehicle.bound_for != NONE and fleet.timetable.improve(vehicle.number, budget):
            fleet.follow_plan(vehicle)
        _look_later(fleet, vehicle, handling)

    Alarm(fleet.clock, fleet.clock.now + _EVERY, look)
