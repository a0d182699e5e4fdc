"""`neurohaul check`, `new` and `list`: the commands that run nothing."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import analysis
import scenarios
from analysis.cli import options


def check(
    scenario: Annotated[
        str, Argument(metavar="SCENARIO", help="A scenario, by file or name, or a layout file.")
    ],
    settings: options.Set = None,
    export: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the layout as LIF (.json) or GraphML (.graphml)."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Draw the layout as it was read, in layout.png.")
    ] = None,
    seed: options.Seed = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Validate a scenario or a layout file, and say what was read."""
    from analysis.cli import terminal

    changes = options.overrides(settings) | ({} if seed is None else {"seed": seed})
    checked = analysis.check(scenario, changes)
    out = None if no_plots else out
    if export:
        from analysis.output.folder import write_file
        from scenarios.formats import export_layout, is_export

        write_file(export, export_layout(checked.layout, export), checked.inputs, is_export)
    if out:
        from analysis.report.floor.layout import write_layout_picture

        picture = write_layout_picture(checked, out)
    if as_json:
        terminal.print_json(checked.summary)
        return
    terminal.print_facts(checked.rows)
    for note in checked.notes:
        terminal.say(f"Note: {note}", "yellow")
    for need in checked.needed:
        terminal.say(f"Still needed: {need}")
    if export:
        terminal.say(f"The layout is in {export}")
    if out:
        terminal.say(f"The picture is in {picture}")


def new(
    file: Annotated[Path, Argument(metavar="[FILE]", help="The scenario to write.")] = Path(
        "scenario.yaml"
    ),
    layout: Annotated[
        Path | None, Option(metavar="FILE", help="Your layout file, or a SLAPStack folder.")
    ] = None,
    orders: Annotated[Path | None, Option(metavar="FILE", help="Your order log.")] = None,
    stock: Annotated[Path | None, Option(metavar="FILE", help="Your stock list.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder to put it in.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write a commented scenario to start from."""
    from analysis.cli import terminal
    from scenarios.starter import write_starter

    if out and out.suffix.lower() in (".yaml", ".yml"):
        file = out
    elif out:
        file = out / file
    starter = write_starter(file, layout=layout, orders=orders, stock=stock)
    files = [str(written) for written in starter.files]
    if as_json:
        terminal.print_json({"files": files, "notes": starter.notes, "to_do": starter.to_do})
        return
    terminal.say(f"Wrote {' and '.join(files)}")
    for note in starter.notes:
        terminal.say(f"Note: {note}", "yellow")
    for task in starter.to_do:
        terminal.say(f"To do: {task}")
    terminal.say(f"{'Then' if starter.to_do else 'Next'}: neurohaul run {files[0]}")


def list_bundled(as_json: options.Json = False) -> None:
    """List the bundled scenarios and policies."""
    from analysis.cli import terminal
    from scenarios.catalogue import bundled_policies

    bundled, policies, trained = scenarios.bundled(), scenarios.POLICY_NAMES, bundled_policies()
    if as_json:
        terminal.print_json({"scenarios": bundled, "policies": policies, "trained": trained})
        return
    terminal.say("Scenarios", "bold")
    terminal.print_facts(bundled.items())
    terminal.say("\nPolicies, the default first", "bold")
    terminal.print_facts((part, ", ".join(names)) for part, names in policies.items())
    terminal.say(f"\nTrained policies, for --set policy=NAME: {', '.join(trained)}")
    terminal.say("A policy of your own is named as path/to/file.py:ClassName.")
