"""Surprises: a stop that takes another time than was booked, and a vehicle that halts.

Invariant: a delay keeps the order in which vehicles hold each resource and only moves times later.
The old times satisfy that order, so it has no cycle that takes time, and the spreading ends.
"""

from sim.compiled import inline, kernel, routine
from sim.traffic.bookings import first_entry, list_holds, set_booked
from sim.traffic.drafts import write_stop
from sim.traffic.plans import has_room, last_begun, publish
from sim.traffic.tables import NONE, PAUSE, Traffic


@inline
def _settle_shifts(t: Traffic, vehicle: int, now: int) -> None:
    """Make one plan's shifts agree with its own order, its runs and the closures."""
    steps, own = t.steps[vehicle], t.vehicles[vehicle]
    changed = True
    while changed:
        changed = False
        for i in range(own.logged + 1, own.count):
            step, before = steps[i], steps[i - 1]
            if step.depart < now:
                continue
            depart = max(step.depart + step.shift, before.arrive + before.shift + step.lead)
            if step.arc != NONE and t.settings[0].has_closures:
                depart = first_entry(t, t.arcs[step.arc].head, depart, step.duration)
            step.shift = depart - step.depart
        # A run that has not begun moves as a whole, since a rolling vehicle cannot wait.
        for i in range(own.count - 1, own.logged + 1, -1):
            before = steps[i - 1]
            if before.speed > 0 and before.depart >= now and before.shift < steps[i].shift:
                before.shift = steps[i].shift
                changed = True


@inline
def _push_followers(t: Traffic, vehicle: int, touched: int) -> int:
    """Delay whoever holds a resource after this vehicle. Returns the new number of vehicles hit."""
    for h in range(list_holds(t, t.steps[vehicle], t.vehicles[vehicle].count) - 1):
        hold = t.holds[h]
        end = hold.end + t.steps[vehicle, hold.last_step].shift
        if end == hold.end:
            continue
        row = t.resources[hold.resource]
        for i in range(row.first, row.first + row.count):
            booking = t.bookings[i]
            if booking.start >= end:
                break
            if booking.vehicle == vehicle or booking.start < hold.end:
                continue
            step, follower = t.steps[booking.vehicle, booking.step], t.vehicles[booking.vehicle]
            if booking.start + step.shift < end:
                step.shift = end - booking.start
                follower.pending = True
                if not follower.touched:
                    follower.touched = True
                    t.delays[0, touched] = booking.vehicle
                    touched += 1
    return touched


@inline
def _apply_shifts(t: Traffic, vehicle: int, now: int) -> int:
    steps, worst = t.steps[vehicle], 0
    set_booked(t, vehicle, now, False)
    for i in range(1, t.vehicles[vehicle].count):
        step = steps[i]
        worst = max(worst, step.shift)
        step.arrive += step.shift
        if step.depart >= now:
            step.depart += step.shift
            if step.depart > steps[i - 1].arrive:
                steps[i - 1].speed = 0.0  # surprised in mid-run, it stops at once
        step.shift = 0
    publish(t, vehicle, now)
    return worst


@routine
def _end_stop_at(t: Traffic, vehicle: int, stop: int, end: int, now: int) -> int:
    """Returns the number of vehicles in `t.delays`, this one first."""
    step = t.steps[vehicle, stop]
    step.arrive = end
    step.duration = end - step.depart
    t.delays[0, 0] = vehicle
    t.vehicles[vehicle].pending = True
    t.vehicles[vehicle].touched = True
    touched, spreading = 1, True
    while spreading:
        spreading = False
        i = 0
        while i < touched:
            other = t.delays[0, i]
            i += 1
            if t.vehicles[other].pending:
                t.vehicles[other].pending = False
                spreading = True
                _settle_shifts(t, other, now)
                touched = _push_followers(t, other, touched)
    for i in range(touched):
        t.vehicles[t.delays[0, i]].touched = False
        t.delays[1, i] = _apply_shifts(t, t.delays[0, i], now)
    return touched


@kernel
def end_visit_at(t: Traffic, vehicle: int, now: int, visit: int, end: int) -> int:
    """Change the end of the visit that is under way."""
    stop = last_begun(t, vehicle, now)
    while t.steps[vehicle, stop].purpose != visit:
        stop -= 1
    return _end_stop_at(t, vehicle, stop, end, now)


@kernel
def halt(t: Traffic, vehicle: int, now: int, duration: int) -> int:
    """Stop a vehicle at its next place. The pause becomes its last begun step."""
    own, steps = t.vehicles[vehicle], t.steps[vehicle]
    last = last_begun(t, vehicle, now)
    if not has_room(t, vehicle, own.count - last):
        return NONE
    set_booked(t, vehicle, now, False)
    for i in range(own.count, last + 1, -1):
        steps[i] = steps[i - 1]
    own.count += 1
    own.begun += 1
    start = max(now, steps[last].arrive)
    steps[last].speed = 0.0
    write_stop(steps[last + 1], steps[last].stance, PAUSE, start, start)
    # Only this vehicle's own bookings could be missing from a short pool, and none is read here.
    set_booked(t, vehicle, now, True)
    return _end_stop_at(t, vehicle, last + 1, start + duration, now)
