"""How many runs a variant needs, and what they say together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from analysis.experiments.outcome import Outcome
from analysis.figures.bottleneck import Bottleneck
from analysis.figures.times import Floats
from analysis.studies.statistics import estimate, sample
from scenarios import ScenarioError

DEFAULT_REPLICATIONS = 10
MOST_RUNS = 100_000
# A queue loaded to exactly 100% has a mean `backlog_growth` of about 0.4, however long it runs.
CRITICAL_GROWTH = 0.35
ENOUGH_ORDERS = 30_000


def check_replications(replications: int | None) -> None:
    if replications is not None and not 1 <= replications <= MOST_RUNS:
        raise ScenarioError(f"--replications: expected 1 to {MOST_RUNS:,}, got {replications}")


def falls_behind(outcomes: Sequence[Outcome]) -> bool:
    """Several runs show a slight overload that chance would hide in any one of them."""
    if len({outcome.routes for outcome in outcomes}) < 4:
        return any(outcome.overloaded for outcome in outcomes)
    return float(_growth(outcomes).mean()) > CRITICAL_GROWTH


def too_close_to_call(outcomes: Sequence[Outcome]) -> bool:
    """Whether more runs could still move the point of overload by about 1% of demand."""
    orders = sum(outcome.figures["orders_released"] or 0 for outcome in outcomes)
    growth = estimate(_growth(outcomes))
    return orders < ENOUGH_ORDERS and (growth.low or 0) <= CRITICAL_GROWTH <= (growth.high or 0)


def _growth(outcomes: Sequence[Outcome]) -> Floats:
    return np.minimum(sample(outcome.figures["backlog_growth"] for outcome in outcomes), 1.5)


def usual_bottleneck(outcomes: Sequence[Outcome]) -> Bottleneck:
    """The kind of limit that most runs met, with the evidence of the first of them."""
    kind, _ = Counter(outcome.bottleneck.kind for outcome in outcomes).most_common(1)[0]
    return next(outcome.bottleneck for outcome in outcomes if outcome.bottleneck.kind == kind)


def all_assumptions(outcomes: Iterable[Outcome]) -> list[str]:
    return list(dict.fromkeys(phrase for outcome in outcomes for phrase in outcome.assumptions))
