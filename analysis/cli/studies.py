"""`neurohaul compare`, `size` and `capacity`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

import analysis
import scenarios
from analysis.cli import options
from scenarios import ScenarioError

if TYPE_CHECKING:
    from analysis.studies.comparison import Comparison
    from analysis.studies.search import Search

Targets = Annotated[
    list[str] | None,
    Option(
        "--target",
        metavar="'FIGURE<=X'",
        help="Such as 'service_time_p95_s<=5min' or 'trucks.on_time>=98%'. Repeatable.",
    ),
]
_MOST_FAILURES = 20


def compare(
    scenario: options.Scenario,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B", help="Values to try, or a range such as 4..8. Repeatable."),
    ] = None,
    replications: options.Replications = None,
    precision: Annotated[
        str | None,
        Option(metavar="SHARE", help="Add replications until intervals are this tight, as in 2%."),
    ] = None,
    figure: Annotated[
        str, Option(metavar="NAME", help="The figure that decides.")
    ] = "service_time_mean_s",
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Run variants on the same random demand, and say which is better."""
    varied = parse_vary(vary or ())
    site = options.load(scenario, settings, seed)
    out = options.output_folder(out, scenario, "compare")
    with study_arguments(out, jobs, cluster, no_plots) as common:
        result = analysis.compare(
            site, varied, replications=replications, precision=precision, figure=figure, **common
        )
    _finish(result, out, as_json=as_json, answered=True)


def size(
    scenario: options.Scenario,
    targets: Targets = None,
    replications: options.Replications = None,
    max_vehicles: Annotated[int | None, Option(metavar="N", help="Try no larger fleet.")] = None,
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Find the smallest fleet that meets the targets."""
    site = options.load(scenario, settings, seed)
    out = options.output_folder(out, scenario, "size")
    with study_arguments(out, jobs, cluster, no_plots) as common:
        result = analysis.size(
            site, targets or (), replications=replications, max_vehicles=max_vehicles, **common
        )
    _finish(result, out, as_json=as_json, answered=result.vehicles is not None)


def capacity(
    scenario: options.Scenario,
    targets: Targets = None,
    replications: options.Replications = None,
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Find the most demand that the fleet can serve."""
    site = options.load(scenario, settings, seed)
    out = options.output_folder(out, scenario, "capacity")
    with study_arguments(out, jobs, cluster, no_plots) as common:
        result = analysis.capacity(site, targets or (), replications=replications, **common)
    _finish(result, out, as_json=as_json, answered=result.scale is not None)


def parse_vary(texts: Iterable[str]) -> dict[str, Iterable[object]]:
    varied: dict[str, Iterable[object]] = {}
    for text in texts:
        key, values = options.assignment("--vary", text, "fleet.count=6,8,10")
        if key in varied:
            raise ScenarioError(f"--vary {key}: the key is given twice; list its values once")
        parts = [part.strip() for part in _split(values)]
        if not all(parts):
            raise ScenarioError(f"--vary {text}: a value is empty")
        steps = re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", values.strip())
        if steps and key != "demand.window":
            varied[key] = range(int(steps[1]), int(steps[2]) + 1)
        else:
            varied[key] = [scenarios.parse_value(part) for part in parts]
    return varied


def _split(values: str) -> Iterator[str]:
    """At commas, but not inside brackets or quotes."""
    depth = start = 0
    for token in re.finditer(r"\"[^\"]*\"|'[^']*'|[][{},]", values):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "," and depth == 0:
            yield values[start : token.start()]
            start = token.end()
    yield values[start:]


@contextmanager
def study_arguments(
    out: Path, jobs: int | None, cluster: str | None, no_plots: bool
) -> Iterator[Any]:
    """Give the arguments that every study takes."""
    from analysis.cli import terminal

    try:
        with terminal.progress_bar("Checking") as bar:
            yield {
                "out": out,
                "jobs": jobs,
                "cluster": cluster,
                "plots": not no_plots,
                "progress": bar,
            }
    except KeyboardInterrupt:
        terminal.warn("finished runs are stored, and the same command resumes.", "Stopped")
        raise


def _finish(result: Comparison | Search, out: Path, *, as_json: bool, answered: bool) -> None:
    from analysis.cli import terminal

    if as_json:
        terminal.print_json(result.summary)
    else:
        _print_table(result)
        terminal.say()
        for index, sentence in enumerate(result.verdict):
            terminal.say(sentence, "" if index else "bold")
        for note in result.notes:
            terminal.say(note, "yellow")
        if result.assumptions:
            terminal.print_assumptions(result.assumptions)
        terminal.say(f"Results are in {out}")
    for failure in result.failures[:_MOST_FAILURES]:
        terminal.warn(str(failure), "Error")
    if len(result.failures) > _MOST_FAILURES:
        terminal.warn(f"{len(result.failures):,} runs failed; the JSON file lists them.", "Error")
    if result.failures or not answered:
        raise Exit(1)


def _print_table(result: Comparison | Search) -> None:
    from analysis.cli import terminal
    from analysis.studies import digest
    from analysis.studies.search import Search

    name = result.site.scenario.name
    if isinstance(result, Search):
        terminal.say(f"{name}: {result.command}\n", "bold")
        terminal.print_table(*digest.probe_table(result), texts=0)
    else:
        terminal.say(f"{name}: {digest.sample_line(result)}\n", "bold")
        terminal.print_table(*digest.variant_table(result))
