"""When and where vehicles charge.

A vehicle that *needs* a charge takes no work until it has had one. An idle one with a half-used
battery *tops up* at a free charger, and leaves it for an order or for a vehicle in need.
"""

import math
from collections.abc import Callable

from scenarios.schema import Battery
from sim.clock import SECOND
from sim.fleet.battery import Batteries
from sim.fleet.breakdowns import Breakdowns
from sim.fleet.handling import LaneDrive
from sim.fleet.vehicles import Fleet, Vehicle
from sim.records import Activity
from sim.stock import NONE
from sim.traffic.tables import BOOKED, FIRST_VISIT
from sim.traffic.timetable import UNLIMITED, Visit
from sim.work.order import Order

_MARGIN = 0.05  # of the capacity, kept for traffic on the way from a parking place to a charger
_SOONEST_LOOK = 5 * SECOND
_IDLE_BEFORE_TOP_UP = 60 * SECOND  # a shorter lull would end on the way to the charger
_MOST_REFUSALS = 3


class Charging:
    def __init__(
        self,
        fleet: Fleet,
        batteries: Batteries,
        breakdowns: Breakdowns,
        settings: Battery,
        chargers: list[int],
        warmup: int,
        least_handling: Callable[[Order], int],
    ) -> None:
        self._fleet, self._clock, self._timetable = fleet, fleet.clock, fleet.timetable
        self._batteries, self._breakdowns, self._least_handling = (
            batteries,
            breakdowns,
            least_handling,
        )
        self._low = settings.charge_below * batteries.capacity
        self._high = settings.charge_to * batteries.capacity
        self._half = (self._low + self._high) / 2
        self._recovery = round(settings.recovery * SECOND)
        self._warmup = warmup
        self._free = list(chargers)
        self._at: dict[Vehicle, int] = {}  # the charger that each has, or is bound for
        self._needs: dict[Vehicle, float] = {}  # the level to reach
        self._queued: dict[Vehicle, int] = {}  # since when
        self._fresh: dict[Vehicle, float] = {}  # the level of its last charge, if no job followed
        self._idle_since: dict[Vehicle, int] = {}
        self._started: dict[Vehicle, int] = {}
        self._waited = 0
        self.charges = self.emptied = 0
        fleet.energy_budget = self._budget

    def time_queued(self) -> int:
        return self._waited + sum(self._since(start) for start in self._queued.values())

    def _since(self, start: int) -> int:
        return max(0, self._clock.now - max(start, self._warmup))

    def _budget(self, vehicle: Vehicle) -> float:
        order = vehicle.order
        return self._batteries.budget(vehicle, order.destination) if order else UNLIMITED

    def _least_energy(self, order: Order) -> float:
        batteries = self._batteries
        energy = batteries.way_from_charger(order.origin)
        energy += batteries.standing * self._least_handling(order)
        if order.destination != NONE:
            trip = self._timetable.time_between(order.origin, order.destination, True)
            energy += batteries.driving * trip + batteries.way_to_charger(order.destination)
        return energy

    def _out_of_range(self, energy: float) -> str:
        return (
            f"it needs at least {energy:.3g} kWh from charger to charger, "
            f"and a full battery holds {self._batteries.capacity:.3g} kWh"
        )

    def objection(self, order: Order) -> str | None:
        energy = self._least_energy(order)
        return self._out_of_range(energy) if energy > self._batteries.capacity else None

    def fell_short(self, vehicle: Vehicle, order: Order) -> str | None:
        """A battery could not cover an order. Returns a reason if no battery ever will."""
        if reason := self.objection(order):
            return reason
        capacity = self._batteries.capacity
        if self._fresh.get(vehicle) == capacity:
            order.refusals += 1
            if order.refusals >= _MOST_REFUSALS:
                return self._out_of_range(self._least_energy(order)) + ", too little for its waits"
            self._fleet.rest(vehicle)
        is_high = vehicle in self._fresh or self._batteries.level(vehicle) >= self._high
        self._need(vehicle, capacity if is_high else self._high)
        return None

    def handled(self, vehicle: Vehicle, drive: LaneDrive) -> None:
        """After a pick-up or a set-down."""
        level = self._check(vehicle, -self._batteries.lane_energy(drive))
        if not vehicle.order and level < self._low:
            self._need(vehicle, self._high)

    def _check(self, vehicle: Vehicle, change: float = 0.0) -> float:
        """The level, after the recovery of a battery that is found empty."""
        level = self._batteries.update(vehicle, change)
        if level >= -1e-9:
            return level
        self.emptied += 1
        self._breakdowns.strike(vehicle, self._recovery)
        return self._batteries.update(vehicle, self._half - level)

    def _need(self, vehicle: Vehicle, level: float) -> None:
        if vehicle not in self._needs:
            self._fleet.excuse(vehicle)
            if vehicle not in self._at:
                self._queued[vehicle] = self._clock.now
        self._needs[vehicle] = max(level, self._needs.get(vehicle, 0.0))

    def consider(self, vehicle: Vehicle) -> None:
        """For an idle vehicle: charge now, or see when to look again."""
        batteries, now = self._batteries, self._clock.now
        level = self._check(vehicle)
        home, arrival = self._timetable.plan_end(vehicle.number)
        arrival = max(now, arrival)
        at_home = batteries.level(vehicle, arrival)
        reserve = batteries.way_to_charger(home) + _MARGIN * batteries.capacity
        just_charged = vehicle in self._fresh and arrival > now
        if level < self._low or (at_home < reserve and level < self._high and not just_charged):
            self._need(vehicle, self._high)
        self._serve_queue()
        rested = self._idle_since.setdefault(vehicle, now) + _IDLE_BEFORE_TOP_UP
        # A vehicle in need that has yet to find its way would take the charger back at once.
        is_spare = self._free and all(other.faults for other in self._queued)
        tops_up = level < self._half and is_spare and not vehicle.absences
        if tops_up and rested <= now:
            self._send(vehicle)
        if vehicle.activity != Activity.IDLE:
            return
        mark = max((m for m in (self._half, self._low, reserve, 0.0) if m <= level), default=0.0)
        if self._free and (tops_up or vehicle in self._queued):
            look = rested if tops_up else now
        elif at_home < mark:
            look = arrival
        elif batteries.standing:
            look = arrival + math.ceil((at_home - mark) / batteries.standing) + 1
        else:
            return
        self._fleet.call(vehicle, max(look, now + _SOONEST_LOOK), self._look_again)

    def _look_again(self, vehicle: Vehicle) -> None:
        self._fleet.idle[vehicle] = None
        self._fleet.changed()

    def _serve_queue(self) -> None:
        """Give the emptiest vehicles in need the free chargers, then those in use for top-ups."""
        for vehicle in sorted(self._queued, key=self._batteries.level):
            if vehicle.faults:
                continue
            if not self._free and not any(self._evict(other) for other in list(self._at)):
                return
            if self._send(vehicle):
                self._waited += self._since(self._queued.pop(vehicle))

    def _evict(self, vehicle: Vehicle) -> bool:
        if vehicle in self._needs:
            return False
        if vehicle.activity == Activity.CHARGING:
            self.unplug(vehicle)
        elif self._fleet.send_home(vehicle):
            self._leave(vehicle)
        return vehicle not in self._at

    def _send(self, vehicle: Vehicle) -> bool:
        batteries, timetable = self._batteries, self._timetable
        place = timetable.first_rest(vehicle.number)
        trip, charger = min((timetable.time_between(place, at), at) for at in self._free)
        dwell = self._time_to_charge(vehicle, batteries.level(vehicle) - trip * batteries.driving)
        if self._fleet.send(vehicle, [Visit(charger, dwell, False)]) != BOOKED:
            return False
        self._free.remove(charger)
        self._at[vehicle] = charger
        self._fleet.set_activity(vehicle, Activity.TO_CHARGER)
        self._fleet.call_on_arrival(vehicle, FIRST_VISIT, self._plug_in)
        return True

    def _time_to_charge(self, vehicle: Vehicle, level: float) -> int:
        missing = self._needs.get(vehicle, self._high) - level
        return max(0, math.ceil(missing / self._batteries.charging))

    def _plug_in(self, vehicle: Vehicle) -> None:
        now = self._started[vehicle] = self._clock.now
        dwell = self._time_to_charge(vehicle, self._check(vehicle))
        self.charges += 1
        self._fleet.set_activity(vehicle, Activity.CHARGING)
        if dwell != vehicle.dwells[FIRST_VISIT]:
            self._fleet.change_dwell(vehicle, FIRST_VISIT, now, dwell)
        self._fleet.call(vehicle, now + dwell, self._charged)

    def _charged(self, vehicle: Vehicle) -> None:
        self._fresh[vehicle] = self._needs.get(vehicle, self._high)
        self._leave(vehicle)
        if self._needs.pop(vehicle, None) is not None:
            self._fleet.recall(vehicle)

    def _leave(self, vehicle: Vehicle) -> None:
        self._batteries.update(vehicle)
        self._free.append(self._at.pop(vehicle))
        self._fleet.set_activity(vehicle, Activity.IDLE)
        for other in self._fleet.vehicles:  # the next in line for a top-up
            if not other.activity and self._batteries.level(other) < self._half:
                self._fleet.idle[other] = None

    def unplug(self, vehicle: Vehicle) -> None:
        """End a top-up that is under way."""
        if vehicle.activity == Activity.CHARGING:
            start = self._started[vehicle]
            self._fleet.cancel_call(vehicle)
            self._fleet.change_dwell(vehicle, FIRST_VISIT, start, self._clock.now - start)
            self._leave(vehicle)

    def took_job(self, vehicle: Vehicle) -> None:
        self._fresh.pop(vehicle, None)
        self._idle_since.pop(vehicle, None)
        if vehicle in self._at:
            self._free.append(self._at.pop(vehicle))
        if self._queued and self._free:
            self._serve_queue()
