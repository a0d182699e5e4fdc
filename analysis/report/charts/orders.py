"""Charts of the orders: their rates, their backlog, their times and their deadlines."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis import wording
from analysis.figures.flows import judged_shipments
from analysis.figures.times import Floats, order_times, rows_by, rows_by_flow
from analysis.plots import style
from analysis.plots.throughput import draw_backlog, draw_rates
from analysis.report.picture import Sheet, abridged, swatches
from scenarios.site import OrderType
from sim.records import Records

if TYPE_CHECKING:
    from analysis.running import RunResult

_MOST_DOTS = 500
_PARTS = (
    ("Waiting to start", style.ORANGE),
    ("Travel to the load", style.SKY),
    ("Travel with the load", style.BLUE),
    ("Handling", style.GREEN),
)


def order_charts(result: RunResult) -> Iterator[Sheet]:
    records = result.records
    if not len(records.orders.released):
        return
    yield _rates(records)
    yield _backlog(records)
    if order_times(records).counted.any():
        yield _service_times(records)
        yield _service_parts(records)
    if used := deadline_shares(records):
        yield _deadlines(result, used)


def _rates(records: Records) -> Sheet:
    caption = "Where the fleet keeps up, finished orders follow released ones."
    sheet = Sheet("orders", "Orders released and finished", caption)
    axes = sheet.axes()
    draw_rates(axes, records, style.time_axis(axes, records.end))
    sheet.legend(axes.get_legend_handles_labels()[0])
    return sheet


def _backlog(records: Records) -> Sheet:
    sheet = Sheet("backlog", "Backlog", "Orders that are released and not yet finished.")
    axes = sheet.axes()
    draw_backlog(axes, records, style.time_axis(axes, records.end))
    return sheet


def _service_times(records: Records) -> Sheet:
    caption = "From release to the end of the set-down. A dot marks the 95th percentile."
    sheet = Sheet("service-times", "Service time by order type", caption)
    axes, times = sheet.axes(), order_times(records)
    service, kinds = times.service[times.counted], records.orders.type[times.counted]
    shares = np.linspace(0, 1, 201)
    curves = {kind: np.quantile(service[rows], shares) for kind, rows in rows_by(kinds)}
    longest = (
        max(curve[-3] for curve in curves.values()) * 1.08
    )  # an outlier must not set the scale
    unit = _duration_axis(axes, longest, "Service time")
    for kind, curve in curves.items():
        name, colour = OrderType(kind).name.capitalize(), style.PALETTE[kind]
        label = f"{name}: 95% in {wording.span(curve[190])}"
        axes.plot(curve / unit, shares, color=colour, label=label, marker="o", markevery=[190])
    axes.set(ylabel="Orders finished within it", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right", fontsize=9)
    return sheet


def service_parts(records: Records) -> dict[str, Floats]:
    """Each flow's mean seconds in each of the four parts of its service time."""
    orders, counted = records.orders, order_times(records).counted
    parts = (
        orders.assigned - orders.released,
        orders.pick_start - orders.assigned,
        orders.drop_start - orders.picked,
        orders.picked - orders.pick_start + orders.done - orders.drop_start,
    )
    finished = {name: rows[counted[rows]] for name, rows in rows_by_flow(records).items()}
    return {
        name: np.array([part[rows].mean() for part in parts])
        for name, rows in finished.items()
        if len(rows)
    }


def _service_parts(records: Records) -> Sheet:
    parts = service_parts(records)
    names, note = _worst({name: seconds.sum() for name, seconds in parts.items()}, "slowest", 10)
    caption = f"The mean order of each flow and type. Travel includes being blocked.{note}"
    sheet = Sheet("service-parts", "Where the service time goes", caption)
    axes = _rows_axes(sheet, names)
    seconds = np.array([parts[name] for name in names])
    unit = _duration_axis(axes, seconds.sum(axis=1).max(), "Mean service time")
    lefts = seconds.cumsum(axis=1) - seconds
    for part, (_, colour) in enumerate(_PARTS):
        widths, starts = seconds[:, part] / unit, lefts[:, part] / unit
        axes.barh(range(len(names)), widths, 0.58, starts, color=colour)
    for row, total in enumerate(seconds.sum(axis=1)):
        axes.text(total / unit, row, f"  {wording.span(total)}", va="center", size=9)
    sheet.legend(swatches(_PARTS), columns=2)
    return sheet


