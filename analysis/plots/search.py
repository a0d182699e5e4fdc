"""The pictures of `size` and `capacity`: each figure against the values that were tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.plots import style
from analysis.plots.intervals import draw_intervals, draw_keeping_up
from analysis.studies.probes import Probe
from analysis.studies.search import Capacity, Search


def search_plots(search: Search) -> Iterator[tuple[str, Figure]]:
    """Each picture that applies, with the name of its file."""
    probes = [probe for probe in search.probes if probe.outcomes and not probe.fresh]
    if probes:
        yield search.command, search_plot(search, probes)
    if probes and isinstance(search, Capacity):
        yield "offered_load", offered_load_plot(search, probes)


def search_plot(search: Search, probes: Sequence[Probe]) -> Figure:
    demand = isinstance(search, Capacity)
    names = list(dict.fromkeys(target.figure for target in search.targets))
    names = names or ["throughput_per_h", "service_time_mean_s"]
    title = style.title(search.site.scenario.name, "capacity" if demand else "fleet size")
    figure = style.new_figure(title, search.verdict[0], (9, 2.4 + 2.5 * len(names)))
    panels = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for axes, name in zip(panels, names, strict=True):
        _panel(axes, search, probes, name)
    last = panels[-1]
    last.set_xlabel("Demand (demand.scale)" if demand else "Vehicles")
    if demand:
        last.xaxis.set_major_formatter(PercentFormatter(1))
    else:
        last.xaxis.set_major_locator(MaxNLocator(14, integer=True, min_n_ticks=1))
    style.legend(last, overloaded=any(probe.overloaded for probe in probes))
    figure.align_ylabels()
    return figure


def offered_load_plot(search: Search, probes: Sequence[Probe]) -> Figure:
    title = style.title(search.site.scenario.name, "throughput against offered load")
    figure = style.new_figure(title, search.verdict[0])
    axes = figure.subplots()
    offered = [probe.estimate("offered_per_h").mean or 0 for probe in probes]
    served = [probe.estimate("throughput_per_h") for probe in probes]
    hollow = [probe.overloaded for probe in probes]
    draw_intervals(axes, offered, served, hollow, color=style.BLUE, label=_points(probes))
    draw_keeping_up(axes)
    style.legend(axes, overloaded=any(hollow))
    return figure


def _panel(axes: Axes, search: Search, probes: Sequence[Probe], name: str) -> None:
    values = [probe.estimate(name) for probe in probes]
    hollow = [probe.overloaded for probe in probes]
    at = [probe.value for probe in probes]
    draw_intervals(axes, at, values, hollow, color=style.BLUE, label=_points(probes))
    bounds = [target.bound for target in search.targets if target.figure == name]
    for bound in bounds:
        axes.axhline(bound, color=style.RED, linewidth=1.2, linestyle="dashed", label="target")
    if answer := search.answer:
        axes.axvline(answer.value, color=style.GREEN, linewidth=1.2, label="answer", zorder=1)
    style.figure_axis(axes, name)
    style.fit_range(axes, [*(value.mean for value in values), *bounds])


def _points(probes: Sequence[Probe]) -> str:
    return "mean and 95% interval" if any(len(p.outcomes) > 1 for p in probes) else "one run"
