"""The timetable as the rest of the model uses it. It owns the tables, and grows them on demand."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenarios.schema import Fleet
from sim.clock import FOREVER, SECOND, Clock
from sim.compiled import Rows, unchecked
from sim.traffic import bookings, delays, estimates, planner, plans, tables
from sim.traffic.tables import BOOKED, NONE, Traffic

if TYPE_CHECKING:
    from sim.floor import Floor


Closures = dict[int, list[tuple[int, int]]]  # for each place, sorted and apart
UNLIMITED = float(FOREVER)

_book_all = unchecked(bookings.book_all)
_plan_job = unchecked(planner.plan_job)
_improve = unchecked(planner.improve)
_park_better = unchecked(planner.park_better)
_end_visit_at = unchecked(delays.end_visit_at)
_halt = unchecked(delays.halt)
_time_lost = unchecked(planner.time_lost)
_list_links = unchecked(estimates.list_links)
_first_rest = unchecked(planner.first_rest)
_time_between = unchecked(estimates.time_between)
_time_driven = unchecked(plans.time_driven)
_log_all = unchecked(plans.log_all)


class Visit(NamedTuple):
    place: int
    dwell: int
    loaded: bool  # on the way there
    path: NDArray[np.int32] | None = None  # the arcs to keep to


class Delay(NamedTuple):
    vehicle: int
    lost: int


def _settings(fleet: Fleet, has_closures: bool) -> Rows:
    settings = np.zeros(1, tables.SETTINGS)
    settings["tight"] = fleet.spacing == "tight"
    settings["has_closures"] = has_closures
    settings["top_empty"], settings["top_loaded"] = fleet.speed, fleet.loaded_speed or fleet.speed
    settings["loaded_row"] = settings["top_loaded"] != fleet.speed
    settings["per_acceleration"] = 1 / fleet.acceleration if fleet.acceleration else 0
    settings["per_deceleration"] = 1 / fleet.braking if fleet.braking else 0
    settings["quarter_turn"] = fleet.turn_time * SECOND
    if fleet.battery:
        settings["standing_cost"] = fleet.battery.idle_kw / (3600 * SECOND)
        settings["driving_cost"] = fleet.battery.drive_kw / (3600 * SECOND)
    return settings


def _empty_tables(floor: "Floor", fleet: Fleet, closures: Closures) -> Traffic:
    network, count = floor.network, fleet.count
    places, stances, steps = network.places.copy(), len(network.stances), 256
    closed = np.cumsum([0, *(len(closures.get(i, ())) for i in range(len(places)))])
    places["closure"], places["closure_end"] = closed[:-1], closed[1:]
    return Traffic(
        **(network._asdict() | {"places": places, "resources": network.resources.copy()}),
        **vars(floor.estimates),
        settings=_settings(fleet, bool(closures)),
        counters=np.zeros(1, tables.COUNTERS),
        closures=np.array([span for i in sorted(closures) for span in closures[i]], tables.CLOSURE),
        labels=np.zeros(stances + len(network.arcs), np.int64),
        ring=np.zeros(2 * (stances + len(network.arcs)) + 1, np.int32),
        vehicles=np.zeros(count, tables.VEHICLE),
        steps=np.zeros((count + 1, steps), tables.STEP),  # a spare row, to undo a change
        visit_start=np.zeros((count, 2), np.int64),
        duty=np.zeros(count, np.int8),
        homes=np.zeros(len(floor.homes), tables.HOME),
        bookings=np.zeros(8 * len(network.resources), tables.BOOKING),
        log=np.zeros(4096, tables.MOVE),
        delays=np.zeros((2, count), np.int64),
        stops=np.zeros(tables.MAX_STOPS, tables.STOP),
        paths=np.zeros(2 * len(places) + steps, np.int32),
        guide=np.full((tables.MAX_STOPS, len(places)), NONE, np.int32),
        states=np.zeros(1024, tables.STATE),
        newest=np.zeros(stances, np.int32),
        candidates=np.zeros(4096, tables.CANDIDATE),
        heap=np.zeros(4096, tables.HEAP_ENTRY),
        run=np.zeros(len(places) + 1, tables.STEP),
        holds=np.zeros(3 * (len(places) + steps) + 4, tables.HOLD),
        draft=np.zeros(steps, tables.STEP),
    )


def _doubled(rows: Rows) -> Rows:
    grown = np.zeros((*rows.shape[:-1], 2 * rows.shape[-1]), rows.dtype)
    grown[..., : rows.shape[-1]] = rows
    return grown


_GROWS = {
    tables.SHORT_OF_SEARCH: ("states", "candidates", "heap"),
    tables.SHORT_OF_STEPS: ("steps", "draft", "holds", "paths"),
    tables.SHORT_OF_BOOKINGS: ("bookings",),
    tables.SHORT_OF_LOG: ("log",),
}


class Timetable:
    """Every vehicle's plan. No two plans conflict, and each ends on a parking place of its own."""

    def __init__(self, clock: Clock, floor: "Floor", fleet: Fleet, closures: Closures) -> None:
        self._clock = clock
        t = _empty_tables(floor, fleet, closures)
        if not len(t.links):
            t = t._replace(links=np.zeros(_list_links(t), tables.LINK))
            _list_links(t)
            floor.estimates.links = t.links
        self.tables = t
        self.duty, self.visit_start = t.duty, t.visit_start
        self._short, self._queues = t.counters["short"], t.stops["queue"]
        # A vehicle that was stopped at once may take this long to get back to speed.
        self._restart = round(fleet.speed * t.settings["per_acceleration"][0] * SECOND)
        t.homes["place"], t.homes["owner"] = floor.homes, NONE
        if len(t.rivals):
            t.homes["owner"][: fleet.count] = np.arange(fleet.count)
        t.vehicles["count"], t.vehicles["home"] = 1, np.arange(fleet.count)
        t.steps["arc"][:, 0] = t.steps["purpose"][:, 0] = NONE
        t.steps["stance"][:-1, 0] = t.places["stance"][floor.homes[: fleet.count]]
        self._short[0] = tables.SHORT_OF_BOOKINGS
        self._grow()

    def _grow(self) -> None:
        while short := self._short.item():
            self._short[0] = 0
            names = [name for bit, group in _GROWS.items() if short & bit for name in group]
            self.tables = self.tables._replace(
                **{name: _doubled(getattr(self.tables, name)) for name in names}
            )
            if short & tables.SHORT_OF_BOOKINGS:
                _book_all(self.tables, self._clock.now)

    def _change(self, change: Callable[..., int], failed: int, vehicle: int, *given: float) -> int:
        """Run a kernel, again if it `failed` for want of room."""
        while True:
            outcome = change(self.tables, vehicle, self._clock.now, *given)
            if not self._short.item():
                return outcome
            self._grow()
            if outcome != failed:
                return outcome

    def plan(
        self,
        vehicle: int,
        visits: Sequence[Visit],
        longest_queue: int = FOREVER,
        budget: float = UNLIMITED,
    ) -> int:
        """Replace a vehicle's plan by these visits and a way home; `budget` is in kWh."""
        while True:
            t, used = self.tables, 0
            for number, (place, dwell, loaded, path) in enumerate(visits):
                start = end = NONE
                if path is not None:
                    start, used = used, used + len(path)
                    t.paths[start:used], end = path, used
                t.stops[number] = (place, number, loaded, start, end, dwell, 0, 0)
            outcome = _plan_job(t, vehicle, self._clock.now, len(visits), longest_queue, budget)
            if not self._short.item():
                return outcome
            self._grow()
            if outcome == BOOKED:
                return outcome

    def queues(self) -> tuple[int, int]:
        """For each visit of the last `plan`, the wait that its own place imposed."""
        return self._queues.item(0), self._queues.item(1)

    def improve(self, vehicle: int, budget: float = UNLIMITED, restarts: bool = False) -> bool:
        """Look for a faster way through the same visits."""
        allowance = self._restart if restarts else 0
        return self._change(_improve, tables.NO_WAY, vehicle, allowance, budget) == BOOKED

    def park_better(self, vehicle: int) -> bool:
        """Returns whether an idle vehicle got a better home. No visit's time changes."""
        return self._change(_park_better, tables.NO_WAY, vehicle) == BOOKED

    def linger(self, vehicle: int, place: int, until: int) -> bool:
        """Keep an idle vehicle on a place for a time, and only then send it home."""
        self.tables.stops[0] = (place, tables.SHELTER, False, NONE, NONE, 0, until, 0)
        outcome = _plan_job(self.tables, vehicle, self._clock.now, 1, FOREVER, UNLIMITED)
        self._grow()
        return outcome == BOOKED

    def _delayed(self, count: int) -> list[Delay]:
        return list(map(Delay, *self.tables.delays[:, :count].tolist()))

    def end_visit_at(self, vehicle: int, visit: int, end: int) -> list[Delay]:
        """Change the end of a visit under way. Returns whose plans changed, this vehicle first."""
        return self._delayed(self._change(_end_visit_at, NONE, vehicle, visit, end))

    def halt(self, vehicle: int, duration: int) -> tuple[int, list[Delay]]:
        """Stop a vehicle at its next place. Returns when that is, and whose plans changed."""
        delayed = self._delayed(self._change(_halt, NONE, vehicle, duration))
        pause = self.tables.steps[vehicle, self.tables.vehicles["begun"][vehicle]]
        return int(pause["depart"]), delayed

    def time_lost(self, vehicle: int) -> tuple[int, int]:
        """How much later than on an empty floor a vehicle's visits end, and how long until then."""
        return _time_lost(self.tables, vehicle, self._clock.now)

    def first_rest(self, vehicle: int) -> int:
        return _first_rest(self.tables, vehicle, self._clock.now)

    def plan_end(self, vehicle: int) -> tuple[int, int]:
        """A vehicle's home, and when it gets there."""
        own = self.tables.vehicles[vehicle]
        arrival = self.tables.steps["arrive"][vehicle, own["count"] - 1]
        return int(self.tables.homes["place"][own["home"]]), int(arrival)

    def time_between(self, origin: int, target: int, loaded: bool = False) -> int:
        return _time_between(self.tables, origin, target, int(loaded))

    def time_driven(self, vehicle: int, until: int) -> int:
        return _time_driven(self.tables, vehicle, until)

    def take_log(self) -> Rows:
        """The moves finished since the last call, and those under way, which will come again."""
        counters = self.tables.counters
        while counters["log"][0] + self.tables.vehicles["count"].sum() > len(self.tables.log):
            self._short[0] = tables.SHORT_OF_LOG
            self._grow()
        _log_all(self.tables, self._clock.now)
        count, counters["log"] = counters["log"][0], 0
        return self.tables.log[:count]
