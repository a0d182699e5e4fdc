"""Rules about one vehicle at a time: continuity, speed, acceleration, turning and closures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from analysis.validator.evidence import (
    SECONDS,
    Evidence,
    Flags,
    Floats,
    Route,
    Violation,
    violations,
)
from analysis.validator.network import Piece
from scenarios.site import Site

CORNER = np.radians(44)  # gentler bends may be taken without turning on the spot


def check_continuity(evidence: Evidence) -> Iterator[Violation]:
    for route in evidence.routes:
        stood_on = np.append(route.first_place, evidence.arc_to[route.arc])[:-1]
        free_from = np.append(0.0, route.arrive)[:-1]
        broken = evidence.arc_from[route.arc] != stood_on
        broken |= ~(route.depart >= free_from - SECONDS) | ~(route.arrive >= route.depart)
        yield from violations("continuity", broken, partial(evidence.move_name, route))


def has_surprises(site: Site) -> bool:
    """Whether a delay can stop a vehicle at once, and let it resume at once."""
    fleet = site.scenario.fleet
    times = [fleet.load_time, fleet.unload_time]
    times += [
        time for at in site.stations.values() for time in (at.load_time, at.unload_time) if time
    ]
    return (
        any(time.is_random for time in times)
        or fleet.breakdowns is not None
        or fleet.battery is not None
        or any(location.depths for location in site.layout.locations)
    )


def check_motion(evidence: Evidence, pieces: list[Piece | None]) -> Iterator[Violation]:
    fleet = evidence.site.scenario.fleet
    limit = np.array([(piece and piece.edge.get("speed_limit")) or np.inf for piece in pieces])
    heading = _headings(evidence, pieces)
    for route in evidence.routes:
        if not len(route.arc):
            continue
        describe = partial(evidence.move_name, route)
        own_speed = np.where(
            _loaded(evidence, route), fleet.loaded_speed or fleet.speed, fleet.speed
        )
        top, length = np.minimum(own_speed, limit[route.arc]), evidence.arc_length[route.arc]
        allowed = route.arrive - route.depart + SECONDS
        too_fast = allowed < length / top
        yield from violations("speed", too_fast, describe)
        pause = route.depart - np.append(-np.inf, route.arrive[:-1])
        turn = np.abs((np.diff(heading[route.arc], prepend=np.nan) + np.pi) % (2 * np.pi) - np.pi)
        if fleet.turn_time:
            hasty = (turn > CORNER) & (
                pause + SECONDS < fleet.turn_time * (turn - 0.01) / (np.pi / 2)
            )
            yield from violations("turning", hasty, describe)
        if fleet.acceleration and not has_surprises(evidence.site):
            from_rest = (pause > SECONDS) | (turn > np.pi - CORNER)
            braking = fleet.deceleration or fleet.acceleration
            least = _least_times(length, top, from_rest, fleet.acceleration, braking)
            yield from violations("acceleration", (allowed < least) & ~too_fast, describe)


def _headings(evidence: Evidence, pieces: list[Piece | None]) -> Floats:
    """NaN where the ends of an arc do not tell: on a curve, or between places at one spot."""
    dx = evidence.x[evidence.arc_to] - evidence.x[evidence.arc_from]
    dy = evidence.y[evidence.arc_to] - evidence.y[evidence.arc_from]
    straight = np.array([bool(piece and not piece.edge.get("shape")) for piece in pieces], bool)
    known = straight & (np.hypot(dx, dy) > 0.2) & evidence.site.layout.to_scale
    return np.where(known, np.arctan2(dy, dx), np.nan)


def _loaded(evidence: Evidence, route: Route) -> Flags:
    orders = evidence.orders
    mine = orders.vehicle == route.vehicle
    picks = np.searchsorted(np.sort(orders.picked[mine]), route.depart + SECONDS)
    drops = np.searchsorted(np.sort(orders.done[mine]), route.depart + SECONDS)
    return picks > drops


def _least_times(
    length: Floats, top: Floats, from_rest: Flags, acceleration: float, braking: float
) -> Floats:
    """The time on each arc at the highest speed that any lawful drive has at each point."""
    cap = np.append(np.minimum(top, np.roll(top, 1)) * ~from_rest, top[-1]) ** 2
    along = np.append(0.0, np.cumsum(length))
    gained, shed = 2 * acceleration * along, 2 * braking * along
    reachable = gained + np.minimum.accumulate(cap - gained)
    stoppable = np.minimum.accumulate((cap + shed)[::-1])[::-1] - shed
    speed = np.sqrt(np.clip(np.minimum(reachable, stoppable), 0, None))
    entering, leaving = speed[:-1], speed[1:]
    peak = 2 * acceleration * braking * length + braking * entering**2 + acceleration * leaving**2
    peak = np.minimum(top, np.sqrt(peak / (acceleration + braking)))
    lost = (peak - entering) ** 2 / (2 * acceleration) + (peak - leaving) ** 2 / (2 * braking)
    return np.asarray((length + lost) / peak)


def check_delays(evidence: Evidence, pieces: list[Piece | None]) -> Iterator[Violation]:
    """From reaching an edge to reaching its far end takes its delay on top of the drive."""
    fleet = evidence.site.scenario.fleet
    fastest = max(fleet.speed, fleet.loaded_speed or 0)
    least, span = np.zeros(len(pieces)), np.zeros(len(pieces), dtype=int)
    first_arc = np.full(len(pieces), -1)
    firsts = {(p.tail, p.head): arc for arc, p in enumerate(pieces) if p and p.index == 0}
    for arc, piece in enumerate(pieces):
        if piece and piece.edge.get("delay") and piece.index == piece.count - 1:
            speed = min(fastest, piece.edge.get("speed_limit") or np.inf)
            least[arc] = piece.edge["length"] / speed + piece.edge["delay"]
            span[arc], first_arc[arc] = piece.count - 1, firsts.get((piece.tail, piece.head), -1)
    for route in evidence.routes if least.any() else ():
        began = np.maximum(np.arange(len(route.arc)) - span[route.arc], 0)
        taken = route.arrive - np.append(0.0, route.arrive)[began]
        drove_through = route.arc[began] == first_arc[route.arc]  # and did not just turn back
        broken = drove_through & (taken + SECONDS < least[route.arc])
        yield from violations("delay", broken, partial(evidence.move_name, route))


def check_closures(evidence: Evidence) -> Iterator[Violation]:
    """A vehicle that was already on its way in when the closure began may arrive."""
    layout = evidence.site.layout
    for closure in evidence.site.scenario.closures:
        closed = np.isin(evidence.names, [layout.node(name) for name in closure.nodes])
        for route in evidence.routes:
            during = (route.depart > closure.start + SECONDS) & (
                route.arrive < closure.end - SECONDS
            )
            entered = during & closed[evidence.arc_to[route.arc]]
            yield from violations("closures", entered, partial(evidence.move_name, route))
