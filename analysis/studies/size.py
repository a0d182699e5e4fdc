"""The smallest fleet that meets the targets.

More vehicles can make things worse, so halving an interval could miss the answer. The search goes
upward instead, and passes over only those fleets that are too small for the work.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

import scenarios
import sim
from analysis import wording
from analysis.experiments.outcome import Outcome
from analysis.experiments.runner import Runner, StudyProgress, with_warmup
from analysis.figures.bottleneck import Bottleneck
from analysis.sites import Overrides, Source, load_site
from analysis.studies import saving
from analysis.studies.probes import FIRST_LOOK, Probe, Prober, SearchFailed
from analysis.studies.replications import check_replications, usual_bottleneck
from analysis.studies.search import Sizing, findings, in_order, search_notes
from analysis.studies.targets import Target, parse_targets
from scenarios import ScenarioError, limits

MARGIN = 0.9  # taken off every estimate of the least fleet
GAIN = 0.01  # a figure must improve by this share for more vehicles to count as helping
PATIENCE = 4  # fleets in a row that do not help, and at least a quarter more vehicles


def size(
    scenario: Source,
    targets: str | Iterable[str],
    *,
    overrides: Overrides | None = None,
    seed: int | None = None,
    replications: int | None = None,
    max_vehicles: int | None = None,
    out: str | Path | None = None,
    plots: bool = True,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: StudyProgress | None = None,
) -> Sizing:
    """Find the smallest fleet that meets targets such as "service_time_p95_s<=5min"."""
    check_replications(replications)
    if max_vehicles is not None and max_vehicles < 1:
        raise ScenarioError(f"--max-vehicles: expected 1 or more, got {max_vehicles}")
    site = load_site(scenario, overrides, seed)
    with scenarios.located(site):
        sim.survey(scenarios.vary(site, {Sizing.key: 1}))
        goals = parse_targets(targets, site)
    if not goals:
        raise ScenarioError("size needs a target, such as --target 'service_time_p95_s<=5min'")
    saving.claim(out, Sizing.command, [site], plots=plots)
    most = min(max_vehicles or limits.VEHICLES.most, limits.VEHICLES.most)
    answer, bound = None, 1
    with Runner(out, jobs=jobs, cluster=cluster, progress=progress) as runner:
        prober = Prober(site, Sizing.key, goals, runner, replications)
        try:
            bound = _workload_bound(prober, goals)
            prober.settle_warmup(max(site.scenario.fleet.count, 2 * bound))
            answer = _scan(prober, goals, _too_small(prober, min(bound, most)), most)
            if answer and answer.value < most:
                prober.probe(answer.value + 1)  # to show what a spare vehicle would buy
        except SearchFailed:
            pass
    probes = in_order(prober.probes)
    limit = None if runner.failures else _what_binds(probes, answer)
    verdict = ["The search stopped, because a run failed."]
    if not runner.failures:
        verdict = list(_met(answer, probes) if answer else _not_met(goals, probes, limit, most))
    notes = list(search_notes(prober))
    result = Sizing(
        prober.site, goals, probes, answer, limit, verdict, notes, runner.failures, bound
    )
    if out is not None:
        result.save(out, plots=plots)
    return result


def _workload_bound(prober: Prober, targets: Sequence[Target]) -> int:
    """The vehicles that handling and loaded driving alone would keep busy, without traffic."""
    if all(target.survives_overload for target in targets):
        return 1
    try:
        site = scenarios.vary(with_warmup(prober.site, 0.0), {"policy.routing": "free_flow"})
        (outcome,) = prober.run(site, [site.scenario.seed], "The workload")
    except ScenarioError:  # the scenario's own fleet does not fit
        return 1
    figures = outcome.figures
    carrying = (figures["service_time_mean_s"] or 0) - (figures["wait_mean_s"] or 0)
    return max(math.floor(MARGIN * carrying * (figures["offered_per_h"] or 0) / 3_600), 1)


def _too_small(prober: Prober, count: int) -> int:
    """The bound rests on a steady stream of orders, so it counts only if a run bears it out."""
    while count > 1 and not prober.probe(count).overloaded:
        count //= 2
    return count


def _scan(prober: Prober, targets: Sequence[Target], count: int, most: int) -> Probe | None:
    helping = _Progress(targets)
    may_skip = not all(target.survives_overload for target in targets)
    last = 0
    while count <= most:
        probe = prober.probe(count)
        if probe.refusal:
            if count == last + 1:
                return None
            most, count, may_skip = count - 1, last + 1, False
            continue
        if probe.met and (answer := _confirm(prober, probe, last)):
            return answer
        if not helping.note(probe):
            return None
        least = _least_to_keep_up(probe) if may_skip and probe.overloaded else 0
        last, count = count, max(count + 1, min(least, 2 * count, most))
    return None


def _confirm(prober: Prober, found: Probe, last_missed: int) -> Probe | None:
    """Go down through any fleets that were passed over, then up again on fresh seeds."""
    passed = [found]
    for count in range(int(found.value) - 1, last_missed, -1):
        if not (probe := prober.probe(count)).met:
            break
        passed.insert(0, probe)
    if not prober.random:
        return passed[0]
    again = (prober.probe(probe.value, fresh=True) for probe in passed)
    return next((probe for probe in again if probe.met), None)


def _least_to_keep_up(probe: Probe) -> int:
    """Twice the vehicles do at most twice the work."""
    served = max(_share_served(outcome) for outcome in probe.outcomes)
    return math.floor(MARGIN * probe.value / max(served, 0.1))


def _share_served(outcome: Outcome) -> float:
    """Of the orders released, the share finished by the time of the last release."""
    timeline = outcome.timeline
    last = int(np.argmax(timeline.released))
    return float(timeline.finished[last] / max(timeline.released[last], 1))


class _Progress:
    """Whether larger fleets still improve on the best figures seen."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self._watched = {"throughput_per_h": False, "service_time_mean_s": True}
        self._watched |= {target.figure: target.at_most for target in targets}
        self._best: dict[str, float] = {}
        self._helped_at = 0.0
        self._idle = 0

    def note(self, probe: Probe) -> bool:
        """False once it is plain that more vehicles do not help."""
        gains = [self._improves(figure, probe) for figure in self._watched]
        # A fleet that missed only by chance is reason enough to go on.
        if any(gains) or probe.met:
            self._helped_at, self._idle = probe.value, 0
        else:
            self._idle += 1
        return self._idle < PATIENCE or probe.value < 1.25 * self._helped_at

    def _improves(self, figure: str, probe: Probe) -> bool:
        # The first runs only, which every fleet has: the same seeds make small gains visible.
        values = [v for o in probe.outcomes[:FIRST_LOOK] if (v := o.judged(figure)) is not None]
        if not values:
            return False
        cost = float(np.mean(values)) * (1 if self._watched[figure] else -1)
        best = self._best.get(figure)
        if best is not None and cost >= best - GAIN * abs(best):
            return False
        self._best[figure] = cost
        return True


