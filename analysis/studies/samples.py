"""A variant's values of one figure, laid out so that they pair with another variant's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.experiments.outcome import Outcome
from analysis.figures.times import Floats
from analysis.studies.statistics import around, sample

Runs = dict[int, Outcome]  # by replication, from 1


@dataclass(frozen=True)
class Sampling:
    basis: str  # "replication", "week", "day", or "none" for one run that is too short to split
    replications: int

    def values(self, runs: Runs, figure: str) -> Floats:
        by_run = sample(
            runs[number].figures.get(figure) if number in runs else None
            for number in range(1, self.replications + 1)
        )
        periods = runs[1].periods if runs and self.basis in ("week", "day") else None
        if periods is None:
            return by_run
        parts = sample(period.get(figure) for period in periods.figures)
        weights = np.ones(len(parts)) if figure == "throughput_per_h" else sample(periods.orders)
        # Figures such as distance are not kept by period, and stand without an interval.
        return by_run if np.isnan(parts).all() else around(by_run[0], parts, weights)


def choose_sampling(variants: Sequence[Runs], replications: int, *, random: bool) -> Sampling:
    """On fixed demand the doubt is whether other weeks would agree, so its weeks are the sample."""
    periods = [outcome.periods for runs in variants for outcome in runs.values()]
    shapes = {each and (each.name, len(each.orders)) for each in periods}
    if not random and len(shapes) == 1 and periods[0]:
        return Sampling(periods[0].name, replications)
    return Sampling("replication" if random else "none", replications)
