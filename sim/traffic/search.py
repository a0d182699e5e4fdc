"""Safe-interval search for a plan through `t.stops`, the last of which is held for ever.

A state is a vehicle at rest: (leg, stance, free interval), with the earliest time found for it.
Only the root may be rolling. A successor is a whole run. A state's best run is tried at once, and
one entry in the heap stands for all the others until their turn comes. Later legs go first, so an
earlier leg is reopened only from a dead end.
Unless it is optional, the search is complete: if the bookings admit a plan, it finds one.
"""

from sim.clock import FOREVER, SECOND
from sim.compiled import Row, inline, routine
from sim.traffic.arrivals import forget_gap, stop_start
from sim.traffic.bookings import first_entry, first_gap, free_until, frees_tail, list_holds
from sim.traffic.drafts import write_draft
from sim.traffic.estimates import slot_for, time_from
from sim.traffic.frontier import AT_ONCE, clear, pop, push, raise_greed
from sim.traffic.motion import lead_time, ramps_of, run_estimate, time_run, top_speed
from sim.traffic.states import add_state, covered_until
from sim.traffic.tables import NONE, PARK, Traffic

_LEG = 1 << 56  # outweighs any time
_ROUNDING = 2  # ticks that an arc may take beyond its exact time
_NEARER = 12  # among equals the state nearest the stop goes first: 2**-12 of its time to go counts
# A share of the time still to go is added to a key, which stops the search from reopening the
# start of a long trip over a small delay near its end. It is the parent's time to go unless the
# run leads away, so siblings keep their true order and a trip that meets nobody is the fastest.
_GREED, _HOMEWARD_GREED, _QUEUE_GREED, _MOST_GREED = 0.06, 0.25, 3.0, 100.0
_TIME_TO_SPARE = 4 * SECOND  # with such a queue at the stop, the way there hardly matters
# In a jam, every detour within the length of the wait would be tried. So the share grows whenever
# this many runs have been looked at without getting nearer the stop.
_PATIENCE = 60
_OPTIONAL_PATIENCE = 3 * _PATIENCE


@inline
def _key(t: Traffic, parent: Row, start: int, to_go: int) -> int:
    """`start` is the soonest that the parent's stop could begin by this way."""
    greed = int(max(parent.to_go, to_go) * t.counters[0].greed)
    return int(start + greed + (to_go >> _NEARER) - parent.leg * _LEG)


@inline
def _defer(
    t: Traffic, index: int, start: int, to_go: int, arc: int, count: int, depart: int
) -> None:
    parent = t.states[index]
    t.counters[0].effort += 1
    push(t, _key(t, parent, start, to_go), max(parent.to_go, to_go), index, arc, count, depart)


