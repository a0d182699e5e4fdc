"""The top of a report: the answer in a line, its evidence, and the headline figures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from analysis import wording
from analysis.figures.bottleneck import Bottleneck
from analysis.figures.summary import Summary
from analysis.figures.times import measured_time
from analysis.report.floor.plan import place_labels

if TYPE_CHECKING:
    from analysis.running import RunResult

Tone = Literal["good", "doubtful", "bad", "plain"]

ON_TIME = 0.95  # below this share, a flow's lateness belongs in the headline
_MOST_REASONS = 3


class Tile(NamedTuple):
    label: str
    value: str
    unit: str = ""
    note: str = ""


@dataclass(frozen=True)
class Answer:
    tone: Tone
    headline: str
    sentences: list[str]
    limit: Bottleneck | None
    tiles: list[Tile]


def run_answer(result: RunResult) -> Answer:
    summary = result.summary
    tone, headline = _headline(result)
    limit: Bottleneck | None = result.bottleneck
    if summary["service_time_mean_s"] is None and result.bottleneck.kind == "none":
        limit = None  # with nothing measured, that nothing binds would mislead
    elif result.bottleneck.kind == "none":
        limit = replace(
            result.bottleneck, evidence=result.bottleneck.evidence + _busiest_dock(result)
        )
    return Answer(tone, headline, list(_sentences(summary)), limit, list(_tiles(summary)))


def tile(label: str, amount: str, note: str = "") -> Tile:
    """`amount` is a number and its unit, such as `12.5 min`."""
    value, _, unit = amount.replace("%", " %").partition(" ")
    return Tile(label, value, unit, note)


def _headline(result: RunResult) -> tuple[Tone, str]:
    summary, limit = result.summary, result.bottleneck
    if not summary["orders_released"]:
        return "plain", "No order was released."
    if not summary["orders_completed"]:
        return "bad", "No order was finished."
    if summary["service_time_mean_s"] is None:
        return "doubtful", "No order was finished after the warm-up."
    if summary["overloaded"]:
        who = "fleet" if limit.kind == "fleet" else "site"
        return "bad", f"The {who} does not keep up."
    if limit.kind == "storage":
        return "doubtful", "Storage runs out of room."
    if summary["orders_open"] and result.site.scenario.duration is None:
        return "doubtful", "Some orders could not be done."
    if summary["line_stops"]:
        return "doubtful", "The fleet keeps up, but lines have to stop."
    if (latest := _latest_flow(summary)) and latest[0] < ON_TIME:
        return "doubtful", "The fleet keeps up, but misses deadlines."
    if summary["lower_bound"]:
        return "doubtful", "Without traffic, the fleet keeps up."
    return "good", "The fleet keeps up."


def _sentences(summary: Summary) -> Iterator[str]:
    yield _orders_sentence(summary)
    if summary["overloaded"] and not summary["loads_lost"]:
        yield wording.overload(summary["loads_lost"])
    if summary["line_stops"]:
        yield (
            f"Full buffers stopped a line {wording.count(summary['line_stops'], 'time')}, for "
            f"{wording.span(summary['line_stopped_s'])} in all, which cost "
            f"{wording.count(summary['loads_lost'], 'load')}."
        )
    if (latest := _latest_flow(summary)) and latest[0] < 1:
        yield f"The least punctual flow is {latest[1]}, with {latest[0]:.1%} on time."
    if summary["batteries_emptied"]:
        yield f"A battery ran empty {wording.count(summary['batteries_emptied'], 'time')}."
    if summary["lower_bound"]:
        yield wording.LOWER_BOUND


def _orders_sentence(summary: Summary) -> str:
    released, finished = summary["orders_released"], summary["orders_completed"]
    fleet, span = wording.count(summary["vehicles"], "vehicle"), wording.span(summary["end_s"])
    if not released:
        return f"The scenario's demand gave {fleet} nothing to do in {span}."
    orders = wording.count(released, "order")
    share = f"all {orders}" if finished == released > 1 else f"{finished:,} of {orders}"
    reasons = [f"{why} ({count:,})" for why, count in summary["open_reasons"].items()]
    if len(reasons) > _MOST_REASONS:
        reasons[_MOST_REASONS:] = ["others"]
    still_open = f" Still open: {', '.join(reasons)}." if reasons else ""
    return f"{fleet} finished {share} in {span}.{still_open}"


def _busiest_dock(result: RunResult) -> str:
    """Where a site with room to spare comes nearest to a limit."""
    layout, records = result.site.layout, result.records
    docks = {*layout.inbound, *layout.outbound}
    handling = zip(records.occupied.tolist(), records.places.names, strict=True)
    seconds, dock = max((pair for pair in handling if pair[1] in docks), default=(0, ""))
    if not seconds:
        return ""
    name, share = place_labels(layout).get(dock, dock), seconds / measured_time(records)
    return f" The busiest dock, {name}, handled loads for {share:.0%} of the time."


def _latest_flow(summary: Summary) -> tuple[float, str] | None:
    shares = [(flow["on_time"], name) for name, flow in summary["flows"].items()]
    return min((pair for pair in shares if pair[0] is not None), key=lambda p: p[0], default=None)


def _tiles(summary: Summary) -> Iterator[Tile]:
    def amount(figure: str) -> str:
        return wording.amount(figure, summary[figure])

    offered = f"of {wording.number(summary['offered_per_h'])} offered"
    yield tile("Throughput", amount("throughput_per_h"), offered)
    if summary["service_time_mean_s"] is not None:
        mean, p95, longest, wait = (
            wording.span(summary[f"{name}_s"])
            for name in ("service_time_mean", "service_time_p95", "service_time_max", "wait_mean")
        )
        yield tile("Mean service time", mean, f"{wait} of it waiting")
        yield tile("95% served within", p95, f"the longest took {longest}")
    blocked = summary["time_shares"]["blocked"]
    yield tile("Utilization", amount("utilization"), f"{blocked:.1%} of time blocked")
    if summary["on_time"] is not None:
        yield tile("On time", amount("on_time"), "of those with a deadline")
    if summary["peak_fill"] is not None:
        at_end = f"{wording.count(summary['stock_end'], 'load')} at the end"
        yield tile("Storage at its fullest", amount("peak_fill"), at_end)
    if summary["battery_min"] is not None and None in (summary["on_time"], summary["peak_fill"]):
        yield tile(
            "Lowest charge", amount("battery_min"), wording.count(summary["charges"], "charge")
        )