def deadline_shares(records: Records) -> dict[str, tuple[Floats, Floats]]:
    """By flow: when each truck or order came, and the share of its allowed time that it took."""
    in_a_flow = records.orders.flow >= 0
    used = {}
    for name, rows in rows_by_flow(records).items():
        rows_due = rows[~np.isnan(records.orders.due[rows])]
        # An order type is shown only for deadlines that belong to no flow.
        if not len(rows_due) or (name not in records.flows and in_a_flow[rows_due].all()):
            continue
        sent = judged_shipments(records, rows)
        taken = np.fmin(sent.done, records.end) - sent.released
        if len(taken):
            used[name] = sent.released, taken / np.maximum(sent.due - sent.released, 1)
    return used


def _deadlines(result: RunResult, used: dict[str, tuple[Floats, Floats]]) -> Sheet:
    on_time = {name: result.summary["flows"][name]["on_time"] for name in used}
    names, note = _worst({name: -share for name, share in on_time.items()}, "latest", 6)
    caption = f"A mark is a truck, or an order with a deadline of its own.{note}"
    sheet = Sheet("deadlines", "Each flow against its deadline", caption)
    axes = sheet.axes(top=0.2 + 0.17 * math.ceil(len(names) / 2))
    unit = style.time_axis(axes, result.records.end)
    for index, name in enumerate(names):
        time, share = used[name]
        # An even sample by rank keeps the best, the worst and the share that is late.
        ranks = np.linspace(0, len(share) - 1, min(len(share), _MOST_DOTS)).astype(int)
        rows = np.argsort(share)[ranks]
        label = f"{abridged(name, 20)}: {wording.amount('on_time', on_time[name])} on time"
        look: Any = {"markersize": 5 if len(rows) < 100 else 3, "markeredgewidth": 0, "alpha": 0.8}
        marker, colour = style.MARKERS[index % len(style.MARKERS)], style.PALETTE[index]
        axes.plot(
            time[rows] / unit, share[rows], marker, color=colour, label=label, clip_on=False, **look
        )
    sheet.legend(axes.get_lines(), columns=2)
    top = max(1.25, axes.dataLim.y1 * 1.08)
    axes.axhspan(1, top, color=style.RED, alpha=0.07, linewidth=0)
    axes.axhline(1, color=style.RED, linewidth=1)
    axes.text(0.008, 0.98, "Late", transform=axes.transAxes, color=style.RED, size=9, va="top")
    axes.set(ylim=(0, top), ylabel="Share of the allowed time")
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2.5, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return sheet


def _worst(badness: dict[str, float], word: str, most: int) -> tuple[list[str], str]:
    """The names that are shown, and a note if some are not."""
    if len(badness) <= most:
        return list(badness), ""
    names = sorted(badness, key=lambda name: -badness[name])[:most]
    return names, f" The {most} {word} of {len(badness):,}."


def _rows_axes(sheet: Sheet, names: list[str]) -> Axes:
    labels = [abridged(name, 24) for name in names]
    axes = sheet.axes(left=0.3 + 0.078 * max(map(len, labels)), right=0.75, top=0.5)
    spare = max(3 - len(names), 0) / 2
    axes.set_yticks(range(len(names)), labels, color=style.INK, size=9)
    axes.set_ylim(len(names) - 0.5 + spare, -0.5 - spare)
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    return axes


def _duration_axis(axes: Axes, longest: float, label: str) -> float:
    unit = style.time_axis(axes, longest)
    axes.set_xlabel(f"{label} ({style.time_unit(longest)[1]})")
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    return unit
