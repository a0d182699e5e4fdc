"""Safe-interval search for a plan through `t.stops`, the last of which is held for ever.

A state is a vehicle at rest: (leg, stance, free interval), with the earliest time found for it.
Only the root may be rolling. A successor is a whole run, checked against the bookings only when
it leaves the heap. Later legs go first, so an earlier leg is reopened only from a dead end.
The search is complete: if the bookings admit a plan, it finds one.
"""

from sim.clock import FOREVER
from sim.compiled import Row, inline, routine
from sim.traffic.bookings import first_entry, first_gap, free_until, frees_tail, list_holds
from sim.traffic.estimates import slot_for
from sim.traffic.frontier import pop, push
from sim.traffic.motion import lead_time, run_estimate, time_run
from sim.traffic.tables import NONE, PARK, SHORT_OF_SEARCH, SHORT_OF_STEPS, Traffic

_LEG = 1 << 56  # outweighs any time
# A fifth of the time still to go is added to a key, which stops the search from reopening the
# start of a long trip over a small delay near its end. It is the parent's time to go, so that
# siblings keep their true order and a trip that meets nobody is still the fastest one.
_GREED = 5


@inline
def stop_start(t: Traffic, vehicle: int, stop: Row, arrival: int) -> int:
    """When a vehicle that could arrive at a stop could really be there, by that place's bookings."""
    place = t.places[stop.place]
    entry = t.cruise[0, t.arcs_into[place.into]]
    if t.settings[0].tight:
        entry //= 2
    start = arrival - entry
    if t.settings[0].has_closures:
        start = first_entry(t, stop.place, start, entry)
    stay = FOREVER if stop.purpose == PARK else max(stop.dwell, stop.not_before - arrival)
    return int(
        first_gap(t, t.stances[place.stance].resource, vehicle, start, stay + 2 * entry) + entry
    )


