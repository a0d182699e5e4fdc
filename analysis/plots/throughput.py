"""The picture of one run: whether the fleet kept up with the orders."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis import wording
from analysis.figures.summary import Summary
from analysis.figures.timeline import timeline
from analysis.figures.times import DAY
from analysis.plots import style
from sim.records import Records


def throughput_plot(summary: Summary, records: Records) -> Figure:
    title = style.title(summary["name"], "throughput")
    figure = style.new_figure(title, _headline(summary), (9, 5.6))
    rates, backlog = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    unit = style.time_axis(backlog, records.end)
    draw_rates(rates, records, unit)
    rates.legend(loc="upper right", ncols=2, borderaxespad=0)
    draw_backlog(backlog, records, unit)
    figure.align_ylabels()
    return figure


def draw_rates(axes: Axes, records: Records, unit: float) -> None:
    coarse = timeline(records)
    edges = coarse.time / unit
    axes.stairs(coarse.finished_per_h, edges, fill=True, color=style.BLUE, alpha=0.15)
    for values, colour, name in (
        (coarse.released_per_h, style.ORANGE, "Released"),
        (coarse.finished_per_h, style.BLUE, "Finished"),
    ):
        axes.stairs(values, edges, baseline=None, color=colour, linewidth=1.8, label=name)
    axes.set_ylabel(f"Orders an hour, in steps of {wording.span(coarse.time[1])}")
    axes.set_ylim(0, max(axes.get_ylim()[1] * 1.12, 1))
    axes.yaxis.set_major_formatter(style.plain_numbers())
    style.shade_warmup(axes, records.warmup / unit)


def draw_backlog(axes: Axes, records: Records, unit: float) -> None:
    # On a long run, fewer steps would pass over the daily peaks.
    fine = timeline(records, 800 if records.end < 5 * DAY else 5_000)
    axes.fill_between(fine.time / unit, fine.open, color=style.GREY, alpha=0.25, linewidth=0)
    axes.plot(fine.time / unit, fine.open, color=style.GREY, linewidth=0.9)
    axes.set_ylabel("Open orders")
    axes.set_ylim(0, max(axes.get_ylim()[1], 1))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter(style.plain_numbers())
    style.shade_warmup(axes, records.warmup / unit, named=False)


def _headline(summary: Summary) -> str:
    fleet = wording.count(summary["vehicles"], "vehicle")
    mean, p95 = summary["service_time_mean_s"], summary["service_time_p95_s"]
    parts = [f"{fleet} finished no order in the measured time."]
    if mean is not None:
        parts = [
            f"{fleet} finished {wording.number(summary['throughput_per_h'])} orders an hour. "
            f"Service took {wording.span(mean)} on average; 95% within {wording.span(p95)}."
        ]
    if summary["overloaded"]:
        parts.append(wording.overload(summary["loads_lost"]))
    if summary["lower_bound"]:
        parts.append(wording.LOWER_BOUND)
    return " ".join(parts)