@inline
def _list_runs(
    t: Traffic, vehicle: int, index: int, pushes: bool
) -> tuple[int, int, int, int, int]:
    """Go through a state's runs, and push them all or else find the best.

    Returns the best one's first arc, length and departure, when it could reach the stop, and the
    same for the second best.
    """
    state = t.states[index]
    stop, place = t.stops[state.leg], t.places[t.stances[state.stance].place]
    slot, loaded, guided = slot_for(t, stop.place, stop.loaded), stop.loaded, stop.path != NONE
    state.to_go = int(t.estimates[slot, state.stance])
    braking = state.speed**2 * t.settings[0].per_deceleration / 2 - 1e-6
    head_start = int(state.speed * t.settings[0].per_acceleration * 500_000)
    slowest_ramps = int(top_speed(t, loaded) * ramps_of(t) * SECOND)
    best_arc, best_count, best_depart, best, second = NONE, 0, 0, FOREVER, FOREVER
    for first in range(place.out, place.out_end):
        if state.speed > 0 and first != t.arcs[state.arc].ahead:
            continue
        depart = state.time + (lead_time(t, state.stance, first) if state.speed == 0 else 0)
        arc, count, metres, cruise = first, 0, 0.0, 0
        passing = depart  # the soonest that the last place is free, even with waits on the way
        limit, latest = 0.0, min(state.until, _LEG)  # the latest that the run could get there
        while arc != NONE and count < len(t.run) - 1:
            if guided and metres >= braking and t.guide[state.leg, t.arcs[arc].tail] != arc:
                break
            count += 1
            metres += t.arcs[arc].length
            cruise += t.cruise[loaded, arc]
            stance = t.arcs[arc].stance
            if pushes:
                passing += t.cruise[loaded, arc]
                passing = first_gap(t, t.stances[stance].resource, vehicle, passing, 1, 0)
                latest += t.cruise[loaded, arc] + _ROUNDING
                if t.arcs[arc].limit != limit:
                    limit, latest = t.arcs[arc].limit, latest + slowest_ramps
                if passing > latest:
                    break  # it would have to set off after its own place is due to another
            arc = t.arcs[arc].ahead
            to_go = int(t.estimates[slot, stance])
            if metres < braking or to_go >= _LEG:
                continue
            arrival = depart + max(cruise, run_estimate(t, metres, cruise) - head_start)
            if pushes:
                arrival = covered_until(t, state.leg, stance, max(arrival, passing))
                if arrival < FOREVER:
                    start = stop_start(t, vehicle, stop, arrival + to_go)
                    _defer(t, index, start, to_go, first, count, depart)
                continue
            reach = arrival + to_go + (to_go >> _NEARER)
            second = min(second, max(best, reach))
            if reach < best:
                best_arc, best_count, best_depart, best = first, count, depart, reach
    return best_arc, best_count, best_depart, best, second


@inline
def _expand(t: Traffic, vehicle: int, index: int) -> bool:
    """Put a state's best run into the row AT_ONCE, if it has one, and defer the others."""
    state, candidate = t.states[index], t.candidates[AT_ONCE]
    arc, count, depart, best, second = _list_runs(t, vehicle, index, False)
    if arc == NONE:
        return False
    start = stop_start(t, vehicle, t.stops[state.leg], best - (state.to_go >> _NEARER))
    if second < FOREVER:
        _defer(t, index, max(start, second), state.to_go, NONE, 0, 0)
    candidate.key = _key(t, state, start, state.to_go)
    candidate.parent = index
    candidate.arc = arc
    candidate.count = count
    candidate.depart = depart
    return True


@inline
def _make_stop(t: Traffic, index: int) -> int:
    """The state after the leg's stop, if it can be made here."""
    state = t.states[index]
    stop = t.stops[state.leg]
    start = max(state.time, stop.not_before)
    if start + stop.dwell >= state.until:
        return NONE
    after = add_state(t, index, state.leg + 1, state.stance, start + stop.dwell, state.until)
    if after != NONE:
        t.states[after].depart = start
    return after


@inline
def _earliest_departure(
    t: Traffic, vehicle: int, count: int, holds: int, depart: int, latest: int
) -> int:
    """When all that `t.run` holds is free; later than `latest` if that is never in time."""
    while depart <= latest:
        tried = depart
        for h in range(1, holds):
            hold = t.holds[h]
            length = hold.end - hold.start
            depart = (
                first_gap(t, hold.resource, vehicle, depart + hold.start, length, 0) - hold.start
            )
            if depart > latest:
                break
        if t.settings[0].has_closures:
            for i in range(1, count + 1):
                move = t.run[i]
                head = t.arcs[move.arc].head
                depart = first_entry(t, head, depart + move.depart, move.duration) - move.depart
        if depart == tried:
            break
    return depart