@inline
def _key(t: Traffic, vehicle: int, parent: Row, arrival: int, to_go: int) -> int:
    start = stop_start(t, vehicle, t.stops[parent.leg], arrival + to_go)
    return int(start + parent.to_go // _GREED + (to_go >> 12) - parent.leg * _LEG)


@inline
def _first_state(t: Traffic, stance: int) -> int:
    """`t.newest` is never cleared, so an entry counts only if it points back at its stance."""
    state = int(t.newest[stance])
    return state if state < t.counters[0].states and t.states[state].stance == stance else NONE


@inline
def _covered_until(t: Traffic, leg: int, stance: int, time: int) -> int:
    """The end of the interval in which a known state already stands at `time`, or `time`."""
    i = _first_state(t, stance)
    while i != NONE:
        known = t.states[i]
        if known.leg == leg and known.time <= time < known.until and known.speed == 0:
            return int(known.until)
        i = known.sibling
    return time


@inline
def _add_state(t: Traffic, parent: int, leg: int, stance: int, time: int, until: int) -> int:
    """A new state, or NONE if a known one is as good."""
    counters = t.counters[0]
    if counters.states == len(t.states):
        counters.short |= SHORT_OF_SEARCH
        return NONE
    i = first = _first_state(t, stance)
    while i != NONE:
        known = t.states[i]
        if known.leg == leg and known.until == until and known.speed == 0:
            if known.time <= time:
                return NONE
            known.stale = True
        i = known.sibling
    state = t.states[counters.states]
    state.parent = parent
    state.sibling = first
    state.leg = leg
    state.stance = stance
    state.time = time
    state.until = until
    state.speed = 0.0
    state.count = 0
    state.stale = False
    t.newest[stance] = counters.states
    counters.states += 1
    return int(counters.states - 1)


@inline
def _offer_runs(t: Traffic, vehicle: int, index: int, slot: int, first: int) -> None:
    """Push the runs of every length that start with one arc."""
    state = t.states[index]
    stop = t.stops[state.leg]
    depart = state.time + (lead_time(t, state.stance, first) if state.speed == 0 else 0)
    braking = state.speed**2 * t.settings[0].per_deceleration / 2 - 1e-6
    head_start = int(state.speed * t.settings[0].per_acceleration * 500_000)
    arc, count, metres, cruise = first, 0, 0.0, 0
    while arc != NONE and count < len(t.run) - 1:
        strays = stop.path != NONE and t.guide[state.leg, t.arcs[arc].tail] != arc
        if strays and metres >= braking:
            break
        count += 1
        metres += t.arcs[arc].length
        cruise += t.cruise[stop.loaded, arc]
        stance = t.arcs[arc].stance
        arc = t.arcs[arc].ahead
        to_go = int(t.estimates[slot, stance])
        if metres < braking or to_go >= _LEG:
            continue
        arrival = depart + max(cruise, run_estimate(t, metres, cruise) - head_start)
        arrival = _covered_until(t, state.leg, stance, arrival)
        if arrival < FOREVER:
            push(t, _key(t, vehicle, state, arrival, to_go), index, first, count, depart)


@inline
def _expand(t: Traffic, vehicle: int, index: int) -> int:
    """Push a state's successors. Returns the state that ends the plan, if that is reached."""
    while index != NONE:
        state = t.states[index]
        stop = t.stops[state.leg]
        place = t.stances[state.stance].place
        at_stop = place == stop.place and state.speed == 0
        if at_stop and stop.purpose == PARK and state.until == FOREVER:
            return index
        slot = slot_for(t, stop.place, stop.loaded)
        state.to_go = int(t.estimates[slot, state.stance])
        for arc in range(t.places[place].out, t.places[place].out_end):
            if state.speed == 0 or arc == t.arcs[state.arc].ahead:
                _offer_runs(t, vehicle, index, slot, arc)
        start = max(state.time, stop.not_before)
        if not at_stop or stop.purpose == PARK or start + stop.dwell >= state.until:
            break
        index = _add_state(t, index, state.leg + 1, state.stance, start + stop.dwell, state.until)
        if index != NONE:
            t.states[index].depart = start
    return NONE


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
            depart = first_gap(t, hold.resource, vehicle, depart + hold.start, length) - hold.start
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
    if parent.stale or not time_run(t, parent.stance, parent.speed, arc, count, stop.loaded):
        return NONE
    stance, duration = t.run[count].stance, t.run[count].arrive
    holds = list_holds(t, t.run, count + 1)
    last = t.holds[holds - 1]
    last.end = duration + 1
    latest = min(parent.until, _LEG) - frees_tail(t, t.run[1])
    if parent.speed > 0:
        latest = min(latest, parent.time)
    depart = candidate.depart
    covered = _covered_until(t, parent.leg, stance, depart + duration)
    if covered > depart + duration:
        depart = covered - last.start
    depart = _earliest_departure(t, vehicle, count, holds, depart, latest)
    if depart > latest:
        return NONE
    to_go = int(t.estimates[slot_for(t, stop.place, stop.loaded), stance])
    key = _key(t, vehicle, parent, depart + duration, to_go)
    if t.counters[0].heap and key > max(candidate.key, t.heap[1].key):
        push(t, key, index, arc, count, depart)
        return NONE
    until = free_until(t, last.resource, vehicle, depart + duration)
    later = until - last.start  # a departure that aims at the next free interval
    if later <= latest:
        push(t, _key(t, vehicle, parent, later + duration, to_go), index, arc, count, later)
    reached = _add_state(t, index, parent.leg, stance, depart + duration, until)
    if reached != NONE:
        t.states[reached].arc = arc
        t.states[reached].count = count
        t.states[reached].depart = depart
    return reached


@routine
def _write_draft(t: Traffic, goal: int) -> bool:
    size, index = 0, goal
    while index:
        size += max(1, t.states[index].count)
        index = t.states[index].parent
    if size > len(t.draft):
        t.counters[0].short |= SHORT_OF_STEPS
        return False
    t.counters[0].draft = size
    index = goal
    while index:
        state = t.states[index]
        index = state.parent
        parent = t.states[index]
        stop = t.stops[parent.leg]
        size -= max(1, state.count)
        if state.count == 0:
            write_stop(t.draft[size], state.stance, stop.purpose, state.depart, state.time)
            t.draft[size].loaded = stop.loaded
            continue
        time_run(t, parent.stance, parent.speed, int(state.arc), int(state.count), stop.loaded)
        for i in range(state.count):
            t.draft[size + i] = t.run[i + 1]
            t.draft[size + i].depart += state.depart
            t.draft[size + i].arrive += state.depart
    return True


@inline
def write_stop(step: Row, stance: int, purpose: int, start: int, end: int) -> None:
    step.arc = NONE
    step.stance = stance
    step.purpose = purpose
    step.loaded = 0
    step.depart = start
    step.arrive = end
    step.duration = end - start
    step.lead = 0
    step.shift = 0
    step.speed = 0.0


@routine
def search(t: Traffic, vehicle: int, root: Row, now: int) -> bool:
    """Find the steps that follow the step `root`, and leave them in `t.draft`."""
    counters = t.counters[0]
    counters.states = 0
    counters.heap = 0
    time = max(now, root.arrive)
    until = free_until(t, t.stances[root.stance].resource, vehicle, time)
    index = _add_state(t, NONE, 0, root.stance, time, until)
    t.states[index].speed = root.speed
    t.states[index].arc = root.arc
    while not counters.short:
        goal = _expand(t, vehicle, index)
        if goal != NONE:
            return _write_draft(t, goal)
        if counters.heap == 0:
            break
        pop(t)
        index = _drive(t, vehicle, t.heap[0])
    return False
