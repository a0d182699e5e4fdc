"""Charts of the vehicles: their time and their batteries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.figures.times import Floats, measured_time
from analysis.plots import style
from analysis.report import colours
from analysis.report.picture import Sheet, swatches
from sim.records import Records

if TYPE_CHECKING:
    from analysis.running import RunResult

_MOST_BARS = 60  # beyond this, the gaps between them would outweigh the bars


def fleet_charts(result: RunResult) -> Iterator[Sheet]:
    records, battery = result.records, result.site.scenario.fleet.battery
    if measured_time(records):
        yield _time_use(records)
    if battery and records.samples and records.samples.battery is not None:
        yield _batteries(
            records, records.samples.time, records.samples.battery, battery.charge_below
        )


def _time_use(records: Records) -> Sheet:
    caption = "A bar for each vehicle; the key gives the shares of the whole fleet."
    sheet = Sheet("fleet-time", "How the fleet's time is spent", caption)
    axes = sheet.axes(top=0.55)
    shares = records.time_use / measured_time(records)
    vehicles, tops = len(shares), shares.cumsum(axis=1)
    edges, key = np.arange(vehicles + 1) + 0.5, []
    for use, (name, colour) in colours.STATES.items():
        if shares[:, use].any():
            floor = tops[:, use] - shares[:, use]
            axes.stairs(tops[:, use], edges, baseline=floor, fill=True, color=colour, linewidth=0)
            key.append((f"{name} {shares[:, use].mean():.0%}", colour))
    if vehicles <= _MOST_BARS:
        axes.vlines(edges, 0, 1, "white", linewidth=min(60 / vehicles, 6))
    spare = max(4 - vehicles, 0) / 2
    axes.set(xlim=(edges[0] - spare, edges[-1] + spare), ylim=(0, 1))
    axes.set(xlabel="Vehicle", ylabel="Share of its time")
    numbers = MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]).tick_values(1, max(vehicles, 2))
    axes.set_xticks([number for number in numbers if 1 <= number <= vehicles])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(False)
    sheet.legend(swatches(key), columns=4 if len(key) != 5 else 3)
    return sheet


def _batteries(records: Records, time: Floats, charge: Floats, threshold: float) -> Sheet:
    caption = "The fleet's mean state of charge, between its fullest and its emptiest vehicle."
    sheet = Sheet("batteries", "Batteries", caption)
    axes = sheet.axes()
    unit = style.time_axis(axes, records.end)
    lowest, highest = charge.min(axis=1), charge.max(axis=1)
    axes.fill_between(time / unit, lowest, highest, color=style.PURPLE, alpha=0.2, linewidth=0)
    axes.plot(time / unit, charge.mean(axis=1), color=colours.ROLES["charger"][2], label="Mean")
    axes.plot(time / unit, lowest, color=style.PURPLE, linewidth=0.9, label="Emptiest")
    axes.axhline(threshold, color=style.INK, linewidth=1, dashes=(3, 2), label="Must charge below")
    axes.set(ylim=(0, 1.02), ylabel="State of charge")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    style.shade_warmup(axes, records.warmup / unit, named=False)
    sheet.legend(axes.get_legend_handles_labels()[0])
    return sheet
