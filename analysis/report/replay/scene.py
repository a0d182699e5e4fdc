"""All that moves or changes in the replayed stretch. Times are milliseconds from its start."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.figures.times import Floats
from analysis.report.locations import stock_changes
from scenarios.site import OrderType
from sim.records import Activity, Places, Records, TimeUse, Trace

Whole = NDArray[np.int64]

_STANDING = np.full(len(Activity), TimeUse.BLOCKED)
_STANDING[[Activity.LOADING, Activity.UNLOADING]] = TimeUse.HANDLING
_STANDING[Activity.IDLE] = TimeUse.IDLE
_STANDING[Activity.CHARGING] = TimeUse.CHARGING
_STANDING[Activity.BROKEN] = TimeUse.BROKEN


class Drives(NamedTuple):
    """One vehicle's arcs."""

    arc: Whole
    depart: Whole
    arrive: Whole


class Spells(NamedTuple):
    """One vehicle's states; each lasts until the next."""

    start: Whole
    state: Whole  # TimeUse
    activity: Whole
    order: Whole
    loaded: Whole


class Counts(NamedTuple):
    """Loads at each location or place: at the start, and then each change."""

    first: Whole
    time: Whole
    where: Whole
    change: Whole

    def at(self, time: float) -> Whole:
        past = self.time <= time
        changes = np.bincount(self.where[past], self.change[past], len(self.first))
        return self.first + changes.astype(np.int64)


class Pose(NamedTuple):
    x: float
    y: float
    heading: float
    state: TimeUse
    loaded: bool


@dataclass(frozen=True)
class Scene:
    start: float  # seconds of the run
    end: float
    places: Places
    first_place: NDArray[np.int32]
    drives: list[Drives]
    spells: list[Spells]
    stock: Counts
    waiting: Counts  # loads that stand at a dock or station, yet to be picked up

    @property
    def states(self) -> list[TimeUse]:
        """Those that occur."""
        found = np.unique(np.concatenate([spells.state for spells in self.spells]))
        return [TimeUse(state) for state in found]

    def poses(self, time: float) -> Iterator[Pose]:
        for vehicle, spells in enumerate(self.spells):
            spell = _latest(spells.start, time)
            state, loaded = TimeUse(spells.state[spell]), bool(spells.loaded[spell])
            yield Pose(*self._position(vehicle, time), state, loaded)

    def trail(self, vehicle: int, since: float, until: float) -> Floats:
        """The points that a vehicle passed."""
        drives, places = self.drives[vehicle], self.places
        first, last = _latest(drives.arrive, (since, until)) + 1
        passed = places.arc_to[drives.arc[first:last]]
        start, end = (self._position(vehicle, time)[:2] for time in (since, until))
        return np.array([start, *zip(places.x[passed], places.y[passed], strict=True), end])

    def at_work(self, times: Floats) -> Whole:
        """How many vehicles are not idle at each time."""
        states = np.array([spells.state[_latest(spells.start, times)] for spells in self.spells])
        return np.asarray((states != TimeUse.IDLE).sum(axis=0))

    def _position(self, vehicle: int, time: float) -> tuple[float, float, float]:
        places, drives = self.places, self.drives[vehicle]
        row = _latest(drives.depart, time)
        if row < 0:
            return places.x[self.first_place[vehicle]], places.y[self.first_place[vehicle]], 0
        ends = [places.arc_from[drives.arc[row]], places.arc_to[drives.arc[row]]]
        times, x, y = (drives.depart[row], drives.arrive[row]), places.x[ends], places.y[ends]
        heading = np.arctan2(y[1] - y[0], x[1] - x[0])
        return float(np.interp(time, times, x)), float(np.interp(time, times, y)), heading


def build_scene(records: Records, trace: Trace) -> Scene:
    vehicles, moves = len(trace.first_place), trace.moves
    drives, spells = [], []
    for driven, doing in zip(
        _rows_of_each(moves.vehicle, vehicles),
        _rows_of_each(trace.activities.vehicle, vehicles),
        strict=True,
    ):
        depart, arrive = (_since(trace, times[driven]) for times in (moves.depart, moves.arrive))
        drives.append(Drives(moves.arc[driven].astype(np.int64), depart, arrive))
        spells.append(_spells(records, trace, driven, doing))
    stock = _counts(trace, records.stock_start, *stock_changes(records))
    waiting = _counts(trace, np.zeros(len(records.places.names)), *_waiting_changes(records))
    return Scene(
        trace.start, trace.end, records.places, trace.first_place, drives, spells, stock, waiting
    )


def _latest(starts: Whole, time: Any) -> Any:
    return np.searchsorted(starts, time, "right") - 1


def _since(trace: Trace, seconds: Floats) -> Whole:
    return np.rint((seconds - trace.start) * 1000).astype(np.int64)


def _rows_of_each(vehicle: NDArray[np.int32], vehicles: int) -> list[NDArray[np.intp]]:
    order = np.argsort(vehicle, kind="stable")
    return np.split(order, np.searchsorted(vehicle[order], np.arange(1, vehicles)))


def _spells(records: Records, trace: Trace, driven: Any, doing: Any) -> Spells:
    """Split a vehicle's activities where it stops and starts. Turning counts as driving."""
    moves, activities = trace.moves, trace.activities
    assert moves.lead is not None
    sets_off = _since(trace, moves.depart[driven] - moves.lead[driven])
    arrives, begins = _since(trace, moves.arrive[driven]), _since(trace, activities.start[doing])
    times = np.unique(np.concatenate([sets_off, arrives, begins]).clip(0))
    rows = doing[_latest(begins, times)]
    activity, order = activities.activity[rows], activities.order[rows]
    driving = np.where(activity == Activity.CARRYING, TimeUse.DRIVING_LOADED, TimeUse.DRIVING_EMPTY)
    state = np.where(
        _latest(sets_off, times) > _latest(arrives, times), driving, _STANDING[activity]
    )
    picked = np.full(len(times), np.nan)
    picked[order >= 0] = records.orders.picked[order[order >= 0]]
    table = np.array([times, state, activity, order, picked <= activities.start[rows]], np.int64)
    return Spells(*table[:, np.diff(table[1:], prepend=-2).any(axis=0)])


def _waiting_changes(records: Records) -> tuple[Floats, Any, Any]:
    """A truck's loads count from when it has its door."""
    orders = records.orders
    at_door = np.full(orders.group.max(initial=-1) + 2, -np.inf)
    for visit in records.door_visits:
        if visit.group < len(at_door) - 1:
            at_door[visit.group] = visit.start
    rows = np.flatnonzero((orders.type != OrderType.RETRIEVE) & (orders.origin >= 0))
    comes = np.fmin(np.maximum(orders.released, at_door[orders.group]), orders.picked)[rows]
    times = np.append(comes, orders.picked[rows])
    return times, np.tile(orders.origin[rows], 2), np.repeat([1, -1], len(rows))


def _counts(trace: Trace, first: Any, time: Floats, where: Any, change: Any) -> Counts:
    before = time <= trace.start
    inside = np.flatnonzero(~before & (time <= trace.end))
    inside = inside[np.argsort(time[inside], kind="stable")]
    first = first + np.bincount(where[before], change[before], len(first))
    return Counts(
        first.astype(np.int64), _since(trace, time[inside]), where[inside], change[inside]
    )
