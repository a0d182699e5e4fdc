"""`neurohaul explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

import analysis
from analysis import wording
from analysis.cli import options

if TYPE_CHECKING:
    from analysis.explaining import Explanation

_SHOWN = 6


def explain(
    scenario: options.Scenario,
    order: Annotated[str, Option(metavar="ID", help="A store order's id, as in orders.csv.")],
    settings: options.Set = None,
    seed: options.Seed = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Show why an order went to its storage location."""
    from analysis.cli import terminal

    site = options.load(scenario, settings, seed)
    out = options.output_folder(out, scenario, "explain")
    with terminal.progress_bar("Simulating") as bar:
        explanation = analysis.explain(site, order, out=out, plots=not no_plots, progress=bar)
    if as_json:
        terminal.print_json(explanation.summary)
        return
    _print_explanation(explanation)
    count = len(explanation.candidates)
    shown = f"These are the first {_SHOWN} of {count:,} locations. " if count > _SHOWN else ""
    terminal.say(f"\n{shown}Results are in {out}")


def _print_explanation(explanation: Explanation) -> None:
    from analysis.cli import terminal

    terminal.say(
        f"Order {explanation.order} ({explanation.sku}) went to {explanation.chosen}, chosen at "
        f"{wording.span(explanation.time_s)} by the storage policy {explanation.policy}.",
        "bold",
    )
    terminal.say(f"{explanation.reason}\n")
    best = explanation.ranked()[:_SHOWN]
    names = [c.location + (" (full)" if c.full else "") for c in best]
    rows = [[name, *(f"{c.inputs[name]:.4g}" for c in best)] for name in best[0].inputs]
    if best[0].load is not None:
        rows.append(["weighted sum", *(f"{c.weighted_sum:.4g}" for c in best)])
        rows.append(["load", *(f"{c.load:.7f}" for c in best)])
        rows.append(["availability", *(f"{c.availability:.7f}" for c in best)])
    terminal.print_table(["Inputs", *names], rows)
    shares = [c.shares or {} for c in best]
    if counting := [name for name in shares[0] if any(each[name] for each in shares)]:
        terminal.say()
        rows = [[name, *(f"{each[name]:.0%}" for each in shares)] for name in counting]
        terminal.print_table(["Share of the sum", *names], rows)
