"""The arrays that the compiled traffic code works on.

A *place* is a node or a cut point, an *arc* leads from one place to the next, and a *stance* is a
place with a heading. A *resource* is whatever a vehicle holds: its footprint on a place, or an arc.
A *plan* is a vehicle's list of steps. Step 0 is in the past and only says where the rest begins.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows

NONE = -1


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Each pair of `x` and `x_end` is a range of rows in another table.
PLACE = _record(
    out="i4", out_end="i4", into="i4", into_end="i4", stance="i4", stance_end="i4",
    closure="i4", closure_end="i4", is_home="?", has_bypass="?",
)  # fmt: skip
ARC = _record(
    tail="i4",
    head="i4",
    stance="i4",  # on arrival
    ahead="i4",  # the arc that can follow without a stop
    behind="i4",
    leaving="i4",  # the footprint on the tail, facing along the arc
    lane="i4",  # the arc's own resource, if holding its ends is not enough
    length="f8",
    limit="f8",
    heading="f8",  # in quarter turns, at the tail
    delay="i8",
)
STANCE = _record(place="i4", resource="i4", heading="f8")  # NaN: any heading
RESOURCE = _record(rival="i4", rival_end="i4", first="i4", count="i4", room="i4")
BOOKING = _record(start="i8", end="i8", vehicle="i4", step="i4")
HOLD = _record(start="i8", end="i8", resource="i4", first_step="i4", last_step="i4")
CLOSURE = _record(start="i8", end="i8")
HOME = _record(place="i4", owner="i4", to_work="f8")

# What a stop is for. The first two are visits, whose times the model follows.
FIRST_VISIT, SECOND_VISIT, SHELTER, PAUSE, PARK = range(5)
MAX_STOPS = 6

STEP = _record(
    arc="i4",  # NONE for a stop
    stance="i4",  # after the step
    purpose="i4",
    loaded="i4",
    depart="i8",
    arrive="i8",
    duration="i8",  # as planned; a surprise may halt a vehicle between two places
    lead="i8",  # turning and door time just before `depart`
    shift="i8",  # scratch for spreading a delay
    speed="f8",  # on arrival
)
STOP = _record(
    place="i4",
    purpose="i4",
    loaded="i4",  # on the way there
    path="i4",  # a range of Traffic.paths that the way must keep to; NONE: any way
    path_end="i4",
    dwell="i8",
    not_before="i8",
    queue="i8",  # result: the wait that the stop's own bookings impose
)

# A vehicle's duty, as dispatch sees it.
FREE, TOPPING_UP, ON_ORDER, AWAY = range(4)
VEHICLE = _record(
    count="i4",
    begun="i4",  # the last step that can no longer be changed
    logged="i4",  # the last step that is in the log
    home="i4",
    guided="?",  # the plan keeps to paths that a policy chose
    pending="?",
    touched="?",
    free_stance="i4",
    free_at="i8",
    driven="i8",  # time, in logged steps
)
MOVE = _record(vehicle="i4", arc="i4", depart="i8", arrive="i8", lead="i8")

STATE = _record(
    stance="i4", leg="i4", parent="i4", sibling="i4", arc="i4", count="i4", stale="?",
    time="i8", until="i8", depart="i8", to_go="i8", speed="f8",
)  # fmt: skip
CANDIDATE = _record(key="i8", far="i8", depart="i8", parent="i4", arc="i4", count="i4")
HEAP_ENTRY = _record(key="i8", row="i8")
LINK = _record(node="i4", time="f4")
ESTIMATE_SLOT = _record(key="i4", used="?")

SETTINGS = _record(
    tight="?",
    has_closures="?",
    loaded_row="i4",  # the row of Traffic.cruise for a loaded vehicle
    top_empty="f8",
    top_loaded="f8",
    per_acceleration="f8",  # reciprocals, so that 0 means unlimited
    per_deceleration="f8",
    quarter_turn="f8",
    standing_cost="f8",  # energy for each tick
    driving_cost="f8",
)
COUNTERS = _record(
    states="i4",
    candidates="i4",
    heap="i4",
    heap_sorted="i4",
    least_key="i8",
    greed="f8",
    effort="i8",
    # The gap found last: a hold that is asked for from `gap_asked` on can start in first..last.
    gap_resource="i8",
    gap_length="i8",
    gap_asked="i8",
    gap_first="i8",
    gap_last="i8",
    draft="i4",
    pool="i4",
    log="i4",
    pick_ups="i8",
    short="i4",
)

# Bits of COUNTERS.short: the tables that have to grow.
SHORT_OF_SEARCH, SHORT_OF_STEPS, SHORT_OF_BOOKINGS, SHORT_OF_LOG = 1, 2, 4, 8

# How an attempt to plan ends. All but BOOKED leave the old plan as it was.
BOOKED, NO_WAY, QUEUE_TOO_LONG, OVER_BUDGET, TOO_LATE = range(5)


class Traffic(NamedTuple):
    settings: Rows
    counters: Rows
    # The floor
    places: Rows
    arcs: Rows
    arcs_into: NDArray[np.int32]
    cruise: NDArray[np.int64]  # [loaded, arc]: time at full speed
    stances: Rows
    rivals: NDArray[np.int32]  # the resources that each one excludes, itself included
    closures: Rows
    # Estimates
    estimates: NDArray[np.float32]  # [slot, stance]: time to the slot's target on an empty floor
    slots: Rows
    slot_of: NDArray[np.int32]  # [loaded, place]
    first_link: NDArray[np.int32]  # [loaded, node]
    links: Rows
    labels: NDArray[np.int64]  # scratch: a time for each node of the links
    ring: NDArray[np.int32]  # scratch: a queue of those nodes, then a mark for each
    # Plans
    vehicles: Rows
    steps: Rows  # [vehicle, step]
    visit_start: NDArray[np.int64]  # [vehicle, visit]
    duty: NDArray[np.int8]
    homes: Rows
    resources: Rows
    bookings: Rows
    log: Rows
    delays: NDArray[np.int64]  # [0]: delayed vehicles, [1]: what each lost
    # Search
    stops: Rows
    paths: NDArray[np.int32]
    guide: NDArray[np.int32]  # [leg, place]: the arc that a fixed path takes from there
    states: Rows
    newest: NDArray[np.int32]  # for each stance, the head of its chain of states
    candidates: Rows
    heap: Rows  # as long as `candidates`
    run: Rows
    holds: Rows
    draft: Rows
