"""When a vehicle that could arrive at a stop could be there, by that place's bookings."""

from sim.clock import FOREVER
from sim.compiled import Row, inline
from sim.traffic.bookings import first_entry, first_gap, free_until
from sim.traffic.tables import NONE, PARK, Traffic


@inline
def _hold_for(t: Traffic, stop: Row, arrival: int) -> tuple[int, int, int, int]:
    """The resource that a stop needs, from when at the soonest, for how long, and its way in."""
    place = t.places[stop.place]
    entry = t.cruise[0, t.arcs_into[place.into]]
    if t.settings[0].tight:
        entry //= 2
    start = arrival - entry
    if t.settings[0].has_closures:
        start = first_entry(t, stop.place, start, entry)
    stay = FOREVER if stop.purpose == PARK else max(stop.dwell, stop.not_before - arrival)
    return t.stances[place.stance].resource, start, stay + 2 * entry, entry


@inline
def queue_at(t: Traffic, vehicle: int, stop: Row, arrival: int, brief: int) -> int:
    """The wait for a stop. Holds that last less than `brief` do not count."""
    resource, start, length, entry = _hold_for(t, stop, arrival)
    return int(first_gap(t, resource, vehicle, start, length, brief) + entry - arrival)


@inline
def forget_gap(t: Traffic) -> None:
    """To be called before `stop_start` whenever the vehicle or the bookings have changed."""
    t.counters[0].gap_resource = NONE


@inline
def stop_start(t: Traffic, vehicle: int, stop: Row, arrival: int) -> int:
    """Each step of a search asks this for much the same time, so the last gap is kept."""
    resource, start, length, entry = _hold_for(t, stop, arrival)
    kept = t.counters[0]
    is_alike = kept.gap_resource == resource and kept.gap_length == length
    if not (is_alike and kept.gap_asked <= start <= kept.gap_last):
        kept.gap_resource, kept.gap_length, kept.gap_asked = resource, length, start
        kept.gap_first = first_gap(t, resource, vehicle, start, length, 0)
        end = free_until(t, resource, vehicle, kept.gap_first)
        kept.gap_last = end if end == FOREVER else end - length
    return int(max(start, kept.gap_first) + entry)
