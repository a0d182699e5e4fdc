"""`neurohaul run`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

import analysis
from analysis import wording
from analysis.cli import options

if TYPE_CHECKING:
    from analysis.figures.summary import Summary
    from analysis.running import RunResult

_MOST_FLOWS = 20


def run(
    scenario: options.Scenario,
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    trace: Annotated[bool, Option("--trace", help="Write every move to moves.csv.")] = False,
    replay: Annotated[
        str | None,
        Option(metavar="FROM..TO", help="The stretch to replay, as in 2h..3h; else the busiest."),
    ] = None,
    gif: Annotated[bool, Option("--gif", help="Write a clip of the replay to replay.gif.")] = False,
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

        result = analysis.run(
            site,
            out=out,
            trace=trace,
            plots=not no_plots,
            replay=replay,
            gif=gif,
            progress=progress,
        )
    if as_json:
        terminal.print_json(result.summary)
    else:
        _print_run(result, scenario)
        terminal.say(
            f"Results are in {out}" + ("" if no_plots else f"; open {out / 'report.html'}")
        )
    if replay and result.records.replay is None:
        end = wording.span(result.records.end)
        terminal.warn(f"the run ended at {end}, before --replay {replay}, so there is no replay.")


def _print_run(result: RunResult, scenario: str) -> None:
    from analysis.cli import terminal
    from analysis.figures.digest import facts

    summary = result.summary
    warmup = f" with {wording.span(summary['warmup_s'])} of warm-up" if summary["warmup_s"] else ""
    terminal.say(
        f"{summary['name'] or scenario}: {wording.count(summary['vehicles'], 'vehicle')}, "
        f"{wording.span(summary['end_s'])}{warmup}, seed {summary['seed']}\n",
        "bold",
    )
    terminal.print_facts(facts(summary))
    terminal.say()
    _print_flows(summary)
    if summary["overloaded"]:
        terminal.say(f"Overloaded. {wording.overload(summary['loads_lost'])}", "bold red")
    if summary["lower_bound"]:
        terminal.say(wording.LOWER_BOUND, "yellow")
    if result.bottleneck.kind != "none":
        terminal.say(result.bottleneck.sentence)
    for note in summary["notes"]:
        if note not in result.site.notes:
            terminal.say(f"Note: {note}", "yellow")
    terminal.print_assumptions(summary["assumptions"])


def _print_flows(summary: Summary) -> None:
    from analysis.cli import terminal
    from analysis.figures.digest import flow_table

    if len(summary["flows"]) < 2:
        return
    headings, rows, note = flow_table(summary, _MOST_FLOWS)
    if note:
        terminal.say(note)
    terminal.print_table(headings, rows)
    terminal.say()
