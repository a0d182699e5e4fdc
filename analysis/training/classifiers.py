"""Fitting the threshold unit and the perceptron to decisions logged from the sigmoid neuron."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import neurons
from analysis.experiments.runner import Runner
from analysis.experiments.trials import Trial, replication_seeds
from analysis.figures.times import Floats
from analysis.training.cases import Policy, Split, succeeded, with_policy
from scenarios import ScenarioError
from scenarios.site import Site
from sim.policies.lessons import log_decisions

Flags = NDArray[np.bool_]

_RUNS = 8  # the examples of one run share its first stock, so a few runs are a small sample
_LEAST_GAIN = 0.005  # of accuracy, for which the threshold unit takes on another input


class Examples(NamedTuple):
    names: list[str]
    inputs: Floats
    saturated: Flags


@dataclass(frozen=True)
class Fit:
    keys: dict[str, Any]  # of `policy.storage`
    fires: Callable[[Floats], Flags]  # for rows of `Examples.inputs`
    main_inputs: list[int]  # columns, the weightiest first
    curve: list[float]  # the share of training examples that are wrong, at each of `curve_axis`
    curve_axis: str
    report: str


@dataclass(frozen=True)
class Classifier:
    fit: Fit
    training: Examples
    held_out: Examples

    @property
    def summary(self) -> dict[str, Any]:
        scores = {"training": self._score(self.training), "held_out": self._score(self.held_out)}
        return {"unit": self.fit.keys["name"], "report": self.fit.report, **scores}

    def _score(self, examples: Examples) -> dict[str, float]:
        outputs, labels = self.fit.fires(examples.inputs), examples.saturated
        return {
            "examples": len(labels),
            "saturated_share": float(labels.mean()),
            "accuracy": neurons.accuracy(outputs, labels),
            "loss": neurons.squared_loss(outputs, labels),
        }


def fit_classifier(runner: Runner, split: Split, policy: Policy) -> Classifier:
    teacher = policy | {"storage": {"name": "neuron"}}
    training, held_out = (
        _examples(runner, with_policy(site, teacher), series, _RUNS if split.random else 1)
        for site, series in ((split.training, "training"), (split.held_out, "judging"))
    )
    fit = _threshold if policy["storage"]["name"] == "threshold" else _perceptron
    return Classifier(fit(training), training, held_out)


def _examples(runner: Runner, site: Site, series: str, runs: int) -> Examples:
    seeds = replication_seeds(site.scenario.seed, runs, series)
    trials = [Trial(site, seed, "a run to log decisions") for seed in seeds]
    logs = [succeeded(log) for log in runner.run(trials, log_decisions, "Logging decisions")]
    saturated = np.array([label for log in logs for label in log["saturated"]], bool)
    if not len(saturated):
        raise ScenarioError("the runs store no load after the warm-up, so there is nothing to fit")
    rows = np.array([row for log in logs for row in log["inputs"]])
    return Examples(logs[0]["names"], rows, saturated)


def _perceptron(examples: Examples) -> Fit:
    names, rows, labels = examples
    fit = neurons.Perceptron.fit(rows, labels)
    learnt = fit.perceptron
    weights, low, high = np.array([learnt.weights, learnt.low, learnt.high]).round(4)
    unit = neurons.Perceptron(weights, round(learnt.bias, 4), low, high)
    used = np.flatnonzero(weights).tolist()
    keys = {
        "name": "perceptron",
        "weights": {names[i]: float(weights[i]) for i in used},
        "bias": unit.bias,
        "options": {"ranges": {names[i]: [float(low[i]), float(high[i])] for i in used}},
    }
    sway = abs(unit.unscaled()[0]) * rows.std(axis=0)
    curve = [mistakes / len(labels) for mistakes in fit.mistakes]
    return Fit(keys, unit.fires, np.argsort(-sway).tolist(), curve, "Epoch", fit.report)


class _Wire(NamedTuple):
    column: int
    cut: float
    inhibits: bool


def _active(rows: Floats, wires: list[_Wire]) -> Flags:
    return neurons.binarise(rows[:, [w.column for w in wires]], [w.cut for w in wires])


def _wired(examples: Examples, wires: list[_Wire]) -> tuple[float, neurons.ThresholdUnit]:
    """The share of examples that the best threshold gets wrong, and the unit that has it."""
    active, labels = _active(examples.inputs, wires), examples.saturated
    unit = neurons.ThresholdUnit.fit(active, labels, [i for i, w in enumerate(wires) if w.inhibits])
    return 1 - neurons.accuracy(unit.fires(active), labels), unit


def _new_wires(examples: Examples, fires: Flags, taken: set[int]) -> Iterator[_Wire]:
    """For each free input, the cuts that would best mend a miss, or else a false alarm."""
    _, rows, labels = examples
    for among, wanted, inhibits in (
        (~fires, labels, False),
        (fires, labels, False),
        (fires, ~labels, True),
    ):
        if among.any():
            cuts = neurons.best_cuts(rows[among], wanted[among]).tolist()
            for column, cut in enumerate(cuts):
                if column not in taken:
                    yield _Wire(column, round(cut, 4), inhibits)


def _threshold(examples: Examples) -> Fit:
    """Inputs are added one at a time, each the one that lowers the loss most."""
    names, rows, labels = examples
    wires, curve, fires = list[_Wire](), list[float](), np.zeros(len(labels), bool)
    while options := list(_new_wires(examples, fires, {wire.column for wire in wires})):
        wire = min(options, key=lambda wire: _wired(examples, [*wires, wire])[0])
        loss, better = _wired(examples, [*wires, wire])
        if curve and loss > curve[-1] - _LEAST_GAIN:
            break
        wires.append(wire)
        curve.append(loss)
        unit = better
        fires = unit.fires(_active(rows, wires))
    excitatory, inhibitory = (
        {names[w.column]: w.cut for w in wires if w.inhibits == kind} for kind in (False, True)
    )
    settings = {"excitatory": excitatory, "inhibitory": inhibitory, "threshold": unit.threshold}
    report = f"Saturated means at least {unit.threshold} of: {_above(excitatory)}"
    report += f"; and none of: {_above(inhibitory)}." if inhibitory else "."
    columns = dict.fromkeys([*(wire.column for wire in wires), *np.argsort(-rows.std(axis=0))])
    return Fit(
        {"name": "threshold", "options": settings},
        lambda inputs: unit.fires(_active(inputs, wires)),
        [int(column) for column in columns],
        curve,
        "Inputs in use",
        report,
    )


def _above(cuts: dict[str, float]) -> str:
    return ", ".join(f"{name} > {cut:g}" for name, cut in cuts.items())
