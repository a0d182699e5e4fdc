"""The most demand that a fleet can serve."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import scenarios
import sim
from analysis import wording
from analysis.experiments.runner import Runner, StudyProgress
from analysis.figures.bottleneck import Bottleneck
from analysis.sites import Overrides, Source, load_site
from analysis.studies import saving
from analysis.studies.probes import Probe, Prober, SearchFailed
from analysis.studies.replications import check_replications, usual_bottleneck
from analysis.studies.search import Capacity, findings, in_order, search_notes
from analysis.studies.targets import Target, parse_targets
from scenarios import ScenarioError

RESOLUTION = 0.01
WIDEST = 128  # times the scenario's own demand, or one part in this


def capacity(
    scenario: Source,
    targets: str | Iterable[str] = (),
    *,
    overrides: Overrides | None = None,
    seed: int | None = None,
    replications: int | None = None,
    out: str | Path | None = None,
    plots: bool = True,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: StudyProgress | None = None,
) -> Capacity:
    """Find the largest `demand.scale` that is served without overload, and within any targets."""
    check_replications(replications)
    site = load_site(scenario, overrides, seed)
    with scenarios.located(site):
        sim.survey(site)
        goals = parse_targets(targets, site)
    _refuse_output_targets(goals)
    saving.claim(out, Capacity.command, [site], plots=plots)
    served = missed = None
    with Runner(out, jobs=jobs, cluster=cluster, progress=progress) as runner:
        prober = Prober(site, Capacity.key, goals, runner, replications, pool_overload=True)
        try:
            start = site.scenario.demand.scale or 1.0
            prober.settle_warmup(start)
            served, missed = _narrow(prober, *_bracket(prober, start))
        except SearchFailed:
            pass
    probes = in_order(prober.probes)
    limit = _what_binds(probes, missed)
    verdict = ["The search stopped, because a run failed."]
    if not runner.failures:
        verdict = list(_verdict(site.scenario.fleet.count, served, missed, limit))
    notes = list(search_notes(prober))
    result = Capacity(prober.site, goals, probes, served, limit, verdict, notes, runner.failures)
    if out is not None:
        result.save(out, plots=plots)
    return result


def _refuse_output_targets(targets: Sequence[Target]) -> None:
    for target in targets:
        if target.survives_overload and not target.at_most:
            raise ScenarioError(
                f"--target {target}: less demand can never meet this, and capacity already finds "
                "the most throughput. To reach a throughput, use `size`"
            )


def _bracket(prober: Prober, start: float) -> tuple[Probe | None, Probe | None]:
    """A scale that is served and one that is not, by doubling or halving."""
    probe = prober.probe(start)
    factor = 2 if probe.met else 0.5
    while start / WIDEST <= probe.value * factor <= start * WIDEST:
        before, probe = probe, prober.probe(probe.value * factor)
        if probe.met != before.met:
            return (before, probe) if before.met else (probe, before)
    return (probe, None) if probe.met else (None, probe)


def _narrow(
    prober: Prober, served: Probe | None, missed: Probe | None
) -> tuple[Probe | None, Probe | None]:
    while served and missed and missed.value > served.value * (1 + RESOLUTION):
        probe = prober.probe(float(f"{math.sqrt(served.value * missed.value):.4g}"))
        served, missed = (probe, missed) if probe.met else (served, probe)
    return served, missed


def _what_binds(probes: Sequence[Probe], missed: Probe | None) -> Bottleneck | None:
    """Just past the capacity, or further on where the limit does not show there yet."""
    if missed and missed.refusal and missed.refusal.startswith("storage"):
        return Bottleneck("storage", "storage space", "More demand means more stock than fits.")
    beyond = [p for p in probes if missed and p.outcomes and p.value >= missed.value]
    found = [usual_bottleneck(probe.outcomes) for probe in beyond]
    return next((limit for limit in found if limit.kind != "none"), None)


def _verdict(
    vehicles: int, served: Probe | None, missed: Probe | None, limit: Bottleneck | None
) -> Iterator[str]:
    fleet = wording.count(vehicles, "vehicle")
    if served:
        rate = wording.amount("throughput_per_h", served.estimate("throughput_per_h").mean)
        how = "within the targets" if served.checks else "without overload"
        extent = "up to" if missed else "at least"
        yield f"{fleet} can serve {extent} {percent(served.value)} of the demand {how}: {rate}."
        if served.checks:
            yield f"There, {findings(served)}."
    else:
        yield f"No amount of demand is served as asked by {fleet}."
    if missed:
        yield f"At {percent(missed.value)}, {findings(missed)}."
    else:
        yield "The search went no higher. Is the demand too short for a backlog to grow?"
    if limit:
        yield limit.sentence


def percent(scale: float) -> str:
    return f"{wording.number(round(scale * 100, 2), 4)}%"
