"""The bookings, which follow from the plans.

Invariant: two vehicles never hold rival resources at one time. A hold is written into the list of
each of its resource's rivals, so one list, sorted by start, tells when a resource is free.
Intervals are half-open.
"""

from sim.clock import FOREVER
from sim.compiled import Row, Rows, inline, kernel, routine
from sim.traffic.tables import NONE, SHORT_OF_BOOKINGS, Traffic


@inline
def takes_head(t: Traffic, move: Row) -> int:
    return int(move.arrive - move.duration // 2 if t.settings[0].tight else move.depart)


@inline
def frees_tail(t: Traffic, move: Row) -> int:
    return int(move.arrive - move.duration // 2 if t.settings[0].tight else move.arrive)


@inline
def _set(hold: Row, resource: int, start: int, end: int, step: int) -> None:
    hold.resource = resource
    hold.start = start
    hold.end = end
    hold.first_step = step
    hold.last_step = step


@inline
def list_holds(t: Traffic, steps: Rows, count: int) -> int:
    """Write what a plan holds into `t.holds`: its first place first, its last place last."""
    _set(t.holds[0], t.stances[steps[0].stance].resource, 0, FOREVER, 0)
    last = 0
    for i in range(1, count):
        move = steps[i]
        if move.arc == NONE:
            continue
        arc, standing = t.arcs[move.arc], t.holds[last]
        standing.end = frees_tail(t, move)
        standing.last_step = i
        if arc.leaving != standing.resource:
            last += 1
            _set(t.holds[last], arc.leaving, move.depart - move.lead, standing.end, i)
        if arc.lane != NONE:
            last += 1
            _set(t.holds[last], arc.lane, move.depart, move.arrive, i)
        last += 1
        _set(t.holds[last], t.stances[move.stance].resource, takes_head(t, move), FOREVER, i)
    return last + 1


@inline
def first_gap(t: Traffic, resource: int, vehicle: int, start: int, length: int, brief: int) -> int:
    """The earliest time from `start` at which nobody else holds a resource for `length`.

    Holds that last less than `brief` do not count.
    """
    row = t.resources[resource]
    for i in range(row.first, row.first + row.count):
        booking = t.bookings[i]
        if booking.start >= start + length:
            break
        if (
            booking.end > start
            and booking.vehicle != vehicle
            and booking.end - booking.start >= brief
        ):
            start = booking.end
    return start


@inline
def free_until(t: Traffic, resource: int, vehicle: int, time: int) -> int:
    """The end of the gap that a vehicle stands in at `time`."""
    row = t.resources[resource]
    for i in range(row.first, row.first + row.count):
        booking = t.bookings[i]
        if booking.end > time and booking.vehicle != vehicle:
            return int(booking.start)
    return FOREVER


@inline
def first_entry(t: Traffic, place: int, start: int, length: int) -> int:
    """The earliest time from `start` for a drive into a place that meets no closure."""
    for i in range(t.places[place].closure, t.places[place].closure_end):
        if t.closures[i].start < start + length and t.closures[i].end > start:
            start = t.closures[i].end
    return start


@inline
def _drop(t: Traffic, row: Row, vehicle: int, now: int) -> None:
    """Remove one vehicle's bookings from a list, and all that are over."""
    kept = row.first
    for i in range(row.first, row.first + row.count):
        if t.bookings[i].vehicle != vehicle and t.bookings[i].end > now:
            if kept != i:
                t.bookings[kept] = t.bookings[i]
            kept += 1
    row.count = kept - row.first


@inline
def _make_room(t: Traffic, row: Row, now: int) -> bool:
    _drop(t, row, NONE, now)
    if 2 * row.count < row.room:
        return True
    counters, room = t.counters[0], max(4, 2 * row.room)
    if counters.pool + room > len(t.bookings):
        counters.short |= SHORT_OF_BOOKINGS  # the caller enlarges the pool and books all anew
        return False
    for i in range(row.count):
        t.bookings[counters.pool + i] = t.bookings[row.first + i]
    row.first = counters.pool
    row.room = room
    counters.pool += room
    return True


@inline
def _insert(t: Traffic, row: Row, hold: Row, vehicle: int) -> None:
    i = row.first + row.count
    while i > row.first and t.bookings[i - 1].start > hold.start:
        t.bookings[i] = t.bookings[i - 1]
        i -= 1
    booking = t.bookings[i]
    booking.start = hold.start
    booking.end = hold.end
    booking.vehicle = vehicle
    booking.step = hold.first_step
    row.count += 1


@routine
def set_booked(t: Traffic, vehicle: int, now: int, booked: bool) -> None:
    """Enter a vehicle's plan into the lists, or take it out."""
    for h in range(list_holds(t, t.steps[vehicle], t.vehicles[vehicle].count)):
        hold = t.holds[h]
        if hold.end <= now:
            continue
        for r in range(t.resources[hold.resource].rival, t.resources[hold.resource].rival_end):
            row = t.resources[t.rivals[r]]
            if not booked:
                _drop(t, row, vehicle, now)
            elif row.count < row.room or _make_room(t, row, now):
                _insert(t, row, hold, vehicle)


@inline
def lend_home(t: Traffic, vehicle: int) -> None:
    """Take out a vehicle's endless last booking. Its plan must then be replaced or booked anew."""
    place = t.places[t.homes[t.vehicles[vehicle].home].place]
    row = t.resources[t.stances[place.stance].resource]
    if row.count:
        row.count -= 1  # nothing can start after it


@kernel
def book_all(t: Traffic, now: int) -> None:
    t.counters[0].pool = 0
    for resource in range(len(t.resources)):
        t.resources[resource].count = 0
        t.resources[resource].room = 0
    for vehicle in range(len(t.vehicles)):
        set_booked(t, vehicle, now, True)
