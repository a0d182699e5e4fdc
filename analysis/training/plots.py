"""Learning curves, and a classifier's decision boundary."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis import wording
from analysis.plots import style
from analysis.studies.targets import more_is_better
from analysis.training.classifiers import Classifier
from analysis.training.search import Generation

_GRID = 300
_MOST_POINTS = 1500


def search_curve(name: str | None, figure: str, generations: Sequence[Generation]) -> Figure:
    better = "Higher" if more_is_better(figure) else "Lower"
    picture = style.new_figure(
        style.title(name, "learning curve"),
        f"Each generation against the starting policy, on the same run. {better} is better.",
    )
    axes, numbers = picture.add_subplot(), np.arange(1, len(generations) + 1)
    start = np.array([[each.starting_policy] for each in generations], float)
    change = np.array([[each.mean, *each.samples] for each in generations], float) - start
    label = f"Change in {wording.label(figure)}"
    if (start > 0).all():
        change /= start
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif wording.unit(figure) not in ("", "%"):
        label += f" ({wording.unit(figure)})"
    axes.axhline(0, color=style.GREY, linewidth=1.2, label="starting policy")
    tried = np.repeat(numbers, change.shape[1] - 1), change[:, 1:].ravel()
    axes.plot(*tried, "o", color=style.SKY, markersize=4, alpha=0.7, label="weights tried")
    axes.plot(numbers, change[:, 0], "o-", color=style.BLUE, label="centre of the search")
    if len(stages := {tuple(each.parts): n for n, each in enumerate(generations, 1)}) > 1:
        edge, place = min(stages.values()) + 0.5, axes.get_xaxis_transform()
        axes.axvline(edge, color=style.GREY, linewidth=0.8, linestyle="dotted")
        axes.text(edge, 0.98, " routing neuron", transform=place, color=style.GREY, va="top")
    axes.set(xlabel="Generation", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    style.legend(axes)
    return picture


def fit_curve(name: str | None, classifier: Classifier) -> Figure:
    fit = classifier.fit
    picture = style.new_figure(style.title(name, "learning curve"), fit.report)
    axes = picture.add_subplot()
    marker = "o" if len(fit.curve) < 30 else ""
    axes.plot(range(1, len(fit.curve) + 1), fit.curve, marker=marker, color=style.BLUE)
    axes.set(xlabel=fit.curve_axis, ylabel="Training examples classified wrongly")
    style.fit_range(axes, fit.curve)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return picture


def decision_boundary(name: str | None, classifier: Classifier) -> Figure:
    (names, rows, saturated), fit = classifier.held_out, classifier.fit
    pair = fit.main_inputs[:2]
    picture = style.new_figure(
        style.title(name, f"the {fit.keys['name']} unit's decision boundary"),
        f"Held-out examples, {classifier.summary['held_out']['accuracy']:.1%} of them classified "
        "correctly. Shaded: where it says saturated, with the other inputs at their medians.",
    )
    axes = picture.add_subplot()
    low, high = np.quantile(rows[:, pair], [0, 0.99], axis=0)
    margin = np.where(high > low, high - low, 1) * 0.04
    across, up = np.meshgrid(*np.linspace(low - margin, high + margin, _GRID).T)
    grid = np.tile(np.median(rows, axis=0), (across.size, 1))
    grid[:, pair] = np.column_stack([across.ravel(), up.ravel()])
    fires = fit.fires(grid).reshape(across.shape).astype(float)
    axes.contourf(across, up, fires, [0.5, 1.5], colors=[style.ORANGE], alpha=0.15)
    if fires.min() < fires.max():
        axes.contour(across, up, fires, [0.5], colors=[style.INK], linewidths=1.2)
    step = len(rows) // _MOST_POINTS + 1
    for chosen, marker, colour, label in (
        (saturated, "x", style.RED, "passed over (saturated)"),
        (~saturated, "o", style.BLUE, "chosen (not saturated)"),
    ):
        points = rows[chosen][::step, pair].T
        axes.plot(*points, marker, color=colour, markersize=3.5, alpha=0.5, label=label)
    axes.set(xlabel=names[pair[0]], xlim=(across.min(), across.max()))
    axes.set(ylabel=names[pair[1]], ylim=(up.min(), up.max()))
    axes.grid(False)
    style.legend(axes)
    return picture
