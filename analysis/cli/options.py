"""The arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import scenarios
from scenarios import ScenarioError

if TYPE_CHECKING:
    from scenarios.site import Site

Scenario = Annotated[
    str, Argument(metavar="SCENARIO", help="A YAML file, or a name from `neurohaul list`.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a key, as in fleet.count=8. Repeatable."),
]
Seed = Annotated[int | None, Option(metavar="N", help="In place of the scenario's seed.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Where to write; by default a folder in results/.")
]
NoPlots = Annotated[bool, Option("--no-plots", help="Write no pictures and no HTML.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Runs at a time; by default one a core.")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Replications = Annotated[
    int | None,
    Option(metavar="N", help="Runs of each variant; by default 10, or 1 if nothing is random."),
]


def assignment(option: str, text: str, example: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not (sign and key.strip()):
        raise ScenarioError(f"{option} {text}: expected something like {option} {example}")
    return key.strip(), value


def overrides(settings: Iterable[str] | None) -> dict[str, object]:
    pairs = [assignment("--set", text, "fleet.count=8") for text in settings or ()]
    return {key: scenarios.parse_value(value) for key, value in pairs}


def load(scenario: str, settings: Iterable[str] | None, seed: int | None) -> Site:
    """Read the scenario, and tell of any likely slip before the time for a run is spent."""
    from analysis.cli.terminal import warn
    from analysis.sites import load_site

    site = load_site(scenario, overrides(settings), seed)
    for note in site.notes:
        warn(note)
    return site


def output_folder(out: Path | None, scenario: str, command: str = "") -> Path:
    """`results/demo` for a run, and `results/demo-size` for a study."""
    return out or Path("results", "-".join(filter(None, (Path(scenario).stem, command))))
