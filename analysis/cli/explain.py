"""`neurohaul explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

import analysis
from analysis import wording
from analysis.cli import options

if TYPE_CHECKING:
    from analysis.explaining import Explanation

_SHOWN = 8


def explain(
    scenario: options.Scenario,
    order: Annotated[str, Option(metavar="ID", help="A store order's id, as in orders.csv.")],
    settings: options.Set = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show why an order went to its storage location."""
    from analysis.cli import terminal

    site = options.load(scenario, settings, seed)
    with terminal.progress_bar("Simulating") as bar:
        explanation = analysis.explain(site, order, progress=bar)
    if as_json:
        terminal.print_json(explanation.summary)
    else:
        _print_explanation(explanation)


def _print_explanation(explanation: Explanation) -> None:
    from analysis.cli import terminal

    terminal.say(
        f"Order {explanation.order} ({explanation.sku}) went to {explanation.chosen}, chosen at "
        f"{wording.span(explanation.time_s)} by the storage policy {explanation.policy}.\n",
        "bold",
    )
    best = explanation.ranked()[:_SHOWN]
    rows = [[name, *(f"{c.inputs[name]:.4g}" for c in best)] for name in best[0].inputs]
    if best[0].load is not None:
        rows.append(["load", *(f"{c.load:.7f}" for c in best)])
        rows.append(["availability", *(f"{c.availability:.7f}" for c in best)])
    terminal.print_table(["", *(c.location + (" (full)" if c.full else "") for c in best)], rows)
    if len(explanation.candidates) > _SHOWN:
        terminal.say(
            f"\nThe first {_SHOWN} of {len(explanation.candidates):,}; --json has them all."
        )
