"""Splitting each vehicle's time. Every tick goes to exactly one use, so the parts add up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, inline, kernel
from sim.records import Activity, TimeUse

ACTIVITY = np.dtype([("vehicle", "i8"), ("start", "i8"), ("activity", "i8"), ("order", "i8")])

_STANDING = tuple(
    int(use)
    for _, use in sorted(
        {
            Activity.IDLE: TimeUse.IDLE,
            Activity.FETCHING: TimeUse.BLOCKED,
            Activity.LOADING: TimeUse.HANDLING,
            Activity.CARRYING: TimeUse.BLOCKED,
            Activity.UNLOADING: TimeUse.HANDLING,
            Activity.TO_CHARGER: TimeUse.BLOCKED,
            Activity.CHARGING: TimeUse.CHARGING,
            Activity.BROKEN: TimeUse.BROKEN,
        }.items()
    )
)
_BLOCKED, _HANDLING, _CHARGING = int(TimeUse.BLOCKED), int(TimeUse.HANDLING), int(TimeUse.CHARGING)
_EMPTY, _LOADED = int(TimeUse.DRIVING_EMPTY), int(TimeUse.DRIVING_LOADED)
_FETCHING, _CARRYING, _UNLOADING = map(
    int, (Activity.FETCHING, Activity.CARRYING, Activity.UNLOADING)
)


class Totals(NamedTuple):
    """Whole ticks and micrometres, so it makes no difference how a run is cut into stretches."""

    time_use: NDArray[np.int64]
    on_orders: NDArray[np.int64]
    distance: NDArray[np.int64]
    arc_traffic: NDArray[np.int32]
    blocked: NDArray[np.int64]
    occupied: NDArray[np.int64]


def empty_totals(vehicles: int, places: int, arcs: int) -> Totals:
    return Totals(
        np.zeros((vehicles, len(TimeUse)), np.int64),
        np.zeros(vehicles, np.int64),
        np.zeros(vehicles, np.int64),
        np.zeros(arcs, np.int32),
        np.zeros(places, np.int64),
        np.zeros(places, np.int64),
    )


@inline
def _stand(totals: Totals, vehicle: int, activity: int, place: int, time: int) -> None:
    use = _STANDING[activity]
    totals.time_use[vehicle, use] += time
    if use == _BLOCKED:
        totals.blocked[place] += time
    elif use in (_HANDLING, _CHARGING):
        totals.occupied[place] += time


@kernel
def add_stretch(
    totals: Totals,
    arcs: Rows,
    places: NDArray[np.int32],
    activities: Rows,
    moves: Rows,
    start: int,
    end: int,
) -> int:
    """Add a stretch of the run, and move `places` on to its end. Returns the arcs entered in it.

    Both tables are sorted by vehicle and then time, and each vehicle has an activity at `start`.
    """
    entered = m = 0
    for i in range(len(moves)):
        if start <= moves[i].depart < end:
            entered += 1
            totals.arc_traffic[moves[i].arc] += 1
            totals.distance[moves[i].vehicle] += round(arcs[moves[i].arc].length * 1e6)
    for i in range(len(activities)):
        vehicle, time, activity = activities[i].vehicle, activities[i].start, activities[i].activity
        is_last = i + 1 == len(activities) or activities[i + 1].vehicle != vehicle
        until = end if is_last else activities[i + 1].start
        if _FETCHING <= activity <= _UNLOADING:
            totals.on_orders[vehicle] += until - time
        while m < len(moves) and moves[m].vehicle < vehicle:
            m += 1
        while (
            m < len(moves)
            and moves[m].vehicle == vehicle
            and moves[m].depart - moves[m].lead < until
        ):
            sets_off = max(time, moves[m].depart - moves[m].lead)
            _stand(totals, vehicle, activity, places[vehicle], sets_off - time)
            time = max(sets_off, min(moves[m].arrive, until))
            totals.time_use[vehicle, _LOADED if activity == _CARRYING else _EMPTY] += (
                time - sets_off
            )
            if moves[m].arrive > until:
                break
            places[vehicle] = arcs[moves[m].arc].head
            m += 1
        _stand(totals, vehicle, activity, places[vehicle], until - time)
    return entered
