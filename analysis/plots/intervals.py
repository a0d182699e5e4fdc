"""Marks that the pictures of all studies share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from analysis.plots import style
from analysis.studies.statistics import Estimate, sample


def draw_intervals(
    axes: Axes,
    at: Sequence[float],
    values: Sequence[Estimate],
    hollow: Sequence[bool] = (),
    *,
    across: bool = False,
    **look: Any,
) -> None:
    """Means joined by a line, each with its interval. `across` lays the intervals on their side."""
    places, means = np.array(at, dtype=float), sample(value.mean for value in values)
    x, y = (means, places) if across else (places, means)
    look.setdefault("marker", "o")
    look.update(markersize=6, zorder=3)
    axes.plot(x, y, **look)
    ranges = axes.hlines if across else axes.vlines
    low, high = sample(value.low for value in values), sample(value.high for value in values)
    ranges(places, low, high, color=look["color"], linewidth=1.4)
    if any(hollow):
        look.update(linestyle="", markerfacecolor="white", label="")
        axes.plot(x[list(hollow)], y[list(hollow)], **look)


def draw_keeping_up(axes: Axes) -> None:
    """Finish a chart of throughput against offered load with the line on which they are equal."""
    most = max(axes.dataLim.x1, axes.dataLim.y1, 1) * 1.08
    axes.plot(
        [0, most], [0, most], color=style.GREY, linewidth=1, linestyle=":", label="keeping up"
    )
    axes.set(xlim=(0, most), ylim=(0, most))
    style.figure_axis(axes, "offered_per_h", "x")
    style.figure_axis(axes, "throughput_per_h")
