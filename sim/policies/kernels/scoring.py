"""Scoring every storage location for one load, and picking among the scores.

The inputs are summed as they are worked out, and never held as a matrix. A weighted sum is linear,
so a weight of 1 on a single input yields that input's values.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, inline, kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]

NONE = -1
# In the order of sim.policies.inputs.STORAGE.
(
    TRAVEL_IN, TRAVEL_OUT, DISPLACES, FILL, INCOMING, RECENT_FLOW, BLOCKED, BLOCKING,
    LANE_DEPTH, OPENS_LANE, OVERSIZE, BURIES, BURIES_SOONER, SHIFTS,
) = range(14)  # fmt: skip
# The rows of Scene.profile and of Scene.skus.
OUT, PRICE, DEPTH, PER_SLOT, SLOTS = range(5)
STAY, HELD = range(2)


class Scene(NamedTuple):
    """What the inputs are made from. Lengths and times are in typical trips."""

    loads: Ints
    incoming: Ints
    front_sku: Ints
    covered: Ints
    shift: float  # the time to move one load aside
    profile: Floats  # a column for each location; only a lane has a depth
    skus: Floats  # a column for each SKU
    aisle: Ints  # of each location
    flow: Floats  # for each aisle


class Aisles(NamedTuple):
    location_at: Ints  # one of those that each place serves, or NONE
    first: Ints  # each aisle's range of `members`
    members: Ints


@kernel
def add_standing(
    s: Scene, w: Floats, sku: int, metres: Floats, per_metre: float, per_flow: float, sums: Floats
) -> None:
    """Write the weighted sum of all inputs but those that come from the vehicles' plans."""
    stay, held = s.skus[STAY, sku], s.skus[HELD, sku]
    out, price, per_slot = s.profile[OUT], s.profile[PRICE], s.profile[PER_SLOT]
    w_in, w_out, w_price = w[TRAVEL_IN] * per_metre, w[TRAVEL_OUT], w[DISPLACES] * stay
    w_fill, w_incoming, w_flow = w[FILL], w[INCOMING], w[RECENT_FLOW] * per_flow
    for i in range(len(sums)):
        total = w_in * metres[i] + w_out * out[i] + w_price * price[i]
        total += w_fill * (s.loads[i] + s.incoming[i]) * per_slot[i] + w_incoming * s.incoming[i]
        sums[i] = total + w_flow * s.flow[np.uint32(s.aisle[i])]
    for i in range(len(sums)):
        if s.profile[DEPTH, i] == 0:
            continue
        front, slots = s.front_sku[i], s.profile[SLOTS, i]
        sums[i] += w[LANE_DEPTH] * s.profile[DEPTH, i]
        if front == NONE:
            sums[i] += w[OPENS_LANE] + w[OVERSIZE] * slots / (slots + held)
        elif front == sku:
            sums[i] += w[SHIFTS] * s.shift * s.covered[i] / 2
        else:
            # Buried loads are dug out only once their SKU's other stock has gone.
            loads = s.loads[i] + s.incoming[i]
            elsewhere = max(0.0, 1 - (loads - s.covered[i]) / s.skus[HELD, front])
            sooner = stay / (stay + s.skus[STAY, front] * elsewhere)
            sums[i] += w[BURIES] + sooner * (w[BURIES_SOONER] + w[SHIFTS] * s.shift * loads)


@inline
def _find_visit(steps: Rows, count: int, visit: int, start: int) -> int:
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if steps[middle].depart < start:
            low = middle + 1
        else:
            high = middle
    while low < count and steps[low].depart == start:
        if steps[low].arc == NONE and steps[low].purpose == visit:
            return low
        low += 1
    return NONE


@kernel
def add_traffic(
    vehicles: Rows,
    steps: Rows,
    visit_start: NDArray[np.int64],
    stances: Rows,
    aisles: Aisles,
    aisle: Ints,
    w: Floats,
    metres: Floats,
    leaves: float,
    timing: tuple[float, float, float],
    sums: Floats,
) -> None:
    """Add the time by which a visit would overlap those that are booked in the same aisle.

    The load `leaves` its pick-up at that tick. `timing` is the ticks of a metre, of a visit and of
    a typical trip.
    """
    metre, dwell, trip = timing
    for vehicle in range(len(vehicles)):
        if vehicles[vehicle].free_at <= leaves:
            continue
        for visit in range(2):
            start = visit_start[vehicle, visit]
            found = _find_visit(steps[vehicle], vehicles[vehicle].count, visit, start)
            if found == NONE:
                continue
            step = steps[vehicle, found]
            there = aisles.location_at[stances[step.stance].place]
            if there == NONE:
                continue
            for i in aisles.members[aisles.first[aisle[there]] : aisles.first[aisle[there] + 1]]:
                meets = leaves + min(metres[i], metres[there]) * metre
                ends = step.arrive
                if metres[i] != metres[there]:  # at the same place it queues, however long
                    ends = min(ends, leaves + metres[i] * metre + dwell)
                weight = w[BLOCKED] if metres[i] >= metres[there] else w[BLOCKING]
                sums[i] += weight * max(0.0, ends - max(start, meets)) / trip


@kernel
def least(room: Flags, sums: Floats, floor: float, metres: Floats) -> int:
    """The location with the least sum, the closest among equals. All up to `floor` are equal."""
    best, best_sum, best_metres = NONE, np.inf, np.inf
    for i in range(len(room)):
        total = max(sums[i], floor) if room[i] else np.inf
        if total <= best_sum and room[i] and (total < best_sum or metres[i] < best_metres):
            best, best_sum, best_metres = i, total, metres[i]
    return best


@kernel
def tidiest(
    room: Flags, is_lane: Flags, front_sku: Ints, sku: int, extra: Floats, metres: Floats
) -> int:
    """The least metres plus `extra`: in a rack or the SKU's lane, else an empty lane, else any."""
    best, best_tier, best_cost = NONE, 3, np.inf
    for i in range(len(room)):
        if not room[i]:
            continue
        tier = 0 if not is_lane[i] or front_sku[i] == sku else 1 if front_sku[i] == NONE else 2
        cost = metres[i] + extra[i]
        if tier < best_tier or (tier == best_tier and cost < best_cost):
            best, best_tier, best_cost = i, tier, cost
    return best
