"""Means with Student's t intervals."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.figures.times import Floats

RISK = 0.05


@dataclass(frozen=True)
class Estimate:
    mean: float | None  # None: no run had this figure
    low: float | None  # None: fewer than two values
    high: float | None
    count: int

    @property
    def half_width(self) -> float | None:
        return None if self.low is None or self.high is None else (self.high - self.low) / 2


def sample(values: Iterable[float | None]) -> Floats:
    """With NaN for a missing value, so that two samples stay paired."""
    return np.array([np.nan if value is None else value for value in values], dtype=float)


def estimate(values: Floats, risk: float = RISK) -> Estimate:
    """The mean, with an interval that misses the truth with probability `risk`."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return Estimate(float(known[0]) if len(known) else None, None, None, len(known))
    if known.min() == known.max():  # a sum's rounding must not push an exact figure past a target
        return Estimate(float(known[0]), float(known[0]), float(known[0]), len(known))
    from scipy.special import stdtrit

    mean, error = float(known.mean()), float(known.std(ddof=1)) / math.sqrt(len(known))
    half = float(stdtrit(len(known) - 1, 1 - risk / 2)) * error
    return Estimate(mean, mean - half, mean + half, len(known))


def paired_difference(values: Floats, baseline: Floats, comparisons: int = 1) -> Estimate:
    """By Bonferroni's rule, all `comparisons` intervals hold together 95 times in 100."""
    return estimate(values - baseline, RISK / comparisons)


def around(whole: float, parts: Floats, weights: Floats) -> Floats:
    """A value for each part of a run, spread as the parts are and with `whole` as their mean.

    This is the ratio estimator made linear: a quiet week counts for less than a busy one.
    """
    known = ~np.isnan(parts) & (weights > 0)
    if not known.any():
        return np.full(len(parts), np.nan)
    centre = np.average(parts[known], weights=weights[known])
    return np.where(known, whole + (parts - centre) * weights / weights[known].mean(), np.nan)
