"""A run's figures week by week, or day by day: the only sample that a log can give."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.figures.flows import Figures, on_time
from analysis.figures.times import DAY, HOUR, OrderTimes, Rows, order_times, rows_by_flow, spread
from sim.records import Records

WEEK = 7 * DAY
LEAST_WEEKS, LEAST_DAYS = 4, 3


@dataclass(frozen=True)
class Periods:
    name: str  # "week" or "day"
    orders: list[int]  # released in each
    figures: list[Figures]  # of those orders


def period_figures(records: Records) -> Periods | None:
    """None if the orders after the warm-up span too few days to say anything about others."""
    released = records.orders.released
    span = released[-1] - records.warmup if len(released) else 0.0
    name, length = ("week", WEEK) if span >= (LEAST_WEEKS - 0.5) * WEEK else ("day", DAY)
    # A remainder of less than half a period joins the one before it.
    starts = records.warmup + length * np.arange(round(span / length))
    if len(starts) < LEAST_DAYS:
        return None
    first_rows = np.append(np.searchsorted(released, starts), len(released))
    ends = np.append(starts[1:], records.end)
    finished = np.histogram(np.nan_to_num(records.orders.done, nan=-1), [*starts, np.inf])[0]
    times, flows = order_times(records), rows_by_flow(records)
    figures = []
    for index, (first, last) in enumerate(pairwise(first_rows)):
        period = _figures(records, times, np.arange(first, last), "")
        period["throughput_per_h"] = float(finished[index] / (ends[index] - starts[index]) * HOUR)
        for flow, rows in flows.items():
            period |= _figures(records, times, rows[(rows >= first) & (rows < last)], f"{flow}.")
        figures.append(period)
    return Periods(name, np.diff(first_rows).tolist(), figures)


def _figures(records: Records, times: OrderTimes, rows: Rows, prefix: str) -> Figures:
    counted = rows[times.counted[rows]]
    figures = spread("service_time", times.service[counted]) | spread("wait", times.wait[counted])
    figures["on_time"] = on_time(records, rows)
    # The longest time of a run is no mean of its periods' longest, so it gets no interval.
    return {prefix + name: value for name, value in figures.items() if "_max_" not in name}
