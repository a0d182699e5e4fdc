"""Times to a target on an empty floor, turns and ramps included: a cached row for each target."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import FOREVER
from sim.compiled import Rows, inline, kernel, routine
from sim.traffic.motion import lead_time, ramps_of, run_estimate, top_speed
from sim.traffic.tables import ESTIMATE_SLOT, NONE, Traffic

_CACHE_BYTES = 800_000_000  # only the rows that get used take memory
_LEAST_SLOTS = 64
_HAND = 2  # the row of `slot_of` that keeps the slot filled last, since the cache outlives a run


class EstimateCache(NamedTuple):
    estimates: NDArray[np.float32]
    slots: Rows
    slot_of: NDArray[np.int32]


def empty_cache(places: int, stances: int) -> EstimateCache:
    count = max(_LEAST_SLOTS, min(2 * places, _CACHE_BYTES // (4 * stances)))
    slots = np.zeros(count, ESTIMATE_SLOT)
    slots["key"] = NONE
    slot_of = np.full((3, places), NONE, np.int32)
    return EstimateCache(np.empty((count, stances), np.float32), slots, slot_of)


@routine
def _fill(t: Traffic, slot: int, target: int, loaded: int) -> None:
    """Label-correcting search backwards over runs; on an even grid it is breadth-first."""
    size = len(t.stances)
    at_rest, passing = t.labels[:size], t.labels[size:]
    queue, queued = t.ring[:size], t.ring[size:]
    ramp_metres = top_speed(t, loaded) ** 2 * ramps_of(t)
    at_rest[:] = FOREVER
    if ramp_metres > 0:
        passing[:] = FOREVER
    front = back = waiting = 0
    for stance in range(t.places[target].stance, t.places[target].stance_end):
        at_rest[stance] = 0
        queue[back] = stance
        back = back + 1 if back + 1 < size else 0
        waiting += 1
    while waiting:
        end = queue[front]
        front = front + 1 if front + 1 < size else 0
        waiting -= 1
        queued[end] = 0
        place = t.places[t.stances[end].place]
        for i in range(place.into, place.into_end):
            arc = t.arcs_into[i] if t.arcs[t.arcs_into[i]].stance == end else NONE
            metres, cruise = 0.0, 0
            while arc != NONE:
                metres += t.arcs[arc].length
                cruise += t.cruise[loaded, arc]
                if ramp_metres > 0:
                    # Past the ramps, time is linear: a run that loses here loses further back too.
                    if at_rest[end] + cruise < passing[arc]:
                        passing[arc] = at_rest[end] + cruise
                    elif metres > ramp_metres:
                        break
                onward = at_rest[end] + run_estimate(t, metres, cruise)
                tail = t.places[t.arcs[arc].tail]
                for start in range(tail.stance, tail.stance_end):
                    if onward >= at_rest[start]:
                        continue
                    total = onward + lead_time(t, start, arc)
                    if total < at_rest[start]:
                        at_rest[start] = total
                        if not queued[start]:
                            queued[start] = 1
                            queue[back] = start
                            back = back + 1 if back + 1 < size else 0
                            waiting += 1
                arc = t.arcs[arc].behind
    for stance in range(size):
        t.estimates[slot, stance] = at_rest[stance]


@routine
def _load(t: Traffic, target: int, row: int) -> int:
    """Fill a slot that has not been used since the hand last passed it."""
    places = len(t.places)
    slot = (int(t.slot_of[_HAND, 0]) + 1) % len(t.slots)
    while t.slots[slot].used:
        t.slots[slot].used = False
        slot = (slot + 1) % len(t.slots)
    t.slot_of[_HAND, 0] = slot
    evicted = t.slots[slot].key
    if evicted != NONE:
        t.slot_of[evicted // places, evicted % places] = NONE
    t.slots[slot].key = row * places + target
    t.slot_of[row, target] = slot
    _fill(t, slot, target, row)
    return slot


@inline
def slot_for(t: Traffic, target: int, loaded: int) -> int:
    """The row of `t.estimates` for a target, good until the next call."""
    row = t.settings[0].loaded_row * loaded
    slot = int(t.slot_of[row, target])
    if slot == NONE:
        slot = _load(t, target, row)
    t.slots[slot].used = True
    return slot


@inline
def time_from(t: Traffic, stance: int, target: int, loaded: int) -> int:
    return int(t.estimates[slot_for(t, target, loaded), stance])


@kernel
def time_between(t: Traffic, origin: int, target: int, loaded: int) -> int:
    """As `time_from`, for a vehicle that faces the best way."""
    slot, best = slot_for(t, target, loaded), FOREVER
    for stance in range(t.places[origin].stance, t.places[origin].stance_end):
        best = min(best, int(t.estimates[slot, stance]))
    return best
