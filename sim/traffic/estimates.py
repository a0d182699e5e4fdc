"""Times to a target on an empty floor, turns and ramps included: a cached row for each target.

A row comes from a search backwards over *links*. Their nodes are the stances, at rest, and then
the arcs, passed at full speed. A run too short for full speed is one link, a longer one a chain.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.clock import FOREVER, SECOND
from sim.compiled import Rows, inline, kernel, routine
from sim.traffic.motion import lead_time, ramps_of, run_estimate, top_speed
from sim.traffic.tables import ESTIMATE_SLOT, LINK, NONE, Traffic

_CACHE_BYTES = 800_000_000  # only the rows that get used take memory
_LEAST_SLOTS = 64
_HAND = 2  # the row of `slot_of` that keeps the slot filled last, since the cache outlives a run


@dataclass
class EstimateCache:
    estimates: NDArray[np.float32]
    slots: Rows
    slot_of: NDArray[np.int32]
    first_link: NDArray[np.int32]
    links: Rows  # empty until the first run on the floor lists them


def empty_cache(places: int, stances: int, arcs: int) -> EstimateCache:
    count = max(_LEAST_SLOTS, min(2 * places, _CACHE_BYTES // (4 * stances)))
    slots = np.zeros(count, ESTIMATE_SLOT)
    slots["key"] = NONE
    return EstimateCache(
        np.empty((count, stances), np.float32),
        slots,
        np.full((3, places), NONE, np.int32),
        np.zeros((2, stances + arcs + 1), np.int32),
        np.zeros(0, LINK),
    )


@inline
def _link(t: Traffic, count: int, node: int, time: int) -> int:
    if count < len(t.links):
        t.links[count].node = node
        t.links[count].time = time
    return count + 1


@inline
def _link_starts(t: Traffic, count: int, arc: int, time: int) -> int:
    """Link every stance from which a run can set off along an arc."""
    tail = t.places[t.arcs[arc].tail]
    for stance in range(tail.stance, tail.stance_end):
        count = _link(t, count, stance, time + lead_time(t, stance, arc))
    return count


@kernel
def list_links(t: Traffic) -> int:
    """Fill `t.links` as far as it has room. Returns how many links there are."""
    count, stances, ramps = 0, len(t.stances), ramps_of(t)
    for loaded in range(t.settings[0].loaded_row + 1):
        top = top_speed(t, loaded)
        for end in range(stances):
            t.first_link[loaded, end] = count
            place = t.places[t.stances[end].place]
            for i in range(place.into, place.into_end):
                arc = t.arcs_into[i] if t.arcs[t.arcs_into[i]].stance == end else NONE
                metres, cruise = 0.0, 0
                while arc != NONE:
                    metres += t.arcs[arc].length
                    cruise += t.cruise[loaded, arc]
                    if ramps > 0 and metres >= top**2 * ramps:
                        count = _link(t, count, stances + arc, cruise)
                        break
                    count = _link_starts(t, count, arc, run_estimate(t, metres, cruise))
                    arc = t.arcs[arc].behind
        for arc in range(len(t.arcs)):
            t.first_link[loaded, stances + arc] = count
            if ramps > 0:
                behind, speed = t.arcs[arc].behind, min(top, t.arcs[arc].limit)
                count = _link_starts(t, count, arc, int(speed * ramps * SECOND))
                if behind != NONE:
                    count = _link(t, count, stances + behind, t.cruise[loaded, behind])
        t.first_link[loaded, stances + len(t.arcs)] = count
    return count


@routine
def _fill(t: Traffic, slot: int, target: int, loaded: int) -> None:
    """A label-correcting search, which on an even grid is breadth-first."""
    size = len(t.stances) + (len(t.arcs) if ramps_of(t) > 0 else 0)
    times, queue, queued = t.labels[:size], t.ring[: size + 1], t.ring[size + 1 :]
    first_link, links = t.first_link[loaded], t.links
    times[:] = FOREVER
    front = back = 0
    for stance in range(t.places[target].stance, t.places[target].stance_end):
        times[stance] = 0
        queue[back] = stance
        back += 1
    while front != back:
        node = queue[front]
        front = front + 1 if front < size else 0
        queued[node] = 0
        for i in range(first_link[node], first_link[node + 1]):
            before, time = links[i].node, times[node] + int(links[i].time)
            if time < times[before]:
                times[before] = time
                if not queued[before]:
                    queued[before] = 1
                    queue[back] = before
                    back = back + 1 if back < size else 0
    for stance in range(len(t.stances)):
        t.estimates[slot, stance] = times[stance]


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
