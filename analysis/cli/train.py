"""`neurohaul train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import analysis
from analysis import wording
from analysis.cli import options
from analysis.cli.studies import study_arguments

if TYPE_CHECKING:
    from analysis.training.classifiers import Classifier
    from analysis.training.result import Training


def train(
    scenario: options.Scenario,
    out: Annotated[Path, Option(metavar="FILE", help="The policy file to write.")],
    part: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Any of storage (the default), dispatch and routing."),
    ] = None,
    figure: Annotated[
        str, Option(metavar="NAME", help="The figure to improve.")
    ] = "service_time_mean_s",
    generations: Annotated[
        int | None, Option(metavar="N", help="Of 12 runs each; by default 14 (routing alone: 10).")
    ] = None,
    replications: Annotated[
        int | None, Option(metavar="N", help="Runs to judge each policy by; by default 10.")
    ] = None,
    judge_on: Annotated[
        str | None, Option(metavar="FROM..TO", help="The stretch of the log to judge on.")
    ] = None,
    settings: options.Set = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_plots: options.NoPlots = False,
    as_json: options.Json = False,
) -> None:
    """Learn a neuron's weights, and write them as a policy file."""
    from analysis.cli import terminal
    from analysis.training.result import TrainingFiles

    site = options.load(scenario, settings, seed)
    with study_arguments(out, jobs, cluster, no_plots) as common:
        result = analysis.train(
            site,
            ",".join(part or ["storage"]),
            figure=figure,
            generations=generations,
            replications=replications,
            judge_on=judge_on,
            **common,
        )
    if as_json:
        terminal.print_json(result.summary)
        return
    _print_training(result)
    terminal.say(f"The policy is in {out}; use it with --set policy={out}")
    terminal.say(f"The rest is in {TrainingFiles(out, ()).folder.path}")


def _print_training(result: Training) -> None:
    from analysis.cli import terminal
    from analysis.studies.verdict import with_interval

    for part in result.parts:
        if weights := result.policy[part].get("weights"):
            rows = [(name, f"{weight:.3f}") for name, weight in weights.items()]
            terminal.print_table([f"{part} input", "weight"], rows)
            terminal.say()
    if result.classifier:
        _print_classifier(result.classifier)
    terminal.say(f"Judged on {result.held_out}\n", "bold")
    terminal.print_table(
        ["", "storage + dispatch + routing", wording.label(result.figure)],
        [
            (each.role, each.policy, with_interval(result.figure, each.figure))
            for each in result.judgement.contenders
        ],
        texts=2,
    )
    terminal.say()
    for index, sentence in enumerate(result.verdict):
        terminal.say(sentence, "" if index else "bold")
    terminal.print_assumptions(result.judgement.assumptions)


def _print_classifier(classifier: Classifier) -> None:
    from analysis.cli import terminal

    summary = classifier.summary
    rows = [
        (
            label,
            f"{s['examples']:,}",
            f"{s['saturated_share']:.1%}",
            f"{s['accuracy']:.1%}",
            f"{s['loss']:,}",
        )
        for label, s in (("training", summary["training"]), ("held out", summary["held_out"]))
    ]
    terminal.print_table(["", "examples", "saturated", "accuracy", "squared loss"], rows)
    terminal.say(f"\n{summary['report']}\n")
