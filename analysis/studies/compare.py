"""Every combination of the varied keys, on the same random demand."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from analysis import wording
from analysis.experiments.outcome import Outcome
from analysis.experiments.runner import PILOT_RUNS, Runner, StudyProgress, with_warmup
from analysis.experiments.trials import Failure, Trial, replication_seeds
from analysis.figures.summary import is_lower_bound
from analysis.sites import Overrides, Source, load_site
from analysis.studies import saving, verdict
from analysis.studies.comparison import Comparison, Variant
from analysis.studies.replications import (
    DEFAULT_REPLICATIONS,
    MOST_RUNS,
    all_assumptions,
    check_replications,
    falls_behind,
    usual_bottleneck,
)
from analysis.studies.samples import Runs, Sampling, choose_sampling
from analysis.studies.statistics import estimate
from analysis.studies.targets import check_figure, figures_of
from analysis.studies.variants import Setup, Vary, combinations
from scenarios import ScenarioError, units
from scenarios.errors import listing
from scenarios.site import Site
from sim.demand import is_random

MAIN_FIGURES = (
    "service_time_mean_s",
    "service_time_p95_s",
    "throughput_per_h",
    "utilization",
    "distance_m",
)
MOST_FOR_PRECISION = 1_000
MOST_NOTES = 10


def compare(
    scenario: Source,
    vary: Vary | None = None,
    *,
    overrides: Overrides | None = None,
    seed: int | None = None,
    replications: int | None = None,
    precision: float | str | None = None,
    figure: str = MAIN_FIGURES[0],
    out: str | Path | None = None,
    plots: bool = True,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: StudyProgress | None = None,
) -> Comparison:
    """Run each combination of `vary`, which maps dotted keys to lists of values.

    With `precision`, such as "2%", replications are added until each variant's interval for
    `figure` is that tight. With `out`, files are written there and finished runs are resumed.
    """
    check_replications(replications)
    tightness = _precision(precision)
    site = load_site(scenario, overrides, seed)
    setups = combinations(site, vary or {})
    figure = _figure(figure, setups[0].site)
    if len(setups) * (replications or 1) > MOST_RUNS:
        raise ScenarioError(f"this study has more than {MOST_RUNS:,} runs, which is the limit")
    saving.claim(out, "compare", [site, *(setup.site for setup in setups)], plots=plots)
    random = any(is_random(setup.site) for setup in setups)
    with Runner(out, jobs=jobs, cluster=cluster, progress=progress) as runner:
        warmup = runner.settle_warmup([s.site for s in setups], PILOT_RUNS if random else 1)
        setups = [replace(setup, site=with_warmup(setup.site, warmup)) for setup in setups]
        runs: list[Runs] = [{} for _ in setups]
        sampling = Sampling("none", 0)
        wanted = (replications or DEFAULT_REPLICATIONS) if random else 1
        while wanted > sampling.replications:
            _replicate(runner, setups, runs, range(sampling.replications, wanted))
            sampling = choose_sampling(runs, wanted, random=random)
            if tightness and random and not runner.failures:
                wanted = _count_for(tightness, runs, figure, sampling)
    notes = [*_basis_notes(sampling), *_precision_notes(tightness, runs, figure, sampling)]
    if warmup is not None:
        notes.append(f"The warm-up was set to {wording.span(warmup)}, the same for every variant.")
    result = _comparison(
        site, _variants(setups, runs, sampling), figure, sampling, notes, runner.failures
    )
    if out is not None:
        result.save(out, plots=plots)
    return result


def _precision(precision: float | str | None) -> float | None:
    try:
        share = None if precision is None else units.fraction(precision)
    except ScenarioError as error:
        raise ScenarioError(f"--precision: {error}") from None
    if share is not None and not 0 < share < 1:
        raise ScenarioError(f"--precision: expected a share such as 2%, got {precision}")
    return share


def _figure(name: str, site: Site) -> str:
    try:
        return name if name in MAIN_FIGURES else check_figure(name, figures_of(site))
    except ScenarioError as error:
        raise ScenarioError(f"--figure: {error}") from None


def _replicate(runner: Runner, setups: Sequence[Setup], runs: list[Runs], indices: range) -> None:
    seeds = [replication_seeds(setup.site.scenario.seed, indices.stop) for setup in setups]
    places = [(variant, index) for variant in range(len(setups)) for index in indices]
    trials = [Trial(setups[v].site, seeds[v][index], setups[v].label) for v, index in places]
    outcomes = runner.outcomes(trials, wording.count(len(trials), "run"))
    for (variant, index), outcome in zip(places, outcomes, strict=True):
        if isinstance(outcome, Outcome):
            runs[variant][index + 1] = outcome


def _looseness(runs: Sequence[Runs], figure: str, sampling: Sampling) -> float:
    """The widest half-interval, as a share of its mean. Overload has no mean to close in on."""
    steady = [each for each in runs if not falls_behind(list(each.values()))] or runs
    found = [estimate(sampling.values(each, figure)) for each in steady]
    return max([0.0, *((each.half_width or 0) / abs(each.mean) for each in found if each.mean)])


def _count_for(tightness: float, runs: Sequence[Runs], figure: str, sampling: Sampling) -> int:
    done = sampling.replications
    if done < 5:  # too few for their spread to be believed
        return 5
    ratio = _looseness(runs, figure, sampling) / tightness
    if ratio <= 1:
        return done
    # An interval narrows with the root of the count; a first guess at that is not trusted far.
    return min(max(math.ceil(done * ratio**2), done + 4), 4 * done, MOST_FOR_PRECISION)


def _basis_notes(sampling: Sampling) -> Iterator[str]:
    unit, once = sampling.basis, "Nothing in this scenario is random, so each variant ran once"
    if unit == "none":
        yield f"{once}. Its orders span too few days to give intervals."
    elif unit != "replication":
        yield f"{once}, and the variants are paired {unit} by {unit}."
    elif sampling.replications == 1:
        yield "One replication gives no interval; ask for more with --replications."


def _precision_notes(
    tightness: float | None, runs: Sequence[Runs], figure: str, sampling: Sampling
) -> Iterator[str]:
    if tightness and (reached := _looseness(runs, figure, sampling)) > tightness:
        yield f"The intervals reach ±{reached:.2%}, not the ±{tightness:.2%} asked for."


def _variant_notes(site: Site, baseline: Variant, others: Sequence[Variant]) -> Iterator[str]:
    """Slips and assumptions that only some variants have, such as added bays."""
    usual = {*site.notes, *all_assumptions(baseline.runs.values())}
    labels: dict[str, list[str]] = {}
    for variant in (baseline, *others):
        phrases = [] if variant.lower_bound else all_assumptions(variant.runs.values())
        for note in (*variant.site.notes, *phrases):
            if note not in usual:
                labels.setdefault(note, []).append(variant.label)
    for note, some in list(labels.items())[:MOST_NOTES]:
        yield f"With {listing(some, 3)}: {note.rstrip('.')}."


def _variants(setups: Sequence[Setup], runs: Sequence[Runs], sampling: Sampling) -> list[Variant]:
    variants = []
    first_with: dict[object, str] = {}
    for setup, own in zip(setups, runs, strict=True):
        outcomes = list(own.values())
        figures = dict.fromkeys(name for outcome in outcomes for name in outcome.figures)
        bound = is_lower_bound(setup.site)
        routes = (bound, setup.site.scenario.warmup, *(outcome.routes for outcome in outcomes))
        first = first_with.setdefault(routes, setup.label) if outcomes else setup.label
        variants.append(
            Variant(
                label=setup.label,
                settings=setup.settings,
                site=setup.site,
                runs=own,
                estimates={name: estimate(sampling.values(own, name)) for name in figures},
                lower_bound=bound,
                overloaded=falls_behind(outcomes),
                identical_to=None if first == setup.label else first,
                bottleneck=usual_bottleneck(outcomes) if outcomes else None,
            )
        )
    return variants


def _comparison(
    site: Site,
    variants: list[Variant],
    figure: str,
    sampling: Sampling,
    notes: list[str],
    failures: list[Failure],
) -> Comparison:
    baseline = verdict.choose_baseline(variants)
    others = [variant for variant in variants if variant is not baseline]
    contrasts = [
        verdict.difference(variant, baseline, name, sampling, len(others))
        for name in dict.fromkeys((figure, *MAIN_FIGURES))
        for variant in others
    ]
    deciding = contrasts[: len(others)]
    return Comparison(
        site=site,
        keys=list(variants[0].settings),
        figure=figure,
        basis=sampling.basis,
        replications=sampling.replications,
        variants=variants,
        baseline=baseline.label,
        contrasts=contrasts,
        best=verdict.best_variant(baseline, deciding),
        verdict=list(verdict.sentences(variants, deciding, figure, sampling)),
        notes=[*notes, *_variant_notes(site, baseline, others)],
        assumptions=all_assumptions(baseline.runs.values()),
        failures=failures,
    )
