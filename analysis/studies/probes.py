"""One step of a search: does the site meet the targets with this fleet, or at this demand?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import scenarios
from analysis.experiments.outcome import Outcome
from analysis.experiments.runner import PILOT_RUNS, Runner, with_warmup
from analysis.experiments.trials import Failure, Trial, replication_seeds
from analysis.sites import has_auto_warmup
from analysis.studies import saving
from analysis.studies.replications import DEFAULT_REPLICATIONS, falls_behind, too_close_to_call
from analysis.studies.statistics import RISK, Estimate, estimate, sample
from analysis.studies.targets import Target
from scenarios import ScenarioError
from scenarios.site import Site
from sim.demand import is_random

if TYPE_CHECKING:
    import polars as pl

FIRST_LOOK = 2  # runs that are enough to see a plain overload
MOST_DOUBLINGS = 2  # of the replications, while chance could explain a probe's result


@dataclass(frozen=True)
class Check:
    """A target against its figure, with open orders counted at their age."""

    target: Target
    estimate: Estimate  # with its two-sided 95% interval
    sure: float | None  # the figure is at least this good, with 95% confidence

    @property
    def met(self) -> bool:
        return self.target.holds(self.sure)

    @property
    def likely(self) -> bool:
        return self.target.holds(self.estimate.mean)


@dataclass(frozen=True)
class Probe:
    value: float  # vehicles, or the scale of demand
    fresh: bool  # on seeds that the search had not used
    outcomes: list[Outcome] = field(repr=False)
    checks: list[Check]
    overloaded: bool
    met: bool
    refusal: str | None = None  # why the scenario cannot be run with this value

    def estimate(self, figure: str) -> Estimate:
        found = estimate(sample(outcome.judged(figure) for outcome in self.outcomes))
        dropped_early = self.overloaded and len(self.outcomes) <= FIRST_LOOK
        return replace(found, low=None, high=None) if dropped_early else found

    @property
    def result(self) -> str:
        if self.met or self.refusal:
            return "meets" if self.met else "cannot run"
        if self.overloaded:
            return "overloaded"
        return "not sure" if all(check.likely for check in self.checks) else "misses"


class SearchFailed(Exception):
    """A run failed, so the search cannot tell which way to go."""


class Prober:
    """Tries values of one key, all on the same seeds, and remembers them in `probes`."""

    def __init__(
        self,
        site: Site,
        key: str,
        targets: Sequence[Target],
        runner: Runner,
        replications: int | None,
        *,
        pool_overload: bool = False,
    ) -> None:
        self.site = site
        self.random = is_random(site)
        self.replications = (replications or DEFAULT_REPLICATIONS) if self.random else 1
        self.probes: list[Probe] = []
        self.warmup: float | None = None
        self._key, self._targets, self._runner = key, targets, runner
        self._pool_overload = pool_overload
        if self.random and targets and self.replications < 2:
            raise ScenarioError(
                "--replications: a target needs 2 or more to be met with confidence"
            )

    def settle_warmup(self, value: float) -> None:
        """Find the cut-off for `warmup: auto` at one value, and keep it for all."""
        if has_auto_warmup(self.site):
            pilot = scenarios.vary(self.site, {self._key: value})
            self.warmup = self._runner.settle_warmup([pilot], PILOT_RUNS if self.random else 1)
            self.site = with_warmup(self.site, self.warmup)

    def probe(self, value: float, *, fresh: bool = False) -> Probe:
        if known := [p for p in self.probes if (p.value, p.fresh) == (value, fresh)]:
            return known[0]
        try:
            probe = self._sample(scenarios.vary(self.site, {self._key: value}), value, fresh)
        except ScenarioError as error:
            refusal = str(ScenarioError(error.message, error.key))  # no line of a file is at fault
            probe = Probe(value, fresh, [], [], overloaded=False, met=False, refusal=refusal)
        self.probes.append(probe)
        return probe

    def run(self, site: Site, seeds: Sequence[int], label: str) -> list[Outcome]:
        results = self._runner.outcomes([Trial(site, seed, label) for seed in seeds], label)
        failures = [result for result in results if isinstance(result, Failure)]
        if failures and all(failure.bad_input for failure in failures):
            del self._runner.failures[-len(failures) :]  # the value is at fault, not a run
            raise ScenarioError(failures[0].error)
        if failures:
            raise SearchFailed
        return [result for result in results if isinstance(result, Outcome)]

    def _sample(self, site: Site, value: float, fresh: bool) -> Probe:
        counts = [self.replications * 2**doubling for doubling in range(MOST_DOUBLINGS + 1)]
        seeds = replication_seeds(site.scenario.seed, counts[-1], "fresh" if fresh else "")
        label = f"{self._key}={value:g}" + (" on fresh seeds" if fresh else "")
        outcomes = self.run(site, seeds[: min(FIRST_LOOK, counts[0])], label)
        probe = self._judge(value, fresh, outcomes)
        if not self.random or self._plainly_overloaded(outcomes):
            return probe
        for count in counts:
            outcomes = outcomes + self.run(site, seeds[len(outcomes) : count], label)
            probe = self._judge(value, fresh, outcomes)
            if not self._in_doubt(probe):
                break
        return probe

    def _in_doubt(self, probe: Probe) -> bool:
        if probe.checks or not self._pool_overload:
            return probe.result == "not sure"
        return too_close_to_call(probe.outcomes)

    def _plainly_overloaded(self, outcomes: Sequence[Outcome]) -> bool:
        return self._overload_counts() and all(
            (outcome.figures["backlog_growth"] or 0) > 2 for outcome in outcomes
        )

    def _overload_counts(self) -> bool:
        return self._pool_overload or not all(t.survives_overload for t in self._targets)

    def _judge(self, value: float, fresh: bool, outcomes: list[Outcome]) -> Probe:
        checks = [self._check(target, outcomes) for target in self._targets]
        any_run = any(outcome.overloaded for outcome in outcomes)
        overloaded = (self._pool_overload and falls_behind(outcomes)) or (any_run and bool(checks))
        met = all(check.met for check in checks) and not (overloaded and self._overload_counts())
        return Probe(value, fresh, outcomes, checks, overloaded, met)

    def _check(self, target: Target, outcomes: Sequence[Outcome]) -> Check:
        values = sample(outcome.judged(target.figure) for outcome in outcomes)
        one_sided = estimate(values, 2 * RISK)
        sure = one_sided.high if target.at_most else one_sided.low
        return Check(target, estimate(values), sure if self.random else one_sided.mean)


def probe_rows(key: str, probes: Sequence[Probe], figures: Sequence[str]) -> list[dict[str, Any]]:
    """A row for each value tried, with each figure's mean and 95% interval."""
    rows = []
    for probe in probes:
        row = {key: probe.value, "fresh_seeds": probe.fresh, "runs": len(probe.outcomes)}
        verdict = {"met": probe.met, "overloaded": probe.overloaded, "result": probe.result}
        numbers = {
            figure + suffix: number
            for figure in figures
            for suffix, number in zip(
                ("", "_low", "_high"), asdict(probe.estimate(figure)).values(), strict=False
            )
        }
        rows.append(row | verdict | numbers)
    return rows


def probe_runs(key: str, probes: Sequence[Probe]) -> pl.DataFrame:
    return saving.runs_frame(
        ({key: probe.value, "fresh_seeds": probe.fresh, "replication": number}, outcome)
        for probe in probes
        for number, outcome in enumerate(probe.outcomes, 1)
    )
