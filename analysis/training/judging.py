"""Setting the trained policy beside the starting one and the best baseline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from analysis import wording
from analysis.studies.samples import choose_sampling
from analysis.studies.statistics import Estimate, estimate, paired_difference
from analysis.training.cases import Bench, Policy, policy_label

BASELINES = {
    "storage": ("closest", "least_loaded", "abc", "duration_of_stay"),
    "dispatch": ("assignment", "nearest", "fifo"),
    "routing": ("fastest", "shortest"),
}
TRAINED, START, BASELINE = "trained", "starting policy", "best baseline"


@dataclass(frozen=True)
class Contender:
    role: str
    policy: str
    figure: Estimate
    overloaded: bool
    # The trained policy against this one:
    difference: Estimate | None = None
    relative: float | None = None
    finding: str | None = None  # "better", "worse", "no clear difference" or "unknown"


@dataclass(frozen=True)
class Judgement:
    contenders: list[Contender]  # the trained policy first
    basis: str  # what is paired: "replication", "week", "day" or "none"
    assumptions: list[str]

    @property
    def won(self) -> bool:
        return all(rival.finding == "better" for rival in self.contenders[1:])


def best_baseline(bench: Bench, start: Policy, parts: Sequence[str], seeds: list[int]) -> Policy:
    """Part by part, on the training data. The parts that are not trained stay as they are."""
    best = start | {part: {"name": BASELINES[part][0]} for part in parts}
    for part in parts:
        rules = [best | {part: {"name": name}} for name in BASELINES[part]]
        best = bench.best(rules, seeds, f"Trying the {part} baselines")
    return best


def judge(bench: Bench, policies: dict[str, Policy], replications: int, random: bool) -> Judgement:
    seeds = bench.seeds("judging", replications if random else 1)
    outcomes = bench.outcomes(policies, seeds, "Judging")
    runs = {role: dict(enumerate(each, 1)) for role, each in outcomes.items()}
    sampling = choose_sampling(list(runs.values()), len(seeds), random=random)
    values = {role: sampling.values(each, bench.figure) for role, each in runs.items()}
    contenders = []
    for role, policy in policies.items():
        figure = estimate(values[role])
        own = role, policy_label(policy), figure, any(run.overloaded for run in outcomes[role])
        if role == TRAINED:
            contenders.append(Contender(*own))
            continue
        gap = paired_difference(values[TRAINED], values[role])
        relative = gap.mean / figure.mean if gap.mean is not None and figure.mean else None
        contenders.append(Contender(*own, gap, relative, _finding(gap, bench.sign)))
    return Judgement(contenders, sampling.basis, list(outcomes[TRAINED][0].assumptions))


def _finding(gap: Estimate, sign: int) -> str:
    if gap.low is None or gap.high is None:
        return "unknown"
    if gap.low <= 0 <= gap.high:
        return "no clear difference"
    return "better" if sign * gap.low < 0 else "worse"


def sentences(judgement: Judgement, figure: str) -> Iterator[str]:
    """The answer first, then the trained policy against each rival."""
    yield (
        "The trained policy won."
        if judgement.won
        else "The trained policy did not win: it is not clearly better than both its rivals."
    )
    for rival in judgement.contenders[1:]:
        name = f"the {rival.role} ({rival.policy})"
        opening = {
            "better": f"It is clearly better than {name}",
            "worse": f"It is clearly worse than {name}",
            "no clear difference": f"There is no clear difference from {name}",
        }.get(rival.finding or "", f"One run is too little to tell it from {name}")
        change = (
            "" if rival.relative is None else f": {wording.label(figure)} {rival.relative:+.1%}"
        )
        yield f"{opening}{change}."
    if any(each.policy.endswith("free_flow") for each in judgement.contenders):
        yield wording.LOWER_BOUND
    if behind := [f"the {each.role}" for each in judgement.contenders[1:] if each.overloaded]:
        yield f"Overloaded: {wording.listing(behind)}. Open orders count at their age."
    if judgement.contenders[0].overloaded:
        yield "The trained policy is overloaded. Open orders count at their age."
