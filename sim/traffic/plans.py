"""A vehicle's plan: where it can still be changed, replacing the rest, and logging what is over.

Invariant: every plan ends on a home that it holds for ever, and is booked in full.
"""

from sim.compiled import Row, inline, kernel, routine
from sim.traffic.bookings import set_booked
from sim.traffic.tables import NONE, PAUSE, SECOND_VISIT, SHORT_OF_LOG, SHORT_OF_STEPS, Traffic


@inline
def is_visit(step: Row) -> bool:
    return bool(step.arc == NONE and 0 <= step.purpose <= SECOND_VISIT)


@inline
def last_begun(t: Traffic, vehicle: int, now: int) -> int:
    """The step that a new plan has to start from."""
    own = t.vehicles[vehicle]
    while own.begun + 1 < own.count:
        step = t.steps[vehicle, own.begun + 1]
        if step.arc != NONE:
            if step.depart - step.lead >= now:
                break
        elif step.depart > now and step.purpose != PAUSE:
            break
        own.begun += 1
    return int(own.begun)


@inline
def _write_log(t: Traffic, vehicle: int, move: Row) -> None:
    entry = t.log[t.counters[0].log]
    t.counters[0].log += 1
    entry.vehicle = vehicle
    entry.arc = move.arc
    entry.depart = move.depart
    entry.arrive = move.arrive
    entry.lead = move.lead


@inline
def _log_finished(t: Traffic, vehicle: int, now: int) -> None:
    own = t.vehicles[vehicle]
    while own.logged + 1 < own.count:
        step = t.steps[vehicle, own.logged + 1]
        # A stop that ends just now stays, for it may yet overrun.
        if step.arrive > now or (step.arc == NONE and step.arrive == now):
            break
        own.logged += 1
        if step.arc != NONE:
            _write_log(t, vehicle, step)
            own.driven += step.lead + step.arrive - step.depart


@kernel
def log_all(t: Traffic, now: int) -> None:
    """Log every finished move, and a copy of those under way. The log must have room for them."""
    for vehicle in range(len(t.vehicles)):
        _log_finished(t, vehicle, now)
        for i in range(t.vehicles[vehicle].logged + 1, t.vehicles[vehicle].count):
            step = t.steps[vehicle, i]
            if step.depart - step.lead >= now:
                break
            if step.arc != NONE:
                _write_log(t, vehicle, step)


@kernel
def time_driven(t: Traffic, vehicle: int, until: int) -> int:
    """Time spent driving from the start of the run, by the present plan."""
    driven = int(t.vehicles[vehicle].driven)
    for i in range(t.vehicles[vehicle].logged + 1, t.vehicles[vehicle].count):
        step = t.steps[vehicle, i]
        if step.depart - step.lead >= until:
            break
        if step.arc != NONE:
            driven += min(step.arrive, until) - (step.depart - step.lead)
    return driven


@routine
def publish(t: Traffic, vehicle: int, now: int) -> None:
    """Book a plan, and note when its visits start and when it is free for new work."""
    set_booked(t, vehicle, now, True)
    own = t.vehicles[vehicle]
    for i in range(own.count):
        step = t.steps[vehicle, i]
        if is_visit(step):
            t.visit_start[vehicle, step.purpose] = step.depart
            own.free_at = step.arrive
            own.free_stance = step.stance


@routine
def has_room(t: Traffic, vehicle: int, steps: int) -> bool:
    counters, own = t.counters[0], t.vehicles[vehicle]
    if own.begun + 1 + steps > t.steps.shape[1]:
        counters.short |= SHORT_OF_STEPS
    if counters.log + own.count > len(t.log):
        counters.short |= SHORT_OF_LOG
    return not counters.short


@routine
def adopt_draft(t: Traffic, vehicle: int, now: int) -> bool:
    """Put `t.draft` in place of the steps that have not begun."""
    own, steps = t.vehicles[vehicle], t.steps[vehicle]
    if not has_room(t, vehicle, t.counters[0].draft):
        return False
    set_booked(t, vehicle, now, False)
    _log_finished(t, vehicle, now)
    kept = own.begun - own.logged + 1
    for i in range(kept):
        steps[i] = steps[own.logged + i]
    for i in range(t.counters[0].draft):
        steps[kept + i] = t.draft[i]
    own.count = kept + t.counters[0].draft
    own.begun = kept - 1
    own.logged = 0
    publish(t, vehicle, now)
    return True
