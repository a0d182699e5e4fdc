"""Each order's wait and service time, and which orders a run's figures cover."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenarios.site import OrderType
from sim.records import Records

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
HOUR = 3_600.0
DAY = 24 * HOUR


@dataclass(frozen=True)
class OrderTimes:
    """A row for every released order. An open order has its age at the end of the run."""

    wait: Floats  # from release to the start of the pick-up
    service: Floats  # from release to the end of the set-down
    counted: NDArray[np.bool_]


def order_times(records: Records, *, aged: bool = False) -> OrderTimes:
    """Count the orders that finished after the warm-up and, if `aged`, those still open."""
    orders = records.orders
    counted = after_warmup(records, orders.done)
    return OrderTimes(
        wait=np.fmin(orders.pick_start, records.end) - orders.released,
        service=np.fmin(orders.done, records.end) - orders.released,
        counted=counted | np.isnan(orders.done) if aged else counted,
    )


def after_warmup(records: Records, times: Floats) -> NDArray[np.bool_]:
    return times >= records.warmup


def measured_time(records: Records) -> float:
    return max(records.end - records.warmup, 0.0)


def spread(name: str, seconds: Floats) -> dict[str, float | None]:
    """The mean, 95th percentile and maximum, as figures; None where there is nothing to measure."""
    keys = (f"{name}_mean_s", f"{name}_p95_s", f"{name}_max_s")
    if not len(seconds):
        return dict.fromkeys(keys)
    values = (seconds.mean(), np.percentile(seconds, 95), seconds.max())
    return {key: round(float(value), 6) for key, value in zip(keys, values, strict=True)}


def rows_by(keys: NDArray[Any]) -> Iterator[tuple[int, Rows]]:
    """The rows of each key from 0 up, in their first order."""
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if len(rows) and keys[rows[0]] >= 0:
            yield int(keys[rows[0]]), rows


def rows_by_flow(records: Records) -> dict[str, Rows]:
    """The orders of each flow, and of each order type whose name no flow has taken."""
    found = dict(rows_by(records.orders.flow))
    none = np.empty(0, np.intp)
    groups = {name: found.get(flow, none) for flow, name in enumerate(records.flows)}
    for kind, rows in rows_by(records.orders.type):
        groups.setdefault(OrderType(kind).name.lower(), rows)
    return groups