@inline
def _drive(t: Traffic, vehicle: int, candidate: Row) -> int:
    """Check a run against the bookings. Returns the state that it leads to, if that is due now."""
    index, arc, count = int(candidate.parent), int(candidate.arc), int(candidate.count)
    parent = t.states[index]
    stop = t.stops[parent.leg]
    if not time_run(t, parent.stance, parent.speed, arc, count, stop.loaded):
        return NONE
    stance, duration = t.run[count].stance, t.run[count].arrive
    holds = list_holds(t, t.run, count + 1)
    last = t.holds[holds - 1]
    last.end = duration + 1
    latest = min(parent.until, _LEG) - frees_tail(t, t.run[1])
    if parent.speed > 0:
        latest = min(latest, parent.time)
    depart = candidate.depart
    covered = covered_until(t, parent.leg, stance, depart + duration)
    if covered > depart + duration:
        depart = covered - last.start
    depart = _earliest_departure(t, vehicle, count, holds, depart, latest)
    if depart > latest:
        return NONE
    to_go = int(t.estimates[slot_for(t, stop.place, stop.loaded), stance])
    key = candidate.key
    if depart > candidate.depart:
        key = _key(t, parent, stop_start(t, vehicle, stop, depart + duration + to_go), to_go)
    if key > t.counters[0].least_key:
        push(t, key, max(parent.to_go, to_go), index, arc, count, depart)
        return NONE
    until = free_until(t, last.resource, vehicle, depart + duration)
    later = until - last.start  # a departure that aims at the next free interval
    if later <= latest:
        start = stop_start(t, vehicle, stop, later + duration + to_go)
        _defer(t, index, start, to_go, arc, count, later)
    reached = add_state(t, index, parent.leg, stance, depart + duration, until)
    if reached != NONE:
        t.states[reached].arc = arc
        t.states[reached].count = count
        t.states[reached].depart = depart
    return reached


@inline
def _first_greed(t: Traffic, vehicle: int, state: Row) -> float:
    stop = t.stops[state.leg]
    arrival = state.time + time_from(t, state.stance, stop.place, stop.loaded)
    if stop_start(t, vehicle, stop, arrival) > arrival + _TIME_TO_SPARE:
        return _QUEUE_GREED
    return _HOMEWARD_GREED if stop.purpose == PARK else _GREED


@routine
def search(t: Traffic, vehicle: int, root: Row, now: int, optional: bool) -> bool:
    """Find the steps that follow the step `root`, and leave them in `t.draft`.

    An `optional` search, which only tries to better a plan, gives up in a jam.
    """
    counters = t.counters[0]
    counters.states = 0
    clear(t)
    forget_gap(t)
    time = max(now, root.arrive)
    until = free_until(t, t.stances[root.stance].resource, vehicle, time)
    index = add_state(t, NONE, 0, root.stance, time, until)
    t.states[index].speed = root.speed
    t.states[index].arc = root.arc
    leg, nearest, patience = NONE, FOREVER, _PATIENCE
    while not counters.short:
        if index == NONE:
            if counters.heap == 0:
                break
            if counters.effort > patience and optional and patience > _OPTIONAL_PATIENCE:
                break
            if counters.effort > patience and counters.greed < _MOST_GREED:
                raise_greed(t, 4 * counters.greed)
                counters.effort, patience = 0, patience + patience // 2
            candidate = t.candidates[pop(t)]
            if t.states[candidate.parent].stale:
                continue
            if candidate.arc == NONE:
                _list_runs(t, vehicle, candidate.parent, True)
                continue
        else:
            candidate = t.candidates[AT_ONCE]
            state = t.states[index]
            stop = t.stops[state.leg]
            if state.leg > leg:
                leg, nearest, patience = state.leg, FOREVER, _PATIENCE
                counters.greed = _first_greed(t, vehicle, state)
            if t.stances[state.stance].place == stop.place and state.speed == 0:
                if stop.purpose == PARK and state.until == FOREVER:
                    return write_draft(t, index)
                state.to_go = 0
                _defer(t, index, state.time, 0, NONE, 0, 0)  # to leave and come back
                index = NONE if stop.purpose == PARK else _make_stop(t, index)
                continue
            if not _expand(t, vehicle, index):
                index = NONE
                continue
            if state.leg == leg and state.to_go < nearest:
                nearest, counters.effort = state.to_go, 0
        index = _drive(t, vehicle, candidate)
    return False
