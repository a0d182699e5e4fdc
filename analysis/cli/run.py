"""`neurohaul run`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import analysis
from analysis import wording
from analysis.cli import options

if TYPE_CHECKING:
    from analysis.figures.summary import Summary
    from analysis.running import RunResult

_FLOW_COLUMNS = {
    "count": "Finished",
    "wait_mean_s": "Mean wait",
    "service_time_mean_s": "Mean service",
    "service_time_p95_s": "p95",
    "service_time_max_s": "Longest",
    "on_time": "On time",
}
_MOST_FLOWS = 20


def run(
    scenario: options.Scenario,
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    trace: Annotated[bool, Option("--trace", help="Write every move to moves.csv.")] = False,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Simulate a scenario once."""
    from analysis.cli import terminal

    site = options.load(scenario, settings, seed)
    out = options.output_folder(out, scenario)
    with terminal.progress_bar("Simulating") as bar:

        def progress(share: float) -> None:
            bar(share, "Simulating" if share < 1 else "Writing the results")

        result = analysis.run(site, out=out, trace=trace, plots=not no_plots, progress=progress)
    if as_json:
        terminal.print_json(result.summary)
    else:
        _print_run(result, scenario)
        terminal.say(f"Results are in {out}")


def _print_run(result: RunResult, scenario: str) -> None:
    from analysis.cli import terminal

    summary = result.summary
    warmup = f" with {wording.span(summary['warmup_s'])} of warm-up" if summary["warmup_s"] else ""
    terminal.say(
        f"{summary['name'] or scenario}: {wording.count(summary['vehicles'], 'vehicle')}, "
        f"{wording.span(summary['end_s'])}{warmup}, seed {summary['seed']}\n",
        "bold",
    )
    terminal.print_facts(_facts(summary))
    terminal.say()
    _print_flows(summary["flows"])
    if summary["overloaded"]:
        terminal.say(f"Overloaded. {wording.OVERLOADED}", "bold red")
    if summary["lower_bound"]:
        terminal.say(wording.LOWER_BOUND, "yellow")
    if result.bottleneck.kind != "none":
        terminal.say(result.bottleneck.sentence)
    for note in summary["notes"]:
        if note not in result.site.notes:
            terminal.say(f"Note: {note}", "yellow")
    terminal.print_assumptions(summary["assumptions"])


def _print_flows(flows: dict[str, Any]) -> None:
    from analysis.cli import terminal

    if len(flows) < 2:
        return
    columns = [c for c in _FLOW_COLUMNS if any(flow[c] is not None for flow in flows.values())]
    names = list(flows)
    if len(names) > _MOST_FLOWS:
        names = sorted(names, key=lambda name: -(flows[name]["service_time_p95_s"] or 0))
        terminal.say(f"The {_MOST_FLOWS} slowest of {len(names)} flows; summary.json has them all.")
    terminal.print_table(
        ["Flow", *(_FLOW_COLUMNS[column] for column in columns)],
        [[n, *(wording.amount(c, flows[n][c]) for c in columns)] for n in names[:_MOST_FLOWS]],
    )
    terminal.say()


def _facts(summary: Summary) -> Iterator[tuple[str, str]]:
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
