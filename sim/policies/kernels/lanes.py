"""Paths by the routing neuron's lane costs, and by learnt Q values. None enters a parking place."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.clock import FOREVER
from sim.compiled import Row, Rows, inline, kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]

NONE = -1
WAIT, ONCOMING, BOOKINGS, TURN, AISLE, DOCK_FRONT = range(6)  # as in sim.policies.inputs.ROUTING
LABEL = np.dtype(
    [("search", "i4"), ("arc", "i4"), ("closed", "?"), ("cost", "f8"), ("time", "i8")], align=True
)
ENTRY = np.dtype([("key", "f8"), ("place", "i4")], align=True)
GREATEST_SUM = 50.0  # keeps every cost finite


class Lanes(NamedTuple):
    places: Rows
    arcs: Rows
    stances: Rows
    fixed: Floats  # for each arc, the bias and the weighted inputs that never change
    weights: Floats
    labels: Rows  # scratch, for each place
    heap: Rows  # scratch: room for every arc, from row 1 on
    path: Ints  # the result, at its end


class Trip(NamedTuple):
    vehicle: int
    origin: int
    target: int
    start: int
    dwell: int  # at the target
    search: int  # a number that no earlier search had
    metre_cost: float  # of an empty lane


@inline
def _push(heap: Rows, size: int, key: float, place: int) -> None:
    i = size + 1
    while i > 1 and heap[i // 2].key > key:
        heap[i] = heap[i // 2]
        i //= 2
    heap[i].key = key
    heap[i].place = place


@inline
def _pop(heap: Rows, size: int) -> int:
    place, i = int(heap[1].place), 1
    while 2 * i < size:
        child = 2 * i + int(2 * i + 1 < size and heap[2 * i + 1].key < heap[2 * i].key)
        if heap[child].key >= heap[size].key:
            break
        heap[i] = heap[child]
        i = child
    heap[i] = heap[size]
    return place


@inline
def _look_ahead(
    row: Row, bookings: Rows, vehicle: int, time: int, length: int
) -> tuple[int, int, int]:
    """When a place is next free for `length`, until when, and how many others are still to come."""
    start, until, count = time, FOREVER, 0
    for i in range(row.first, row.first + row.count):
        booking = bookings[i]
        if booking.end <= time or booking.vehicle == vehicle or booking.end >= FOREVER:
            continue
        count += 1
        if booking.start >= start + length:
            until = min(until, booking.start)
        else:
            start = max(start, booking.end)
    return start, until, count


@kernel
def cheapest_path(
    s: Lanes, resources: Rows, bookings: Rows, cruise: NDArray[np.int64], to_go: Floats, trip: Trip
) -> tuple[int, int]:
    """A*, scoring each lane for the moment at which the vehicle would reach it.

    A lane costs its driving time divided by its availability. Returns the number of arcs, and when
    the vehicle would arrive.
    """
    w, root = s.weights, s.labels[trip.origin]
    root.search, root.arc, root.closed, root.cost = trip.search, NONE, False, 0.0
    root.time = trip.start
    _push(s.heap, 0, 0.0, trip.origin)
    size = 1
    while size:
        place = _pop(s.heap, size)
        size -= 1
        here = s.labels[place]
        if place == trip.target:
            break
        if here.closed:
            continue
        here.closed = True
        standing = resources[s.stances[s.places[place].stance].resource]
        must_leave = _look_ahead(standing, bookings, trip.vehicle, here.time, 0)[1]
        for arc in range(s.places[place].out, s.places[place].out_end):
            lane, drive = s.arcs[arc], cruise[arc] + s.arcs[arc].delay
            there = s.labels[lane.head]
            known = there.search == trip.search
            if s.places[lane.head].is_home or (known and there.closed):
                continue
            ahead = resources[s.stances[lane.stance].resource]
            stay = 2 * drive + trip.dwell * (lane.head == trip.target)
            start, _, count = _look_ahead(ahead, bookings, trip.vehicle, here.time, stay)
            total = s.fixed[arc] + w[BOOKINGS] * count + w[ONCOMING] * (start + drive > must_leave)
            if start > here.time:
                total += w[WAIT] * math.log(1 + (start - here.time) / drive)
            if here.arc != NONE and s.arcs[here.arc].heading != lane.heading:
                total += w[TURN]
            cost = here.cost + drive * (1 + math.exp(min(total, GREATEST_SUM)))
            if not known or cost < there.cost:
                there.search, there.arc, there.closed, there.cost = trip.search, arc, False, cost
                there.time = start + drive
                _push(s.heap, size, cost + trip.metre_cost * to_go[lane.head], lane.head)
                size += 1
    count, arc = 0, s.labels[trip.target].arc
    while arc != NONE:
        count += 1
        s.path[len(s.path) - count] = arc
        arc = s.labels[s.arcs[arc].tail].arc
    return count, s.labels[trip.target].time


@kernel
def follow_values(
    places: Rows,
    arcs: Rows,
    q: Floats,
    place: int,
    target: int,
    seen: NDArray[np.bool_],
    path: Ints,
) -> int:
    """Take the best arc each time, straight on among equals. Returns their number.

    Values that have not converged may lead in circles, so no place is entered twice, and the walk
    backs out of a dead end.
    """
    seen[:] = False
    count = 0
    while place != target:
        seen[place], best = True, NONE
        for arc in range(places[place].out, places[place].out_end):
            if seen[arcs[arc].head] or places[arcs[arc].head].is_home:
                continue
            straight = count > 0 and arcs[arc].heading == arcs[path[count - 1]].heading
            if best == NONE or q[arc] > q[best] or (straight and q[arc] == q[best]):
                best = arc
        if best != NONE:
            path[count], place = best, arcs[best].head
            count += 1
        elif count:
            count -= 1
            place = arcs[path[count]].tail
        else:
            break
    return count
