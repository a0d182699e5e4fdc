"""The runs that training learns from, those that it is judged on, and how a policy is tried."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import scenarios
from analysis import wording
from analysis.experiments.outcome import Outcome
from analysis.experiments.runner import Runner
from analysis.experiments.trials import Failure, StudyError, Trial, replication_seeds
from analysis.figures.times import DAY, Floats
from analysis.studies.targets import more_is_better
from scenarios import ScenarioError
from scenarios.site import Site
from sim.demand import is_random

Policy = dict[str, dict[str, Any]]  # for each part, its keys as a policy file has them

_LONGEST_STRETCH = 14 * DAY


def policy_of(site: Site) -> Policy:
    return {part: choice.model_dump(exclude_defaults=True) for part, choice in site.scenario.policy}


def policy_label(policy: Policy) -> str:
    return " + ".join(keys["name"].rpartition("/")[2] for keys in policy.values())


def with_policy(site: Site, policy: Policy) -> Site:
    return scenarios.vary(site, {"policy": policy})


@dataclass(frozen=True)
class Split:
    training: Site
    held_out: Site
    random: bool
    description: str  # of what is held out


def split_demand(site: Site, judge_on: str | None) -> Split:
    """Listed orders are split in time. Other demand is drawn anew, by seeds kept for judging."""
    random = is_random(with_policy(site, {}))
    demand, times = site.scenario.demand, site.listed.time
    if judge_on is None and (not len(times) or (not demand.log and site.scenario.duration)):
        unseen = "seeds that it did not train on"
        return Split(
            site, site, random, unseen if random else "the same demand, for none is random"
        )
    if not len(times):
        raise ScenarioError("--judge-on: this scenario has no log or list of orders")
    start, end = demand.window or (0.0, math.inf)
    end = min(end, start + (site.scenario.duration or math.inf))
    if judge_on is not None:
        held_out = scenarios.vary(site, {"demand.window": judge_on})
        first, last = held_out.scenario.demand.window or (0.0, math.inf)
        if demand.window is None and first > start:
            end = min(end, first)
        if first < end and start < last:
            raise ScenarioError(
                f"--judge-on {judge_on}: this overlaps the stretch to train on; "
                "set demand.window to another"
            )
        return _stretches(site, (start, end), (first, last), random)
    if end + _warmup(site) < times[-1]:
        return _stretches(site, (start, end), (end, math.inf), random)
    middle = min(start + _LONGEST_STRETCH, (start + min(end, times[-1])) / 2)
    return _stretches(site, (start, middle), (middle, end), random)


def _warmup(site: Site) -> float:
    return 0.0 if isinstance(site.scenario.warmup, str) else site.scenario.warmup


def _stretches(
    site: Site, training: tuple[float, float], held_out: tuple[float, float], random: bool
) -> Split:
    sites, times = [], site.listed.time
    for use, (start, end) in (("train", training), ("judge", held_out)):
        if not np.any((times >= start + _warmup(site)) & (times < end)):
            raise ScenarioError(
                f"the stretch to {use} on, {_stretch_text(start, end)}, has no orders after the "
                "warm-up; choose the stretches with demand.window and --judge-on",
                ("demand",),
            )
        changes: dict[str, object] = {"demand.window": [start, end]}
        if (site.scenario.duration or 0) > end - start:
            changes["duration"] = end - start
        sites.append(scenarios.vary(site, changes))
    last = min(held_out[1], held_out[0] + (site.scenario.duration or math.inf))
    description = (
        f"the orders {_stretch_text(held_out[0], last)}, "
        f"having trained on those {_stretch_text(*training)}"
    )
    return Split(sites[0], sites[1], random, description)


def _stretch_text(start: float, end: float) -> str:
    return f"from {wording.span(start)} " + ("on" if end == math.inf else f"to {wording.span(end)}")


class Bench:
    """Tries policies on one site. Those that are tried together meet the same demand."""

    def __init__(self, runner: Runner, site: Site, figure: str) -> None:
        self.runner, self.site, self.figure = runner, site, figure
        self.sign = -1 if more_is_better(figure) else 1

    def seeds(self, series: str, count: int) -> list[int]:
        return replication_seeds(self.site.scenario.seed, count, series)

    def outcomes(
        self, policies: Mapping[str, Policy], seeds: Sequence[int], task: str
    ) -> dict[str, list[Outcome]]:
        """In these, open orders count at their age."""
        sites = {label: with_policy(self.site, policy) for label, policy in policies.items()}
        trials = [Trial(site, seed, label) for label, site in sites.items() for seed in seeds]
        results = iter(self.runner.outcomes(trials, task))
        return {label: [_aged(succeeded(next(results))) for _ in seeds] for label in sites}

    def losses(self, policies: Mapping[str, Policy], seeds: Sequence[int], task: str) -> Floats:
        """Each policy's mean figure, signed so that less is better; infinite where it has none."""
        values = [
            [run.figures.get(self.figure) for run in runs]
            for runs in self.outcomes(policies, seeds, task).values()
        ]
        means = self.sign * np.array(values, float).mean(axis=1)
        return np.where(np.isnan(means), np.inf, means)

    def best(self, policies: Sequence[Policy], seeds: Sequence[int], task: str) -> Policy:
        """The first among equals."""
        labelled = {policy_label(policy): policy for policy in policies}
        return list(labelled.values())[self.losses(labelled, seeds, task).argmin()]


def succeeded(result: Any) -> Any:
    if isinstance(result, Failure):
        raise ScenarioError(result.error) if result.bad_input else StudyError(str(result))
    return result


def _aged(outcome: Outcome) -> Outcome:
    return replace(outcome, figures=outcome.figures | outcome.aged)
