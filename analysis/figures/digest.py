"""A run's figures in words and numbers, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from analysis import wording
from analysis.figures.summary import Summary

_FLOW_COLUMNS = {
    "count": "Finished",
    "wait_mean_s": "Mean wait",
    "service_time_mean_s": "Mean service",
    "service_time_p95_s": "p95",
    "service_time_max_s": "Longest",
    "on_time": "On time",
}


class FlowTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    note: str  # says so if flows were left out


def flow_table(summary: Summary, most: int) -> FlowTable:
    flows = summary["flows"]
    columns = [c for c in _FLOW_COLUMNS if any(flow[c] is not None for flow in flows.values())]
    names, note = list(flows), ""
    if len(names) > most:
        names = sorted(names, key=lambda name: -(flows[name]["service_time_p95_s"] or 0))
        note = f"The {most} slowest of {len(names)} flows; summary.json has them all."
    return FlowTable(
        ["Flow", *(_FLOW_COLUMNS[column] for column in columns)],
        [[n, *(wording.amount(c, flows[n][c]) for c in columns)] for n in names[:most]],
        note,
    )


def facts(summary: Summary) -> Iterator[tuple[str, str]]:
    shown = {
        name: wording.amount(name, value)
        for name, value in summary.items()
        if value is None or isinstance(value, int | float)
    }
    yield "Orders", "{orders_completed} of {orders_released} finished".format(**shown)
    for reason, orders in summary["open_reasons"].items():
        yield "", f"{orders:,} open: {reason}"
    yield "Throughput", "{throughput_per_h}, with {offered_per_h} offered".format(**shown)
    if summary["service_time_mean_s"] is not None:
        service = "mean {service_time_mean_s}, p95 {service_time_p95_s}".format(**shown)
        yield "Service time", service + (" (a lower bound)" if summary["lower_bound"] else "")
    if summary["on_time"] is not None:
        yield "On time", shown["on_time"]
    yield "Utilization", shown["utilization"]
    shares = [(name, share) for name, share in summary["time_shares"].items() if share]
    yield "Vehicle time", ", ".join(f"{s:.0%} {name.replace('_', ' ')}" for name, s in shares)
    yield "Distance", shown["distance_m"]
    if summary["peak_fill"] is not None:
        stock = "{stock_start} loads at the start, {stock_end} at the end; {peak_fill} full at most"
        yield "Stock", (stock + ("; {shifts} shifted" if summary["shifts"] else "")).format(**shown)
    if summary["battery_min"] is not None:
        emptied = "; {batteries_emptied} ran empty" if summary["batteries_emptied"] else ""
        yield "Batteries", ("{charges} charges, lowest {battery_min}" + emptied).format(**shown)
    if summary["breakdowns"]:
        yield "Breakdowns", shown["breakdowns"]
    if summary["line_stops"]:
        stopped = wording.span(summary["line_stopped_s"])
        yield (
            "Line stops",
            f"{shown['line_stops']}, {stopped} in all; {shown['loads_lost']} loads lost",
        )
