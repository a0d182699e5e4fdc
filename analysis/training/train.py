"""Training from end to end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import scenarios
import sim
from analysis.experiments.runner import Runner, StudyProgress, with_warmup
from analysis.sites import Overrides, Source, load_site
from analysis.studies.replications import DEFAULT_REPLICATIONS, check_replications
from analysis.studies.targets import check_figure, figures_of
from analysis.training import judging
from analysis.training.cases import Bench, Policy, policy_of, split_demand
from analysis.training.classifiers import fit_classifier
from analysis.training.result import Training, TrainingFiles
from analysis.training.search import Generation, search_weights
from scenarios import ScenarioError
from scenarios.errors import unknown
from scenarios.site import Site

# Either stays within the CPU time of 300 runs. The routing neuron makes a run slower.
GENERATIONS, ROUTING_GENERATIONS = 14, 10
MOST_GENERATIONS = 5_000
_CHOOSING_RUNS = 3
_CLASSIFIERS = ("threshold", "perceptron")


def train(
    scenario: Source,
    parts: str | Iterable[str] = "storage",
    *,
    overrides: Overrides | None = None,
    seed: int | None = None,
    figure: str = "service_time_mean_s",
    generations: int | None = None,
    replications: int | None = None,
    judge_on: str | None = None,
    out: str | Path | None = None,
    plots: bool = True,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: StudyProgress | None = None,
) -> Training:
    """Learn the weights of these parts of the policy, and judge them on unseen demand.

    `out` names the policy file. With it, finished runs are stored and a stopped call resumes.
    """
    parts = _parts(parts)
    generations = _generations(generations, parts)
    check_replications(replications)
    replications = replications or DEFAULT_REPLICATIONS
    site = load_site(scenario, overrides, seed)
    with scenarios.located(site):
        figure = _check(site, parts, figure)
        split = split_demand(site, judge_on)
    files = None if out is None else TrainingFiles(out, site.inputs)
    if files:
        files.claim(plots=plots)
    folder = files.folder.path if files else None
    with Runner(folder, jobs=jobs, cluster=cluster, progress=progress) as runner:
        if (warmup := runner.settle_warmup([split.training])) is not None:
            split = split_demand(with_warmup(site, warmup), judge_on)
        bench, start = Bench(runner, split.training, figure), policy_of(site)
        learnt, classifier, searched, history = start, None, parts, list[Generation]()
        if "storage" in parts and start["storage"]["name"] in _CLASSIFIERS:
            classifier = fit_classifier(runner, split, start)
            learnt, searched = start | {"storage": classifier.fit.keys}, parts[1:]
        if searched:
            learnt, history = search_weights(bench, learnt, searched, generations)
        seeds = bench.seeds("choosing", min(_CHOOSING_RUNS, replications) if split.random else 1)
        baseline = judging.best_baseline(bench, start, parts, seeds)
        policy = _without_losers(bench, learnt, baseline, parts, seeds)
        judgement = judging.judge(
            Bench(runner, split.held_out, figure),
            {judging.TRAINED: policy, judging.START: start, judging.BASELINE: baseline},
            replications,
            split.random,
        )
    result = Training(
        site, parts, figure, policy, learnt, split.description, judgement, history, classifier,
        runner.simulated,
    )  # fmt: skip
    if out is not None:
        result.save(out, plots=plots)
    return result


def _parts(given: str | Iterable[str]) -> list[str]:
    names = [
        name.strip().lower() for name in (given.split(",") if isinstance(given, str) else given)
    ]
    for name in names or [""]:
        if name not in scenarios.POLICY_NAMES:
            raise ScenarioError(f"--part: {unknown('part', name, scenarios.POLICY_NAMES)}")
    return [part for part in scenarios.POLICY_NAMES if part in names]


def _generations(given: int | None, parts: Sequence[str]) -> int:
    if given is None:
        return ROUTING_GENERATIONS if parts == ["routing"] else GENERATIONS
    if not 1 <= given <= MOST_GENERATIONS:
        raise ScenarioError(f"--generations: expected 1 to {MOST_GENERATIONS:,}, got {given}")
    return given


def _check(site: Site, parts: Sequence[str], figure: str) -> str:
    """Refuse what cannot be trained before any run is spent. Returns the figure's own name."""
    sim.survey(site)
    figures = figures_of(site)
    if "storage" in parts and "store.count" not in figures:
        raise ScenarioError(
            "this scenario stores no load, so it has no storage decision to train; "
            "try --part dispatch or --part routing"
        )
    try:
        return check_figure(figure, figures)
    except ScenarioError as error:
        raise ScenarioError(f"--figure: {error}") from None


def _without_losers(
    bench: Bench, learnt: Policy, baseline: Policy, parts: Sequence[str], seeds: list[int]
) -> Policy:
    """Training a further part must not cost anything: one that loses to its rule gives way."""
    policy = learnt
    for part in reversed(parts[1:]):
        rule = policy | {part: baseline[part]}
        policy = bench.best([policy, rule], seeds, f"Trying the {part} neuron against its rule")
    return policy
