"""The pictures of a comparison. Each function gives one figure."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis import wording
from analysis.experiments.outcome import QUANTILES, TIMELINE_STEPS
from analysis.figures.timeline import steady_steps, time_grid
from analysis.figures.times import HOUR, Floats
from analysis.plots import style
from analysis.plots.intervals import draw_intervals, draw_keeping_up
from analysis.studies.comparison import Comparison, Variant
from analysis.studies.statistics import estimate, sample
from analysis.studies.verdict import percent_change
from scenarios import ScenarioError, units

MOST_LINES = 12
MOST_ROWS = 40
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)\s*([a-z/%]*)")
_MIXED_UNITS: tuple[tuple[Callable[[str], float], str, float], ...] = (
    (units.seconds, "s", 1),
    (units.fraction, "%", 100),
    (units.per_second, "/h", HOUR),
)
_FINDING_COLOURS = {"better": style.BLUE, "worse": style.RED}


def comparison_plots(comparison: Comparison) -> Iterator[tuple[str, Figure]]:
    """Each picture that applies, with the name of its file."""
    variants = [variant for variant in comparison.variants if variant.runs]
    if not variants:
        return
    yield "comparison", verdict_plot(comparison, variants[:MOST_ROWS])
    for key in comparison.keys:
        if _numbers(variants, key):
            yield "by_" + re.sub(r"\W+", "_", key), trend_plot(comparison, variants, key)
    yield "throughput", throughput_plot(comparison, variants)
    yield "offered_load", offered_load_plot(comparison, variants)
    yield "service_times", service_times_plot(comparison, variants)


def verdict_plot(comparison: Comparison, variants: Sequence[Variant]) -> Figure:
    """The means beside the paired differences, which are what decides."""
    name = comparison.figure
    figure = _figure(
        comparison, wording.label(name), comparison.verdict[0], 2.2 + 0.36 * len(variants)
    )
    found = {d.variant: d for d in comparison.contrasts if d.figure == name}
    panels = figure.subplots(1, 2 if found else 1, sharey=True, squeeze=False)[0]
    means, gaps = panels[0], panels[-1]
    for row, variant in enumerate(variants):
        value = variant.estimates.get(name)
        if value and value.mean is not None:
            look = {"alpha": 0.35, "hatch": "//"} if variant.lower_bound else {"alpha": 0.8}
            means.barh(row, value.mean, 0.6, color=_look(comparison, variant)["color"], **look)
            draw_intervals(means, [row], [value], across=True, color=style.INK, marker="")
        if difference := found.get(variant.label):
            colour = _FINDING_COLOURS.get(difference.finding, style.GREY)
            draw_intervals(gaps, [row], [difference.estimate], across=True, color=colour)
            words = f"{percent_change(difference.relative)}, " if difference.relative else ""
            _margin_note(gaps, row, words + difference.finding, colour)
        elif found:
            _margin_note(gaps, row, "baseline", style.GREY)
    means.set_yticks(range(len(variants)), [_name(variant, 36) for variant in variants])
    means.set_ylim(len(variants) - 0.4, -0.6)
    for axes in panels:
        axes.grid(axis="y", visible=False)
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0, labelcolor=style.INK)
        style.figure_axis(axes, name, "x")
        axes.xaxis.set_major_locator(MaxNLocator(5))
    if found:
        unit = wording.unit(name)
        gaps.axvline(0, color=style.GREY, linewidth=1)
        gaps.spines["left"].set_visible(False)
        gaps.margins(x=0.12)
        gaps.set_xlabel(f"Paired difference{f' ({unit})' if unit else ''}, 95% interval")
    return figure


def trend_plot(comparison: Comparison, variants: Sequence[Variant], key: str) -> Figure:
    """The deciding figure against a varied number, with a line for each mix of the other keys."""
    name = comparison.figure
    figure = _figure(comparison, f"{wording.label(name)} by {key}", _intervals(comparison))
    axes = figure.subplots()
    numbers, unit = _numbers(variants, key) or ({}, "")
    lines = _lines(variants, [key])
    for index, (label, members) in enumerate(list(lines.items())[:MOST_LINES]):
        members = sorted(
            (v for v in members if name in v.estimates), key=lambda v: numbers[v.label]
        )
        at = [numbers[variant.label] for variant in members]
        values = [variant.estimates[name] for variant in members]
        hollow = [variant.overloaded for variant in members]
        draw_intervals(axes, at, values, hollow, label=style.shorten(label), **style.series(index))
    axes.set_xlabel(style.shorten(key) + (f" ({unit})" if unit else ""))
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(n.is_integer() for n in numbers.values())))
    style.figure_axis(axes, name)
    style.fit_range(axes, [v.estimates[name].mean for v in variants if name in v.estimates])
    style.legend(axes, overloaded=any(variant.overloaded for variant in variants))
    return figure


def throughput_plot(comparison: Comparison, variants: Sequence[Variant]) -> Figure:
    replicated = comparison.replications > 1
    about = "Means of the replications, with 95% intervals." if replicated else ""
    figure = _figure(comparison, "throughput over time", about + _left_out(variants))
    axes = figure.subplots()
    runs = [outcome.timeline for variant in variants for outcome in variant.runs.values()]
    longest = max(runs, key=lambda timeline: float(timeline.time[-1]))
    grid = time_grid(longest.time[-1], min(steady_steps(longest.released[-1]), TIMELINE_STEPS))
    unit = style.time_axis(axes, grid[-1])
    middles = (grid[:-1] + grid[1:]) / 2 / unit
    for variant in variants[:MOST_LINES]:
        steps = [estimate(column) for column in _rates(variant, grid).T]
        look = _look(comparison, variant)
        axes.plot(middles, sample(step.mean for step in steps), label=_name(variant), **look)
        low, high = sample(step.low for step in steps), sample(step.high for step in steps)
        axes.fill_between(middles, low, high, color=look["color"], alpha=0.15, linewidth=0)
    warmup = variants[0].site.scenario.warmup
    style.shade_warmup(axes, float(warmup) / unit)
    style.figure_axis(axes, "throughput_per_h")
    axes.set_ylim(0, axes.get_ylim()[1] * 1.06)
    style.legend(axes)
    return figure


def offered_load_plot(comparison: Comparison, variants: Sequence[Variant]) -> Figure:
    about = "A fleet that keeps up lies on the diagonal; one below it falls behind."
    figure = _figure(comparison, "throughput against offered load", about)
    axes = figure.subplots()
    lines = _lines(variants, [key for key in comparison.keys if key.startswith("demand")])
    for index, (label, members) in enumerate(list(lines.items())[:MOST_LINES]):
        members = sorted(members, key=lambda v: v.estimates["offered_per_h"].mean or 0)
        offered = [variant.estimates["offered_per_h"].mean or 0 for variant in members]
        served = [variant.estimates["throughput_per_h"] for variant in members]
        hollow = [variant.overloaded for variant in members]
        look = style.series(index)
        look["marker"] = style.MARKERS[index % len(style.MARKERS)]
        draw_intervals(axes, offered, served, hollow, label=style.shorten(label), **look)
    draw_keeping_up(axes)
    style.legend(axes, overloaded=any(variant.overloaded for variant in variants))
    return figure


def service_times_plot(comparison: Comparison, variants: Sequence[Variant]) -> Figure:
    about = "From an order's release to the end of its set-down. Further left is faster."
    figure = _figure(comparison, "service times", about + _left_out(variants))
    axes = figure.subplots()
    tails = []
    for variant in variants[:MOST_LINES]:
        runs = [o.service_quantiles for o in variant.runs.values() if len(o.service_quantiles)]
        if runs:
            points = [estimate(column) for column in np.array(runs).T]
            look = _look(comparison, variant)
            axes.plot(sample(p.mean for p in points), QUANTILES, label=_name(variant), **look)
            low, high = sample(p.low for p in points), sample(p.high for p in points)
            axes.fill_betweenx(QUANTILES, low, high, color=look["color"], alpha=0.15, linewidth=0)
            tails.append(points[-2].mean or 0)
    longest = max(tails, default=0) * 1.05 or 1
    if tails and longest > 15 * min(tails) > 0:
        axes.set_xscale("log")
    axes.set_xlim(0 if axes.get_xscale() == "linear" else min(tails) / 10, longest)
    axes.set_ylim(0, 1.02)
    axes.set_xlabel("Service time (s)")
    axes.set_ylabel("Orders served within this time")
    axes.xaxis.set_major_formatter(style.plain_numbers())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    style.legend(axes)
    return figure


def _figure(comparison: Comparison, what: str, about: str, height: float = 5) -> Figure:
    return style.new_figure(style.title(comparison.site.scenario.name, what), about, (9, height))


def _intervals(comparison: Comparison) -> str:
    if comparison.basis == "none":
        return "One run of each variant."
    return f"Means with 95% intervals, from one {comparison.basis} to the next."


def _left_out(variants: Sequence[Variant]) -> str:
    return f" The first {MOST_LINES} of {len(variants)} variants." * (len(variants) > MOST_LINES)


def _margin_note(axes: Axes, row: int, text: str, colour: str) -> None:
    axes.text(1.02, row, text, transform=axes.get_yaxis_transform(), va="center", color=colour)


def _name(variant: Variant, width: int = 48) -> str:
    marks = " (lower bound)" * variant.lower_bound + " (overloaded)" * variant.overloaded
    return style.shorten(variant.label, width) + marks


def _look(comparison: Comparison, variant: Variant) -> dict[str, Any]:
    """A variant has the same colour in every picture."""
    return style.series([each.label for each in comparison.variants].index(variant.label))


def _rates(variant: Variant, grid: Floats) -> Floats:
    """Orders finished an hour: a row for each run, a column for each step, NaN past its end."""
    rows = []
    for timeline in (outcome.timeline for outcome in variant.runs.values()):
        finished = np.diff(np.interp(grid, timeline.time, timeline.finished))
        seconds = np.diff(np.minimum(grid, timeline.time[-1]))
        rows.append(finished / np.where(seconds > 0, seconds, np.nan) * HOUR)
    return np.array(rows)


def _lines(variants: Sequence[Variant], along: Sequence[str]) -> dict[str, list[Variant]]:
    """Variants that differ only in the keys `along` lie on one line."""
    lines: dict[str, list[Variant]] = {}
    for variant in variants:
        rest = [
            f"{k.rpartition('.')[2]}={v}" for k, v in variant.settings.items() if k not in along
        ]
        label = ", ".join(rest) if along else variant.label
        lines.setdefault(label + " (lower bound)" * variant.lower_bound, []).append(variant)
    return lines


def _numbers(variants: Sequence[Variant], key: str) -> tuple[dict[str, float], str] | None:
    """Each variant's value of `key` and their unit, if they are numbers that can share an axis."""
    matches = {variant.label: _NUMBER.fullmatch(variant.settings[key]) for variant in variants}
    found = {label: match for label, match in matches.items() if match}
    if len(found) < len(matches) or len({match[0] for match in found.values()}) < 2:
        return None
    if len(typed := {match[2] for match in found.values()}) == 1:
        return {label: float(match[1]) for label, match in found.items()}, typed.pop()
    for read, unit, factor in _MIXED_UNITS:
        with suppress(ScenarioError):
            return {label: read(match[0]) * factor for label, match in found.items()}, unit
    return None
