"""The figures of `summary.json`."""

from __future__ import annotations

from typing import Any

import numpy as np

from analysis.figures.flows import Figures, flow_figures, line_figures, on_time
from analysis.figures.overload import backlog_growth, is_overloaded
from analysis.figures.times import HOUR, after_warmup, measured_time, order_times, spread
from scenarios.site import Site
from sim.records import Records, TimeUse

Summary = dict[str, Any]

# The numbers that every summary has, in the order of the columns of `runs.csv`.
RUN_FIGURES = (
    "orders_released",
    "orders_completed",
    "orders_open",
    "stock_start",
    "stock_end",
    "throughput_per_h",
    "offered_per_h",
    "service_time_mean_s",
    "service_time_p95_s",
    "service_time_max_s",
    "wait_mean_s",
    "wait_p95_s",
    "wait_max_s",
    "on_time",
    "utilization",
    "distance_m",
    "overloaded",
    "backlog_growth",
    "charges",
    "battery_min",
    "batteries_emptied",
    "breakdowns",
    "shifts",
    "peak_fill",
    "line_stops",
    "line_stopped_s",
    "loads_lost",
    "bays_added",
    "edges_driven",
    "cpu_s",
)
SHARE_FIGURES = tuple(f"time_shares.{use.name.lower()}" for use in TimeUse)


def summarise(site: Site, records: Records) -> Summary:
    orders = records.orders
    completed = int((~np.isnan(orders.done)).sum())
    growth = backlog_growth(site, records)
    slots = sum(location.capacity for location in site.layout.locations)
    times = service_figures(records)
    flows = times.pop("flows")
    return {
        "name": site.scenario.name,
        "seed": site.scenario.seed,
        "vehicles": len(records.time_on_orders),
        "warmup_s": records.warmup,
        "end_s": records.end,
        "orders_released": len(orders.released),
        "orders_completed": completed,
        "orders_open": len(orders.released) - completed,
        "open_reasons": dict(orders.open_reasons),
        "stock_start": int(records.stock_start.sum()),
        "stock_end": int(records.stock_end.sum()),
        **_rates(records),
        **times,
        "on_time": on_time(records, np.arange(len(orders.released))),
        **_fleet_figures(records),
        "overloaded": is_overloaded(growth),
        "backlog_growth": round(growth, 3),
        "lower_bound": is_lower_bound(site),
        "shifts": int(orders.shifts[after_warmup(records, orders.done)].sum()),
        "peak_fill": int(records.stock_peak) / slots if slots else None,
        **line_figures(records, records.line_stops),
        "flows": flows,
        "assumptions": list(records.assumptions),
        "notes": _notes(site, records),
        "bays_added": int(records.bays_added),
        "edges_driven": int(records.edges_driven),
        "cpu_s": float(records.cpu_s),
    }


def service_figures(records: Records, *, aged: bool = False) -> Summary:
    """Waits and service times, overall and by flow. If `aged`, open orders count at their age."""
    times = order_times(records, aged=aged)
    return {
        **spread("service_time", times.service[times.counted]),
        **spread("wait", times.wait[times.counted]),
        "flows": flow_figures(records, times),
    }


def flatten(summary: Summary) -> Figures:
    """The numbers alone, under names such as `utilization` and `trucks.on_time`."""
    flat: Figures = {name: summary[name] for name in RUN_FIGURES if name in summary}
    for group, figures in [
        ("time_shares", summary.get("time_shares", {})),
        *summary["flows"].items(),
    ]:
        flat |= {f"{group}.{name}": value for name, value in figures.items()}
    return flat


def is_lower_bound(site: Site) -> bool:
    return bool(site.scenario.policy.routing.name == "free_flow")


def _rates(records: Records) -> Figures:
    hours = measured_time(records) / HOUR
    events = {"throughput_per_h": records.orders.done, "offered_per_h": records.orders.released}
    return {
        name: int(after_warmup(records, times).sum()) / hours if hours else 0.0
        for name, times in events.items()
    }


def _fleet_figures(records: Records) -> Summary:
    fleet_time = measured_time(records) * len(records.time_on_orders)

    def share(seconds: float) -> float:
        return round(float(seconds) / fleet_time, 12) if fleet_time else 0.0

    return {
        "utilization": share(records.time_on_orders.sum()),
        "time_shares": {use.name.lower(): share(records.time_use[:, use].sum()) for use in TimeUse},
        "distance_m": round(float(records.distance.sum()), 6),
        "charges": int(records.charges),
        "battery_min": None if records.battery_min is None else float(records.battery_min),
        "batteries_emptied": int(records.batteries_emptied),
        "breakdowns": int(records.breakdowns),
    }


def _notes(site: Site, records: Records) -> list[str]:
    notes = [*site.notes, *records.notes]
    if records.warmup and not measured_time(records):
        notes.append("The run ended within its warm-up, so nothing was measured. Shorten `warmup`.")
    return list(dict.fromkeys(notes))
