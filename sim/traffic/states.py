"""The states that a search has reached: for each leg, stance and free interval, the earliest."""

from sim.compiled import inline
from sim.traffic.tables import NONE, SHORT_OF_SEARCH, Traffic


@inline
def _first_state(t: Traffic, stance: int) -> int:
    """`t.newest` is never cleared, so an entry counts only if it points back at its stance."""
    state = int(t.newest[stance])
    return state if state < t.counters[0].states and t.states[state].stance == stance else NONE


@inline
def covered_until(t: Traffic, leg: int, stance: int, time: int) -> int:
    """The end of the interval in which a known state already stands at `time`, or `time`."""
    i = _first_state(t, stance)
    while i != NONE:
        known = t.states[i]
        if known.leg == leg and known.time <= time < known.until and known.speed == 0:
            return int(known.until)
        i = known.sibling
    return time


@inline
def add_state(t: Traffic, parent: int, leg: int, stance: int, time: int, until: int) -> int:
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
