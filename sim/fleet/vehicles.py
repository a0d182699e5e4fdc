"""Vehicles that follow their plans. SimPy sees their arrivals, never their single moves."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import simpy

from sim.clock import FOREVER, SECOND, Alarm, Clock
from sim.policies.routing import RoutingPolicy
from sim.records import Activity
from sim.stock import NONE
from sim.traffic.tables import AWAY, BOOKED, FREE, ON_ORDER, TOPPING_UP
from sim.traffic.timetable import UNLIMITED, Delay, Timetable, Visit

if TYPE_CHECKING:
    from sim.work.order import Order

_WORTH_A_REPLAN = 2 * SECOND
_LONG_DELAY = 60 * SECOND
_RETRY = 2 * SECOND
_STANDS_AT_VISIT = (Activity.LOADING, Activity.UNLOADING, Activity.CHARGING)
_DUTY = {Activity.IDLE: FREE, Activity.TO_CHARGER: TOPPING_UP, Activity.CHARGING: TOPPING_UP}

Action = Callable[["Vehicle"], None]


class Vehicle:
    def __init__(self, number: int) -> None:
        self.number = number
        self.activity = Activity.IDLE
        self.duty = FREE
        self.order: Order | None = None
        self.absences = 0  # reasons for which it takes no work
        self.faults = 0  # those that keep it standing now
        self.dwells: list[int] = []  # as booked, for each visit
        self.bound_for = NONE  # the visit that it is driving to
        self.left_early = False  # its way home was planned for a later start
        self.done_at = NONE  # the place at which it has just become idle
        self.lingers_until = 0
        self.alarm: Alarm | None = None
        self.action: Action | None = None

    @property
    def is_visiting(self) -> bool:
        return self.activity in _STANDS_AT_VISIT

    def wake(self, _: simpy.Event) -> None:
        action, self.action, self.alarm, self.bound_for = self.action, None, None, NONE
        assert action is not None
        action(self)


class Fleet:
    def __init__(self, clock: Clock, timetable: Timetable, routing: RoutingPolicy) -> None:
        self.clock, self.timetable, self.routing = clock, timetable, routing
        self.vehicles = [Vehicle(number) for number in range(len(timetable.duty))]
        self.available = len(self.vehicles)
        self.activities: list[tuple[int, int, int, int]] = []  # vehicle, time, activity, order
        self.idle: dict[Vehicle, None] = {}  # since the last dispatch round
        # Set by the parts of the model that are built on this one.
        self.changed: Callable[[], None] = lambda: None
        self.energy_budget: Callable[[Vehicle], float] = lambda _: UNLIMITED
        self.clear_place: Callable[[int, Vehicle], None] = lambda *_: None

    def set_activity(self, vehicle: Vehicle, activity: Activity) -> None:
        vehicle.activity = activity
        shown = Activity.BROKEN if vehicle.faults else activity
        order = vehicle.order.row if vehicle.order else NONE
        self.activities.append((vehicle.number, self.clock.now, shown, order))
        self._update_duty(vehicle)

    def _update_duty(self, vehicle: Vehicle) -> None:
        duty = AWAY if vehicle.absences else _DUTY.get(vehicle.activity, ON_ORDER)
        if duty != vehicle.duty:
            self.available += (duty <= TOPPING_UP) - (vehicle.duty <= TOPPING_UP)
            self.timetable.duty[vehicle.number] = vehicle.duty = duty
        if not vehicle.activity:
            self.idle[vehicle] = None
            self.changed()

    def excuse(self, vehicle: Vehicle) -> None:
        """Take a vehicle off duty, until `recall`."""
        vehicle.absences += 1
        self._update_duty(vehicle)
        self.changed()  # an order may have been waiting for it

    def recall(self, vehicle: Vehicle) -> None:
        vehicle.absences -= 1
        self._update_duty(vehicle)
        self.changed()

    def rest(self, vehicle: Vehicle) -> None:
        """Let a vehicle for which no plan was found drive on a little before it is tried again."""
        self.excuse(vehicle)
        Alarm(self.clock, self.clock.now + _RETRY, lambda _: self.recall(vehicle))

    def call(self, vehicle: Vehicle, time: int, action: Action) -> None:
        """Set a vehicle's one alarm."""
        if vehicle.alarm:
            vehicle.alarm.cancel()
        vehicle.action, vehicle.bound_for = action, NONE
        vehicle.alarm = Alarm(self.clock, time, vehicle.wake)

    @staticmethod
    def cancel_call(vehicle: Vehicle) -> None:
        if vehicle.alarm:
            vehicle.alarm.cancel()
        vehicle.alarm, vehicle.bound_for = None, NONE

    def call_on_arrival(self, vehicle: Vehicle, visit: int, action: Action) -> None:
        self.call(vehicle, self.timetable.visit_start.item(vehicle.number, visit), action)
        vehicle.bound_for = visit

    def follow_plan(self, vehicle: Vehicle) -> None:
        visit, alarm = vehicle.bound_for, vehicle.alarm
        if visit == NONE or alarm is None or vehicle.action is None:
            return
        if alarm.time != self.timetable.visit_start.item(vehicle.number, visit):
            self.call_on_arrival(vehicle, visit, vehicle.action)

    def send(
        self,
        vehicle: Vehicle,
        visits: Sequence[Visit],
        longest_queue: int = FOREVER,
        budget: float = UNLIMITED,
    ) -> int:
        """Plan these visits by the routing policy. If that fails, the old plan stands."""
        for visit in visits:
            self.clear_place(visit.place, vehicle)
        if self.routing.fixes_paths and visits:
            visits = self.routing.guide(vehicle.number, visits)
        outcome = self.timetable.plan(vehicle.number, visits, longest_queue, budget)
        if outcome == BOOKED:
            vehicle.dwells = [visit.dwell for visit in visits]
            vehicle.left_early, vehicle.lingers_until, vehicle.done_at = False, 0, NONE
        return outcome

    def send_home(self, vehicle: Vehicle) -> bool:
        """Call off a visit that a vehicle is driving to."""
        if self.timetable.visit_start[vehicle.number, vehicle.bound_for] <= self.clock.now:
            return False
        if self.send(vehicle, ()) != BOOKED:
            return False
        self.cancel_call(vehicle)
        return True

    def change_dwell(self, vehicle: Vehicle, visit: int, start: int, dwell: int) -> None:
        """Tell the timetable that the visit under way takes another time than was booked."""
        extra, vehicle.dwells[visit] = dwell - vehicle.dwells[visit], dwell
        delayed = self.timetable.end_visit_at(vehicle.number, visit, start + dwell)
        if extra > 0:
            self.recover(delayed, extra)
        elif visit + 1 < len(vehicle.dwells):
            self.timetable.improve(vehicle.number, self.energy_budget(vehicle))
        else:
            vehicle.left_early = True

    def recover(self, delayed: list[Delay], unavoidable: int) -> None:
        """Let delayed vehicles look for a way round; the first one caused the delay."""
        delayed[0] = Delay(delayed[0].vehicle, delayed[0].lost - unavoidable)
        # The last to be held up stand furthest back, and have to make way first.
        for least in (_WORTH_A_REPLAN, _LONG_DELAY):
            for number, lost in reversed(delayed):
                if lost > least:
                    budget = self.energy_budget(self.vehicles[number])
                    self.timetable.improve(number, budget, restarts=True)
        for number, lost in delayed:
            self.follow_plan(self.vehicles[number])
            if lost > _LONG_DELAY:
                self.changed()
