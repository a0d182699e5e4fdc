"""Figures for each flow and order type, since a good overall figure can hide one starved line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.figures.times import (
    HOUR,
    Floats,
    OrderTimes,
    Rows,
    after_warmup,
    rows_by_flow,
    spread,
)
from sim.records import LineStop, Records

Figures = dict[str, float | None]

FLOW_FIGURES = (
    "count",
    "open",
    "wait_mean_s",
    "wait_p95_s",
    "wait_max_s",
    "service_time_mean_s",
    "service_time_p95_s",
    "service_time_max_s",
    "worst_hour_start_s",
    "worst_hour_service_time_s",
    "on_time",
    "line_stops",
    "line_stopped_s",
    "loads_lost",
)
TRUCK_FIGURES = ("trucks", "truck_time_mean_s", "truck_time_max_s", "yard_wait_mean_s")


@dataclass(frozen=True)
class Shipments:
    """What a deadline applies to: a truck with all its loads, or an order that has no truck."""

    group: Rows  # negative for a single order
    released: Floats
    due: Floats
    done: Floats  # NaN while any load is open


def flow_figures(records: Records, times: OrderTimes) -> dict[str, Figures]:
    stops: dict[str, list[LineStop]] = {}
    for stop in records.line_stops:
        if stop.flow >= 0:
            stops.setdefault(records.flows[stop.flow], []).append(stop)
    return {
        name: _figures(records, times, rows) | line_figures(records, stops.get(name, []))
        for name, rows in rows_by_flow(records).items()
    }


def shipments(records: Records, rows: Rows) -> Shipments:
    orders = records.orders
    keys = np.where(orders.group[rows] >= 0, orders.group[rows], rows - len(orders.group))
    order = np.argsort(keys, kind="stable")
    groups, starts = np.unique(keys[order], return_index=True)
    rows = rows[order]
    return Shipments(
        group=groups,
        released=np.minimum.reduceat(orders.released[rows], starts),
        due=np.fmin.reduceat(orders.due[rows], starts),
        done=np.maximum.reduceat(orders.done[rows], starts),
    )


def judged_shipments(records: Records, rows: Rows) -> Shipments:
    """Those that met or missed a deadline. An open one has missed it once its time has passed."""
    sent = shipments(records, rows)
    overdue = np.isnan(sent.done) & (sent.due <= records.end)
    judged = ~np.isnan(sent.due) & (after_warmup(records, sent.done) | overdue)
    return Shipments(*(column[judged] for column in vars(sent).values()))


def on_time(records: Records, rows: Rows) -> float | None:
    """The share that met its deadline."""
    if np.isnan(records.orders.due[rows]).all():
        return None
    sent = judged_shipments(records, rows)
    # The run keeps time in microseconds; a deadline is not rounded.
    return float(np.mean(sent.done <= sent.due + 1e-6)) if len(sent.due) else None


def line_figures(records: Records, stops: Sequence[LineStop]) -> Figures:
    """How often and how long a full buffer stopped a line after the warm-up."""
    seconds = lost = 0.0
    later = [stop for stop in stops if stop.end > records.warmup]
    for stop in later:
        inside = stop.end - max(stop.start, records.warmup)
        seconds += inside
        lost += stop.loads_lost * (inside / (stop.end - stop.start) if inside else 1)
    return {
        "line_stops": len(later),
        "line_stopped_s": round(seconds, 6),
        "loads_lost": round(lost),
    }


def _figures(records: Records, times: OrderTimes, rows: Rows) -> Figures:
    counted = rows[times.counted[rows]]
    done = records.orders.done[rows]
    return {
        "count": int(after_warmup(records, done).sum()),
        "open": int(np.isnan(done).sum()),
        **spread("wait", times.wait[counted]),
        **spread("service_time", times.service[counted]),
        **_worst_hour(records.orders.released[counted], times.service[counted]),
        "on_time": on_time(records, rows),
        **_truck_figures(records, times, rows[records.orders.group[rows] >= 0]),
    }


def _worst_hour(released: Floats, service: Floats) -> Figures:
    """The hour of the clock whose orders had the longest mean service time."""
    if not len(released):
        return {"worst_hour_start_s": None, "worst_hour_service_time_s": None}
    hours, hour_of = np.unique(np.floor(released / HOUR), return_inverse=True)
    means = np.bincount(hour_of, service) / np.bincount(hour_of)
    return {
        "worst_hour_start_s": float(hours[means.argmax()] * HOUR),
        "worst_hour_service_time_s": round(float(means.max()), 6),
    }


def _truck_figures(records: Records, times: OrderTimes, rows: Rows) -> Figures:
    if not len(rows):
        return {}
    trucks = shipments(records, rows)
    finished = after_warmup(records, trucks.done)
    open_and_counted = rows[times.counted[rows] & np.isnan(records.orders.done[rows])]
    counted = finished | np.isin(trucks.group, records.orders.group[open_and_counted])
    at_door = {visit.group: visit.start for visit in records.door_visits}
    docked = np.array([at_door.get(group, np.nan) for group in trucks.group.tolist()])
    stay = spread("truck_time", (np.fmin(trucks.done, records.end) - trucks.released)[counted])
    yard = spread("yard_wait", (docked - trucks.released)[counted & ~np.isnan(docked)])
    figures = {"trucks": int(finished.sum()), **stay, **yard}
    return {name: figures[name] for name in TRUCK_FIGURES}
