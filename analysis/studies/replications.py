"""How many runs a variant needs, and what they say together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from analysis.experiments.outcome import Outcome
from analysis.figures.bottleneck import Bottleneck
from scenarios import ScenarioError

DEFAULT_REPLICATIONS = 10
MOST_RUNS = 100_000
# The mean `backlog_growth` of a queue that is loaded just short of 100%; tests hold it to that.
CRITICAL_GROWTH = 0.3


def check_replications(replications: int | None) -> None:
    if replications is not None and not 1 <= replications <= MOST_RUNS:
        raise ScenarioError(f"--replications: expected 1 to {MOST_RUNS:,}, got {replications}")


def falls_behind(outcomes: Sequence[Outcome]) -> bool:
    """Several runs show a slight overload that chance would hide in any one of them."""
    if len({outcome.routes for outcome in outcomes}) < 4:
        return any(outcome.overloaded for outcome in outcomes)
    growth = [min(outcome.figures["backlog_growth"] or 0, 1.5) for outcome in outcomes]
    return float(np.mean(growth)) > CRITICAL_GROWTH


def usual_bottleneck(outcomes: Sequence[Outcome]) -> Bottleneck:
    """The kind of limit that most runs met, with the evidence of the first of them."""
    kind, _ = Counter(outcome.bottleneck.kind for outcome in outcomes).most_common(1)[0]
    return next(outcome.bottleneck for outcome in outcomes if outcome.bottleneck.kind == kind)


def all_assumptions(outcomes: Iterable[Outcome]) -> list[str]:
    return list(dict.fromkeys(phrase for outcome in outcomes for phrase in outcome.assumptions))
