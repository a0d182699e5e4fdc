"""Writing the way that a search has found into `t.draft`."""

from sim.compiled import Row, inline, routine
from sim.traffic.motion import time_run
from sim.traffic.tables import NONE, SHORT_OF_STEPS, Traffic


@routine
def write_draft(t: Traffic, goal: int) -> bool:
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
