"""Making and bettering plans. Every change is atomic: one that fails leaves the old plan booked."""

from sim.clock import FOREVER, SECOND
from sim.compiled import Row, inline, kernel, routine
from sim.traffic.arrivals import queue_at
from sim.traffic.bookings import lend_home, set_booked
from sim.traffic.estimates import time_from
from sim.traffic.homes import best_home, best_shelter, move_in, note_pick_up
from sim.traffic.plans import adopt_draft, has_room, is_visit, last_begun, publish, time_driven
from sim.traffic.search import search
from sim.traffic.tables import (
    BOOKED,
    NO_WAY,
    NONE,
    OVER_BUDGET,
    PARK,
    QUEUE_TOO_LONG,
    SHELTER,
    TOO_LATE,
    Traffic,
)

_WORTH_A_SHELTER = 10 * SECOND  # a shorter wait in the aisle disturbs less than the detour
_ANY_TERMS = FOREVER, float(FOREVER), True
_HOLD_UP_FACTOR = 10  # a job may lose this many times the longest queue on its way
_PASSING = 6 * SECOND  # a vehicle that holds a place for less is no part of its queue
_SHELTER_LOSS = 2 * SECOND  # what a job may lose by waiting out of the way


@inline
def _set_stop(stop: Row, place: int, purpose: int, loaded: int, dwell: int) -> None:
    stop.place = place
    stop.purpose = purpose
    stop.loaded = loaded
    stop.dwell = dwell
    stop.not_before = 0
    stop.path = NONE
    stop.path_end = NONE


@inline
def _set_guides(t: Traffic, count: int, on: bool) -> None:
    for leg in range(count):
        for i in range(t.stops[leg].path, t.stops[leg].path_end):
            t.guide[leg, t.arcs[t.paths[i]].tail] = t.paths[i] if on else NONE


@inline
def _draft_cost(t: Traffic, vehicle: int, root: Row, now: int) -> tuple[int, float]:
    """When the draft's last visit (or else the draft) ends, and the energy used by then."""
    end = max(now, root.arrive)
    driving = time_driven(t, vehicle, end) - time_driven(t, vehicle, now)
    last = t.counters[0].draft - 1
    for i in range(t.counters[0].draft):
        if is_visit(t.draft[i]):
            last = i
    for i in range(last + 1):
        end = t.draft[i].arrive
        if t.draft[i].arc != NONE:
            driving += t.draft[i].lead + t.draft[i].duration
    settings = t.settings[0]
    return end, driving * settings.driving_cost + (end - now - driving) * settings.standing_cost


@routine
def _attempt(
    t: Traffic, vehicle: int, now: int, count: int, home: int, terms: tuple[int, float, bool]
) -> int:
    """Plan through the first `count` of `t.stops` and on to a home.

    The terms are the latest end, the energy budget, and whether the search may give up.
    """
    latest, budget, optional = terms
    root = t.steps[vehicle, last_begun(t, vehicle, now)]
    _set_stop(t.stops[count], t.homes[home].place, PARK, 0, 0)
    _set_guides(t, count, True)
    found = search(t, vehicle, root, now, optional)
    _set_guides(t, count, False)
    if not found:
        return NO_WAY
    end, energy = _draft_cost(t, vehicle, root, now)
    if end > latest:
        return TOO_LATE
    if energy > budget:
        return OVER_BUDGET
    if not adopt_draft(t, vehicle, now):
        return NO_WAY
    move_in(t, vehicle, home)
    return BOOKED


@routine
def _recall_visits(t: Traffic, vehicle: int, now: int) -> tuple[int, int]:
    """Write the visits still to come into `t.stops`. Returns their number, and when they end."""
    own = t.vehicles[vehicle]
    count = arcs = path = 0
    end = t.steps[vehicle, own.count - 1].arrive
    for i in range(last_begun(t, vehicle, now) + 1, own.count):
        step = t.steps[vehicle, i]
        if step.arc != NONE and own.guided:
            t.paths[arcs] = step.arc
            arcs += 1
        elif is_visit(step):
            stop = t.stops[count]
            _set_stop(stop, t.stances[step.stance].place, step.purpose, step.loaded, step.duration)
            if own.guided:
                stop.path = path
                stop.path_end = path = arcs
            count, end = count + 1, step.arrive
    return count, end


@routine
def _seek_shelter(t: Traffic, vehicle: int, now: int, budget: float) -> None:
    """Move the plan's longest wait out of the aisles, if the job hardly loses by it."""
    own, steps = t.vehicles[vehicle], t.steps[vehicle]
    if own.guided:
        return
    begin = last_begun(t, vehicle, now)
    leg = wait = worst_leg = worst_begin = worst_visit = 0
    longest = _WORTH_A_SHELTER - 1
    for i in range(begin + 1, own.count):
        standing = t.places[t.stances[steps[i - 1].stance].place]
        if not standing.is_home and not standing.has_bypass:
            wait += steps[i].depart - steps[i].lead - max(now, steps[i - 1].arrive)
        if is_visit(steps[i]):
            if wait > longest:
                longest, worst_leg, worst_begin, worst_visit = wait, leg, begin, i
            leg, begin, wait = leg + 1, i, 0
    if not worst_visit:
        return
    origin, visit = steps[worst_begin], steps[worst_visit]
    start, target = max(now, origin.arrive), t.stances[visit.stance].place
    place, leave = best_shelter(
        t, vehicle, origin.stance, start, target, visit.loaded, visit.depart
    )
    if place == NONE:
        return
    count, end = _recall_visits(t, vehicle, now)
    for i in range(count, worst_leg, -1):
        t.stops[i] = t.stops[i - 1]
    _set_stop(t.stops[worst_leg], place, SHELTER, visit.loaded, 0)
    t.stops[worst_leg].not_before = leave
    _attempt(t, vehicle, now, count + 1, int(own.home), (end + _SHELTER_LOSS, budget, True))


