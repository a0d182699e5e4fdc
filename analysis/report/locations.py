"""The stock and availability of each location over time, and `locations.csv`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.figures.times import Floats
from scenarios.site import OrderType, Site
from scenarios.tables.cells import as_text
from sim.records import Records


@dataclass(frozen=True)
class Histories:
    """A row for each time, and a column for each location."""

    names: list[str]
    slots: NDArray[np.int64]
    warmup: float
    time: Floats
    stock: NDArray[np.int32]
    availability: Floats | None

    @property
    def fill(self) -> Floats:
        return self.stock / self.slots

    def measured_mean(self, values: Floats) -> Floats:
        """Each location's mean after the warm-up; NaN where it never had a value."""
        measured = values[self.time >= min(self.warmup, self.time[-1])]
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nansum(measured, axis=0) / np.isfinite(measured).sum(axis=0))


def location_histories(site: Site, records: Records) -> Histories | None:
    samples, locations = records.samples, site.layout.locations
    if samples is None or not locations:
        return None
    distinct = np.diff(samples.time, append=np.inf) > 0  # the end may fall on a sampling time
    scores = samples.availability
    return Histories(
        names=[location.name for location in locations],
        slots=np.array([location.capacity for location in locations]),
        warmup=records.warmup,
        time=samples.time[distinct],
        stock=samples.stock[distinct],
        availability=scores[distinct] if scores is not None and np.isfinite(scores).any() else None,
    )


def write_locations(path: Path, histories: Histories) -> None:
    times, locations = histories.stock.shape
    column = np.tile(np.arange(locations), times)
    scores = histories.availability
    columns = {
        "time_s": np.repeat(histories.time, locations),
        "location": pl.Series([as_text(name) for name in histories.names]).gather(column),
        "stock": histories.stock.ravel(),
        "slots": histories.slots[column],
        # Single precision prints short, and keeps the digits of a score that is nearly 0.
        "availability": np.full(len(column), np.nan)
        if scores is None
        else np.float32(scores.ravel()),
    }
    pl.DataFrame(columns, nan_to_null=True).write_csv(path)


def stock_changes(records: Records) -> tuple[Floats, NDArray[np.int32], NDArray[np.int64]]:
    """The time, location and sign of every load put into storage or taken out, in order."""
    orders = records.orders
    stored = orders.type == OrderType.STORE
    time = np.where(stored, orders.done, orders.picked)
    rows = np.flatnonzero((orders.location >= 0) & ~np.isnan(time))
    rows = rows[np.argsort(time[rows], kind="stable")]
    return time[rows], orders.location[rows], np.where(stored[rows], 1, -1)


def value_range(scores: Floats) -> tuple[float, float, str, str]:
    """The ends of a colour scale for these scores, and their texts, which must differ."""
    known = scores[np.isfinite(scores)]
    if not len(known) or np.ptp(known) < 1e-9:
        return 0, 1, "0", "1"
    low, high = np.percentile(known, (2, 98)).tolist()
    below, above = "≤ ", "≥ "  # a few extremes would leave one shade for all the rest
    if len(known) < 2_000 or high - low < 1e-9:
        low, high, below, above = known.min(), known.max(), "", ""
    digits = max(2, 1 - int(np.floor(np.log10(high - low))))
    return low, high, f"{below}{low:.{digits}f}", f"{above}{high:.{digits}f}"
