"""A run's floor maps: traffic, blocked time, fill and the neuron's availability."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import Colormap

from analysis import wording
from analysis.figures.times import HOUR, Floats, measured_time
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.drawing import FloorSheet, shades
from analysis.report.floor.plan import FloorPlan, arc_lines, place_labels
from analysis.report.locations import Histories, value_range

if TYPE_CHECKING:
    from analysis.running import RunResult

_NAMED = 3


def floor_maps(
    result: RunResult, plan: FloorPlan, histories: Histories | None
) -> Iterator[FloorSheet]:
    if measured_time(result.records) and result.records.arc_traffic.any():
        yield _traffic(result, plan)
        yield _blocked(result, plan)
    if histories is None:
        return
    fill = histories.measured_mean(histories.fill)
    caption = "Each location's mean stock, as a share of its slots."
    sheet = _sheet("map-fill", "How full each location is", caption, plan)
    yield _by_location(sheet, fill, colours.FILL, "Empty", "Full")
    if histories.availability is not None:
        mean = histories.measured_mean(histories.availability)
        low, high, *texts = value_range(mean)
        caption = "The storage neuron's mean score. A load goes to the highest that has room."
        sheet = _sheet("map-availability", "Availability", caption, plan)
        yield _by_location(sheet, (mean - low) / (high - low), colours.AVAILABILITY, *texts)


def _sheet(name: str, title: str, caption: str, plan: FloorPlan) -> FloorSheet:
    """A large floor gets the whole width of the page, unless it would then be too tall."""
    across, up = plan.size
    return FloorSheet(
        name, title, caption, plan, 11 if across > max(70 * plan.cell, 1.35 * up) else 6
    )


def _by_location(sheet: FloorSheet, shares: Floats, scale: Colormap, *ends: str) -> FloorSheet:
    sheet.shade(sheet.plan.locations, shares, scale)
    sheet.draw_marks()
    sheet.key(scale, *ends)
    return sheet


def _traffic(result: RunResult, plan: FloorPlan) -> FloorSheet:
    records, places = result.records, result.records.places
    ends = np.sort([places.arc_from, places.arc_to], axis=0).astype(np.int64)
    _, first, pair = np.unique(
        ends[0] * len(places.names) + ends[1], return_index=True, return_inverse=True
    )
    passes = np.bincount(pair, records.arc_traffic)
    lines, passes = arc_lines(places)[first][passes > 0], passes[passes > 0]
    # On a large floor the edge into one dock would leave only pale shades for the rest.
    most = np.percentile(passes, 99.5) if len(passes) > 400 else passes.max()
    hourly = wording.number(most / measured_time(records) * HOUR, 2)
    sheet = _sheet("map-traffic", "Traffic", "Vehicles an hour, both directions together.", plan)
    sheet.fill(plan.locations, colours.SHELF)
    widest = np.clip(sheet.points(plan.cell * 0.75), 2, 9)
    for share, chosen in shades(passes / most):
        sheet.stroke(lines[chosen], colours.TRAFFIC(share), widest * (0.35 + 0.65 * share**0.5))
    sheet.draw_marks()
    sheet.key(colours.TRAFFIC, "0", f"{'≥ ' if most < passes.max() else ''}{hourly} an hour")
    return sheet


def _blocked(result: RunResult, plan: FloorPlan) -> FloorSheet:
    places, blocked = result.records.places, result.records.blocked
    worst = np.argsort(-blocked, kind="stable")
    worst = worst[blocked[worst] > blocked.max() / 400]
    labels = place_labels(result.site.layout)
    names = [labels.get(places.names[place], places.names[place]) for place in worst[:_NAMED]]
    spans = [f"{n} ({wording.span(blocked[p])})" for n, p in zip(names, worst, strict=False)]
    caption = "No vehicle had to wait for another."
    if spans:
        caption = f"Most at {wording.listing(spans)}."
    if result.bottleneck.places:
        caption += f" A ring marks the limit: {result.bottleneck.name}."
    sheet = _sheet("map-blocked", "Where vehicles were blocked", caption, plan)
    sheet.fill(plan.locations, colours.SHELF)
    sheet.draw_marks()
    if spans:
        widest = np.clip(sheet.points(plan.cell * 2), 3 * sheet.width, 4 * sheet.width)
        areas = widest**2 * blocked[worst] / blocked.max()
        look = {"alpha": 0.6, "linewidths": 0, "zorder": 5, "clip_on": False}
        sheet.floor.scatter(places.x[worst], places.y[worst], areas, style.RED, **look)  # type: ignore[arg-type]
        text = f"By area; the largest circle is {wording.span(blocked.max())}"
        sheet.foot_text(sheet.width - 0.3, text, ha="right")
    _ring_limit(sheet, result)
    return sheet


def _ring_limit(sheet: FloorSheet, result: RunResult) -> None:
    places, named = result.records.places, set(result.bottleneck.places)
    rows = [row for row, name in enumerate(places.names) if name in named]
    if not rows:
        return
    x, y = places.x[rows], places.y[rows]
    size = np.clip(sheet.points(sheet.plan.cell * 1.7), 12, 34)
    sheet.floor.scatter(
        x, y, size**2, "none", edgecolors=style.INK, linewidths=1.3, zorder=6, clip_on=False
    )