@kernel
def plan_job(
    t: Traffic, vehicle: int, now: int, count: int, longest_queue: int, budget: float
) -> int:
    """Book the first `count` of `t.stops`, and a way home from there."""
    root = t.steps[vehicle, last_begun(t, vehicle, now)]
    stance, time, queue = root.stance, max(now, root.arrive), 0
    for leg in range(count):
        stop = t.stops[leg]
        arrival = time + time_from(t, stance, stop.place, stop.loaded)
        if t.stances[stance].place != stop.place:
            stop.queue = queue_at(t, vehicle, stop, arrival, _PASSING)
        stance, time = t.places[stop.place].stance, arrival + stop.queue + stop.dwell
        queue = max(queue, stop.queue)
    if queue > longest_queue:
        return QUEUE_TOO_LONG
    first, second = t.stops[0].queue, t.stops[1].queue  # seeking shelter rewrites the stops
    pick_up, guided = t.stops[0].place, count > 0 and t.stops[0].path != NONE
    home, latest = (
        best_home(t, vehicle, stance, False),
        time + _HOLD_UP_FACTOR * min(longest_queue, FOREVER >> 4),
    )
    outcome = _attempt(t, vehicle, now, count, home, (latest, budget, False))
    if outcome == TOO_LATE:  # the way is blocked for long, which is as good as a queue
        t.stops[0].queue = (_draft_cost(t, vehicle, root, now)[0] - time) // 2
        return QUEUE_TOO_LONG
    if outcome == BOOKED:
        t.vehicles[vehicle].guided = guided
        if count == 2:
            note_pick_up(t, pick_up)
        if not t.counters[0].short:
            _seek_shelter(t, vehicle, now, budget)
        t.stops[0].queue, t.stops[1].queue = first, second
    return outcome


@kernel
def improve(t: Traffic, vehicle: int, now: int, allowance: int, budget: float) -> int:
    """Plan the same visits anew, and keep the result unless it ends over `allowance` later."""
    count, end = _recall_visits(t, vehicle, now)
    home = int(t.vehicles[vehicle].home)
    outcome = _attempt(t, vehicle, now, count, home, (max(now, end) + allowance, budget, True))
    if not t.counters[0].short:
        _seek_shelter(t, vehicle, now, budget)
    return outcome


@inline
def _change_home(t: Traffic, vehicle: int, now: int, home: int) -> int:
    """Plan only the way home anew, by counting every step up to the last visit as begun."""
    own, begun = t.vehicles[vehicle], last_begun(t, vehicle, now)
    for i in range(begun + 1, own.count):
        if is_visit(t.steps[vehicle, i]):
            own.begun = i
    ahead = own.begun - begun
    outcome = _attempt(t, vehicle, now, 0, home, _ANY_TERMS)
    own.begun -= ahead
    return outcome


@kernel
def park_better(t: Traffic, vehicle: int, now: int) -> int:
    """Send an idle vehicle to a better home. If that was a busy one's, it gets the old one."""
    own, steps = t.vehicles[vehicle], t.steps[vehicle]
    old, spare = int(own.home), t.steps[len(t.vehicles)]
    new = best_home(t, vehicle, steps[last_begun(t, vehicle, now)].stance, True)
    other = int(t.homes[new].owner)
    if new == old or not has_room(t, vehicle, 0):
        return NO_WAY
    if other == NONE:
        return _attempt(t, vehicle, now, 0, new, _ANY_TERMS)
    # All that the first attempt changes, so that it can be undone if the second one fails.
    before = (own.count, own.begun, own.logged, own.driven, t.counters[0].log)
    for i in range(own.count):
        spare[i] = steps[i]
    lend_home(t, other)
    if _attempt(t, vehicle, now, 0, new, _ANY_TERMS) == BOOKED:
        if _change_home(t, other, now, old) == BOOKED:
            return BOOKED
        set_booked(t, vehicle, now, False)
        own.count, own.begun, own.logged, own.driven, t.counters[0].log = before
        for i in range(own.count):
            steps[i] = spare[i]
        publish(t, vehicle, now)
        move_in(t, vehicle, old)
        move_in(t, other, new)
    set_booked(t, other, now, False)
    publish(t, other, now)
    return NO_WAY


@kernel
def time_lost(t: Traffic, vehicle: int, now: int) -> tuple[int, int]:
    """How much later than on an empty floor a vehicle's visits end, and how long until then."""
    root = t.steps[vehicle, last_begun(t, vehicle, now)]
    count, end = _recall_visits(t, vehicle, now)
    stance, time = root.stance, max(now, root.arrive)
    for leg in range(count):
        stop = t.stops[leg]
        time += time_from(t, stance, stop.place, stop.loaded) + stop.dwell
        stance = t.places[stop.place].stance
    return (end - time, end - now) if count else (0, 0)


@kernel
def first_rest(t: Traffic, vehicle: int, now: int) -> int:
    """The first place at which a vehicle could stand still."""
    root = t.steps[vehicle, last_begun(t, vehicle, now)]
    place, arc = t.stances[root.stance].place, root.arc
    braking = root.speed**2 * t.settings[0].per_deceleration / 2 - 1e-6
    while braking > 0 and t.arcs[arc].ahead != NONE:
        arc = t.arcs[arc].ahead
        place = t.arcs[arc].head
        braking -= t.arcs[arc].length
    return int(place)
