"""Numbers and names as people read them, for the terminal, plots and reports alike."""

from __future__ import annotations

import math
from collections.abc import Iterable

LOWER_BOUND = "Vehicles pass through each other (free_flow), so these times are a lower bound."

_LABELS = {
    "service_time_mean_s": "mean service time",
    "service_time_p95_s": "95th percentile of service time",
    "service_time_max_s": "longest service time",
    "wait_mean_s": "mean wait",
    "wait_p95_s": "95th percentile of wait",
    "wait_max_s": "longest wait",
    "truck_time_mean_s": "mean time for a truck",
    "truck_time_max_s": "longest time for a truck",
    "yard_wait_mean_s": "mean wait in the yard",
    "worst_hour_service_time_s": "mean service time in the worst hour",
    "throughput_per_h": "throughput",
    "offered_per_h": "offered load",
    "on_time": "share on time",
    "battery_min": "lowest charge",
    "cpu_s": "CPU time",
}
_SHARES = ("utilization", "on_time", "battery_min", "peak_fill")


def overload(loads_lost: float | None) -> str:
    """A line that is stopped makes no backlog, so its overload shows as lost output."""
    sign = (
        "The backlog stops a line or keeps growing" if loads_lost else "The backlog keeps growing"
    )
    return f"{sign}, so the service times understate the truth."


def label(figure: str) -> str:
    """`trucks.on_time` as `share on time (trucks)`."""
    group, _, name = figure.rpartition(".")
    words = _LABELS.get(name) or name.removesuffix("_s").removesuffix("_m").replace("_", " ")
    if group == "time_shares":
        return f"share of time {words}"
    return f"{words} ({group})" if group else words


def unit(figure: str) -> str:
    """`s`, `m`, `orders/h`, `%` for a figure that runs from 0 to 1, or nothing for a count."""
    if figure.rpartition(".")[2] in _SHARES or figure.startswith("time_shares."):
        return "%"
    suffixes = {"_s": "s", "_m": "m", "_per_h": "orders/h"}
    return next((name for suffix, name in suffixes.items() if figure.endswith(suffix)), "")


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and never an exponent."""
    if value == int(value):
        return f"{int(value):,}"
    decimals = digits - 1 - math.floor(math.log10(abs(value)))
    return f"{value:,.{min(max(decimals, 0), 6)}f}"


def amount(figure: str, value: float | None) -> str:
    """A figure's value with its unit."""
    if value is None:
        return "n/a"
    if unit(figure) == "%":
        return f"{value:.1%}"
    return f"{number(value)} {unit(figure)}".rstrip()


def span(seconds: float) -> str:
    """A length of time in the unit that suits it."""
    for least, size, name in ((259_200, 86_400, "d"), (3_600, 3_600, "h"), (300, 60, "min")):
        if seconds >= least:
            return f"{_short(seconds / size)} {name}"
    return f"{_short(seconds)} s"


def _short(value: float) -> str:
    """Rounded once only: by way of 126.5, 126.52 would become 126."""
    return number(round(value, 1 if value < 10 else 0), 2)


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}" if how_many == 1 else f"{how_many:,} {noun}s"


def listing(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Show control characters as escapes, so that a name cannot steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
