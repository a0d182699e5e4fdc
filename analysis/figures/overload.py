"""Whether the backlog keeps growing.

A queue that keeps up comes back down: between bursts, or once a day if demand has a daily peak.
So the test looks at the backlog's lowest point in the last stretch of the run, and asks whether it
lies further above that of the first stretch than chance alone would put it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from analysis.figures.flows import line_figures
from analysis.figures.times import DAY, Floats, after_warmup, rows_by, rows_by_flow
from scenarios.site import Site
from sim.records import Records

# Fewer extra orders than this never count as growth.
LEAST_GROWTH = 4.0
# Times the standard deviation of the backlog's free wander. Tests hold the resulting error rates.
CHANCE_MARGIN = 1.25
# A full buffer stops its line and so hides a backlog. Losing this share of output is overload too.
LOST_OUTPUT = 0.02


@dataclass(frozen=True)
class _Stretches:
    start: float
    end: float
    length: float
    carries_over: bool  # the demand starts again, so what is left at the end is never worked off


def is_overloaded(growth: float) -> bool:
    return growth > 1


def backlog_growth(site: Site, records: Records) -> float:
    """The worst growth of any flow or of all together, as a multiple of what chance explains."""
    orders = records.orders
    stretches = _stretches(site, records)
    if stretches is None:
        return 0.0
    vehicles = len(records.time_on_orders)
    groups = [np.arange(len(orders.released)), *rows_by_flow(records).values()]
    growths = [
        _growth(orders.released[rows], orders.done[rows], vehicles, stretches)
        for rows in groups
        if len(rows) > vehicles + LEAST_GROWTH
    ]
    return max([_lost_output(records) / LOST_OUTPUT, *growths])


def demand_cycle(site: Site) -> float | None:
    """The time after which demand looks the same again, if it has such a rhythm."""
    logged = len(site.listed.time) and site.listed.time[-1] > site.listed.time[0]
    return site.scenario.demand.repeat or (DAY if logged else None)


def _stretches(site: Site, records: Records) -> _Stretches | None:
    if not len(records.orders.released):
        return None
    # A run with no duration works off any backlog once the orders stop coming.
    timed = site.scenario.duration is not None
    end = records.end if timed else float(records.orders.released[-1])
    span = end - records.warmup
    if span <= 0:
        return None
    cycle = demand_cycle(site)
    length = span / (8 if timed else 4)
    if cycle and span >= 1.5 * cycle:
        length = max(length, cycle)
    return _Stretches(records.warmup, end, length, bool(site.scenario.demand.repeat))


def _growth(released: Floats, done: Floats, vehicles: int, stretches: _Stretches) -> float:
    finished = np.sort(done[~np.isnan(done)])

    def backlog(times: Floats) -> Floats:
        """Just before each time, leaving out as many orders as the fleet can have in hand."""
        in_system = np.searchsorted(released, times) - np.searchsorted(finished, times, "right")
        return np.maximum(in_system - vehicles, 0).astype(float)

    def lowest(start: float, end: float) -> float:
        inside = released[np.searchsorted(released, start) : np.searchsorted(released, end)]
        return float(backlog(np.concatenate(([start], inside, [end]))).min())

    start, end, length = stretches.start, stretches.end, stretches.length
    rise = lowest(end - length, end) - lowest(start, start + length)
    if rise <= 0:
        return 0.0
    # Chance is bounded twice: by random arrivals in the batches seen, which suits demand with
    # peaks, and by the backlog's own unevenness, which suits steady demand such as a takt.
    _, batches = np.unique(released[released >= start], return_counts=True)
    steps = np.diff(backlog(np.linspace(start, end, 33)))
    wander = min(math.sqrt(np.square(batches).sum()), float(steps.std()) * math.sqrt(len(steps)))
    chance = max(CHANCE_MARGIN * wander, LEAST_GROWTH)
    before, after = backlog(np.array([end - length, end]))
    if not stretches.carries_over and length < DAY and before - after > chance / 2:
        return 0.0  # a surge that is being worked off
    return rise / chance


def _lost_output(records: Records) -> float:
    """The largest share of its output that any line lost after the warm-up."""
    stops = records.line_stops
    shares = [0.0]
    for flow, rows in rows_by(np.array([stop.flow for stop in stops], dtype=int)):
        lost = line_figures(records, [stops[row] for row in rows])["loads_lost"] or 0
        made = after_warmup(records, records.orders.released[records.orders.flow == flow]).sum()
        if lost > LEAST_GROWTH:
            shares.append(float(lost / (lost + made)))
    return max(shares)