def _closest(probes: Sequence[Probe]) -> Probe | None:
    """The smallest fleet that came within 1% of as near to the targets as any."""
    ran = [probe for probe in probes if probe.outcomes]
    steady = [probe for probe in ran if not probe.overloaded]

    def shortfall(probe: Probe) -> float:
        if not steady:
            return -(probe.estimate("throughput_per_h").mean or 0)
        return max(
            math.inf if c.sure is None else abs(c.sure - c.target.bound) / (c.target.bound or 1)
            for c in [check for check in probe.checks if not check.met] or probe.checks
        )

    least = min(map(shortfall, steady or ran), default=0.0)
    return next((p for p in steady or ran if shortfall(p) <= least + GAIN * abs(least)), None)


def _what_binds(probes: Sequence[Probe], answer: Probe | None) -> Bottleneck | None:
    """With no answer: the first limit other than the fleet, from the best fleet upward."""
    start = answer or _closest(probes)
    if start is None:
        return None
    later = [start] if answer else [p for p in probes if p.outcomes and p.value >= start.value]
    found = [usual_bottleneck(probe.outcomes) for probe in later]
    return next((limit for limit in found if limit.kind not in ("fleet", "none")), found[-1])


def _met(answer: Probe, probes: Sequence[Probe]) -> Iterator[str]:
    count = int(answer.value)
    how = f" with 95% confidence, confirmed on {len(answer.outcomes)} fresh seeds" * answer.fresh
    aim = "target" if len(answer.checks) == 1 else "targets"
    yield f"{wording.count(count, 'vehicle')} {'meets' if count == 1 else 'meet'} the {aim}{how}."
    yield f"With {count}, {findings(answer)}."
    if fewer := [probe for probe in probes if probe.value == count - 1 and not probe.met]:
        yield f"With {count - 1}, {findings(fewer[0])}."
    if answer.overloaded:
        yield f"This fleet is overloaded. {wording.overload(answer.estimate('loads_lost').mean)}"


def _not_met(
    targets: Sequence[Target], probes: Sequence[Probe], limit: Bottleneck | None, most: int
) -> Iterator[str]:
    last, closest = probes[-1], _closest(probes)
    refused = next((probe for probe in probes if probe.refusal), None)
    yield f"No fleet meets {wording.listing(map(str, targets))}."
    if closest and closest.overloaded:
        served = wording.amount("throughput_per_h", closest.estimate("throughput_per_h").mean)
        yield f"Every fleet falls behind; {closest.value:g} vehicles finish {served}."
    elif closest:
        yield f"The closest is {closest.value:g}, with which {findings(closest)}."
    if refused:
        yield f"With {refused.value:g}, {findings(refused)}."
    elif last.value >= most:
        yield f"The search ended at its limit of {wording.count(most, 'vehicle')}."
    else:
        yield f"More vehicles, up to {last.value:g}, do not help."
    if limit and limit.kind != "none":
        yield limit.sentence
    elif closest and not closest.overloaded:
        service, wait = (
            closest.estimate(f"{n}_mean_s").mean or 0 for n in ("service_time", "wait")
        )
        yield (
            f"No dock, aisle, charger or storage limit binds: on average a vehicle needs "
            f"{wording.span(wait)} to reach a load and {wording.span(service - wait)} to move it."
        )
