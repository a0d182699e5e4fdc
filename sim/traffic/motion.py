"""How long driving takes. A *run* is a row of arcs driven from rest to rest without a turn."""

import math

from sim.clock import SECOND
from sim.compiled import inline, kernel
from sim.traffic.tables import NONE, Traffic

STRAIGHT = 10 / 90  # a bend of up to 10 degrees needs no stop


@kernel
def run_seconds(metres: float, speed: float, ramps: float) -> float:
    """Rest to rest under one speed limit; `ramps` is (1/acceleration + 1/deceleration) / 2."""
    if metres >= speed * speed * ramps:
        return metres / speed + speed * ramps
    return 2 * math.sqrt(metres * ramps)


@inline
def ramps_of(t: Traffic) -> float:
    return float(t.settings[0].per_acceleration + t.settings[0].per_deceleration) / 2


@inline
def top_speed(t: Traffic, loaded: int) -> float:
    return float(t.settings[0].top_loaded if loaded else t.settings[0].top_empty)


@inline
def run_estimate(t: Traffic, metres: float, cruise: int) -> int:
    """A run's time from its length and its time at full speed; exact under one speed limit."""
    ramps = ramps_of(t)
    if ramps == 0:
        return cruise
    return int(run_seconds(metres, metres * SECOND / cruise, ramps) * SECOND)


@inline
def lead_time(t: Traffic, stance: int, arc: int) -> int:
    """The time that a standing vehicle needs before it can enter an arc."""
    turn = abs(t.stances[stance].heading - t.arcs[arc].heading)
    turn = min(turn, 4 - turn)
    if turn > STRAIGHT:  # never true of NaN
        return int(turn * t.settings[0].quarter_turn + 0.5) + int(t.arcs[arc].delay)
    return int(t.arcs[arc].delay)


@inline
def _arc_time(t: Traffic, metres: float, limit: float, enter: float, leave: float) -> int:
    up, down = t.settings[0].per_acceleration, t.settings[0].per_deceleration
    peak = min(limit, math.sqrt((2 * metres + enter**2 * up + leave**2 * down) / (up + down)))
    ramp_metres = ((peak**2 - enter**2) * up + (peak**2 - leave**2) * down) / 2
    seconds = (peak - enter) * up + (peak - leave) * down + (metres - ramp_metres) / peak
    return max(2, int(seconds * SECOND + 0.5))


@inline
def _fit_speeds(t: Traffic, count: int, speed: float, top: float) -> bool:
    """Set the fastest speed at each place of `t.run`; False if it cannot brake in time."""
    reached = speed
    for i in range(1, count + 1):
        arc = t.arcs[t.run[i].arc]
        limit = min(top, arc.limit)
        if reached < limit:
            reached = math.sqrt(reached**2 + 2 * arc.length / t.settings[0].per_acceleration)
        reached = t.run[i].speed = min(reached, limit)
    allowed = 0.0
    for i in range(count, 0, -1):
        arc = t.arcs[t.run[i].arc]
        limit = min(top, arc.limit)
        t.run[i].speed = min(t.run[i].speed, allowed)
        if allowed < limit:
            allowed = math.sqrt(allowed**2 + 2 * arc.length / t.settings[0].per_deceleration)
        allowed = min(allowed, limit)
    return speed <= allowed + 1e-6


@inline
def time_run(t: Traffic, stance: int, speed: float, arc: int, count: int, loaded: int) -> bool:
    """Write a run into `t.run` as a plan that departs at time 0; False if it cannot be driven."""
    t.run[0].stance = stance
    lead = lead_time(t, stance, arc) if speed == 0 else 0
    for i in range(1, count + 1):
        step = t.run[i]
        step.arc = arc
        step.stance = t.arcs[arc].stance
        step.purpose = NONE
        step.loaded = loaded
        step.lead = lead if i == 1 else 0
        step.speed = 0.0
        arc = t.arcs[arc].ahead
    top = top_speed(t, loaded)
    ramped = ramps_of(t) > 0
    if ramped and not _fit_speeds(t, count, speed, top):
        return False
    time = 0
    for i in range(1, count + 1):
        step = t.run[i]
        limit = min(top, t.arcs[step.arc].limit)
        if ramped and (speed < limit or step.speed < limit):
            step.duration = _arc_time(t, t.arcs[step.arc].length, limit, speed, step.speed)
        else:
            step.duration = t.cruise[loaded, step.arc]
        step.depart = time
        time = step.arrive = time + step.duration
        speed = step.speed
    return True
