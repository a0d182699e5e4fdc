"""Curves as points along them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from scenarios import limits
from scenarios.site import Point

_STEPS = 24  # in each span; the chords of a quarter circle then fall 0.02% short
_HIGHEST_DEGREE = 10


def nurbs(
    points: Sequence[Point], weights: Sequence[float], knots: Sequence[float], degree: int
) -> list[Point] | None:
    """None if the numbers describe no curve."""
    limits.CURVE_POINTS.check(len(points))
    fits = 0 < degree <= _HIGHEST_DEGREE and len(knots) == len(points) + degree + 1
    if not fits or len(points) <= degree or min(weights) <= 0 or sorted(knots) != list(knots):
        return None
    if degree == 1:
        return list(points)
    breaks = np.unique(knots[degree : len(points) + 1])
    if len(breaks) < 2:
        return None
    from scipy.interpolate import BSpline

    spans = len(breaks) - 1
    at = np.interp(np.linspace(0, spans, spans * _STEPS + 1), np.arange(spans + 1), breaks)
    weighted = np.column_stack([points, np.ones(len(points))]) * np.array(weights)[:, None]
    curve = BSpline(knots, weighted, degree)(at)
    return [(x / w, y / w) for x, y, w in curve.tolist()] if (curve[:, 2] > 0).all() else None


def bezier(points: Sequence[Point]) -> list[Point]:
    """By de Casteljau's construction."""
    share = np.linspace(0, 1, _STEPS + 1)[:, None, None]
    polygon = np.array(points)[None]
    for _ in points[1:]:
        polygon = polygon[:, :-1] * (1 - share) + polygon[:, 1:] * share
    return [(x, y) for x, y in polygon[:, 0].tolist()]
