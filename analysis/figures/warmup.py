"""Where the start of a run stops mattering, by the marginal standard error rule (MSER)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from analysis.figures.overload import demand_cycle
from analysis.figures.times import Floats, order_times
from scenarios.site import Site
from sim.records import Records

BATCHES = 100


def service_curve(records: Records) -> Floats:
    """The mean service time of the orders finished in each hundredth of the run, or NaN."""
    finished = ~np.isnan(records.orders.done)
    done, service = records.orders.done[finished], order_times(records).service[finished]
    edges = np.linspace(0, records.end or 1.0, BATCHES + 1)
    counts = np.histogram(done, edges)[0]
    totals = np.histogram(done, edges, weights=service)[0]
    return np.asarray(totals / np.where(counts, counts, np.nan))


def cut_off(site: Site, curves: Sequence[Floats], end: float) -> float:
    """The time, in the first half, from which the mean of the rest is most certain.

    The rule would take a peak for a slow start. So demand with a rhythm is cut at whole cycles
    only, and demand that follows a schedule once is not cut at all.
    """
    cycle = demand_cycle(site)
    if not cycle and any(len(each.values) > 1 for _, each in site.scenario.demand.schedules()):
        return 0.0
    stacked = np.array(curves)
    seen = ~np.isnan(stacked).all(axis=0)
    if seen.sum() < 10:
        return 0.0
    starts = np.linspace(0, end, BATCHES, endpoint=False)[seen]
    means = np.nanmean(stacked[:, seen], axis=0)
    cuts = np.arange(0, end / 2, cycle) if cycle else np.append(0, starts[starts <= end / 2])
    kept = [means[starts >= cut - 1e-6] for cut in cuts]
    errors = [rest.var() / len(rest) if len(rest) >= 5 else np.inf for rest in kept]
    return float(round(cuts[np.argmin(np.round(errors, 12))]))
