"""Charts of the stock: in all, and location by location."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import Colormap
from matplotlib.ticker import MaxNLocator

from analysis.figures.times import Floats
from analysis.plots import style
from analysis.report import colours
from analysis.report.locations import Histories, stock_changes, value_range
from analysis.report.picture import Sheet, abridged
from sim.records import Records

if TYPE_CHECKING:
    from analysis.running import RunResult

_MOST_ROWS = 450  # about one for each pixel
_MOST_NAMES = 12


def location_charts(histories: Histories | None) -> Iterator[Sheet]:
    if histories is None:
        return
    caption = "A row for each location, the fullest first. The numbers are in locations.csv."
    order = np.argsort(-histories.fill.mean(axis=0), kind="stable")
    sheet = Sheet("location-stock", "Stock of each location", caption)
    yield _rows(sheet, histories, order, histories.fill, colours.FILL, (0, 1, "Empty", "Full"))
    if (scores := histories.availability) is not None:
        caption = "The storage neuron's latest score, with the rows in the same order."
        sheet = Sheet("location-availability", "Availability of each location", caption)
        yield _rows(sheet, histories, order, scores, colours.AVAILABILITY, value_range(scores))


def stock_charts(result: RunResult) -> Iterator[Sheet]:
    if locations := result.site.layout.locations:
        yield _total(result.records, sum(location.capacity for location in locations))


def _total(records: Records, slots: int) -> Sheet:
    caption = f"At most {records.stock_peak:,} of {slots:,} slots were taken."
    sheet = Sheet("stock", "Stock", caption)
    axes = sheet.axes(left=0.95)
    unit = style.time_axis(axes, records.end)
    changed, _, signs = stock_changes(records)
    time = np.linspace(0, records.end, 800)
    levels = records.stock_start.sum() + np.append(0, np.cumsum(signs))
    stock = levels[np.searchsorted(changed, time, "right")]
    axes.fill_between(time / unit, stock, color=colours.FILL(0.5), alpha=0.3, linewidth=0)
    axes.plot(time / unit, stock, color=colours.FILL(0.8), linewidth=1.4, label="Loads in storage")
    axes.axhline(slots, color=style.INK, linewidth=1, dashes=(3, 2), label="Slots")
    axes.set(ylim=(0, slots * 1.05), ylabel="Loads")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.yaxis.set_major_formatter(style.plain_numbers())
    style.shade_warmup(axes, records.warmup / unit, named=False)
    sheet.legend(axes.get_legend_handles_labels()[0])
    return sheet


def _rows(
    sheet: Sheet,
    histories: Histories,
    order: np.typing.NDArray[np.intp],
    values: Floats,
    scale: Colormap,
    ends: tuple[float, float, str, str],
) -> Sheet:
    count, time = len(order), histories.time
    named = np.linspace(0, count - 1, count if count <= _MOST_NAMES else 6).astype(int)
    labels = [abridged(histories.names[row], 16) for row in order[named]]
    axes = sheet.axes(left=max(0.3 + 0.075 * max(map(len, labels)), 0.85))
    end = max(time[-1], 1)
    unit = style.time_axis(axes, end)
    starts = np.linspace(0, count, min(count, _MOST_ROWS), endpoint=False).astype(int)
    rows = np.add.reduceat(values[:, order], starts, axis=1) / np.diff(starts, append=count)
    columns = np.searchsorted(time, np.linspace(0, end, 480), "right") - 1
    low, high, *texts = ends
    pixels = scale((rows[columns].T - low) / (high - low), bytes=True)
    axes.imshow(pixels, aspect="auto", interpolation="nearest", extent=(0, end / unit, count, 0))
    axes.set_yticks(named + 0.5, labels, size=9)
    axes.grid(False)
    sheet.key(scale, *texts, at=sheet.height - 0.16)
    return sheet
