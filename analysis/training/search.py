"""Searching the neurons' weights with CMA-ES.

Runs are noisy, so each generation meets fresh demand and is ranked only within itself, samples come
in mirrored pairs, and the answer is the search's late mean, never its luckiest sample.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis import wording
from analysis.figures.times import Floats
from analysis.training.cases import Bench, Policy
from scenarios import ScenarioError
from sim.policies import inputs

PAIRS = 5
_BIAS = "bias"


class Knob(NamedTuple):
    part: str
    name: str
    start: float
    step: float


@dataclass(frozen=True)
class Generation:
    """Figures on this generation's demand; None where a run gave none."""

    parts: list[str]  # whose weights were searched
    starting_policy: float | None
    mean: float | None  # of the weights at the centre of the search
    samples: list[float | None]


def as_neurons(policy: Policy, parts: Sequence[str], has_lanes: bool) -> Policy:
    """With a neuron for each of `parts`, and its weights written out."""
    result = copy.deepcopy(policy)
    for part in parts:
        keys = result[part] = result[part] if policy[part]["name"] == "neuron" else {}
        keys["name"] = "neuron"
        if "weights" not in keys:
            keys["weights"] = inputs.defaults(inputs.BY_PART[part])
            if part == "storage":
                keys["weights"] = inputs.for_floor(keys["weights"], has_lanes)
                keys.setdefault(_BIAS, inputs.STORAGE_BIAS)
    return result


def _knobs(policy: Policy, part: str, has_lanes: bool) -> Iterator[Knob]:
    keys, known = policy[part], inputs.BY_PART[part]
    for name, each in known.items():
        start = keys["weights"].get(name, 0.0)
        step = max(each.step, abs(start - each.weight) / 2)  # the default is always within reach
        if step and (has_lanes or not each.lanes_only):
            yield Knob(part, name, start, step)
    for name, weight in keys["weights"].items():
        if name not in known:
            yield Knob(part, name, weight, max(abs(weight) / 2, 0.05))
    # Elsewhere the bias shifts all locations alike, and decides nothing.
    if "min_availability" in keys or "locations" in keys:
        yield Knob(part, _BIAS, keys.get(_BIAS, 0.0), 0.5)


def _turned(policy: Policy, knobs: Sequence[Knob], steps: Floats) -> Policy:
    result = copy.deepcopy(policy)
    for knob, moved in zip(knobs, steps.tolist(), strict=True):
        keys = result[knob.part] if knob.name == _BIAS else result[knob.part]["weights"]
        keys[knob.name] = round(knob.start + knob.step * moved, 3)
    return result


def search_weights(
    bench: Bench, start: Policy, parts: Sequence[str], generations: int
) -> tuple[Policy, list[Generation]]:
    """Routing comes last and alone: it slows each run, and the others must do without it too."""
    stages = [(parts, generations)]
    if "routing" in parts and len(parts) > 1:
        last = max(1, generations // 4)
        stages = [(parts[:-1], max(1, generations - last)), (["routing"], last)]
    seeds = bench.seeds("training", sum(count for _, count in stages))
    policy, history = start, list[Generation]()
    for stage, count in stages:
        policy, more = _search(bench, start, policy, stage, seeds[len(history) :][:count])
        history += more
    return policy, history


def _search(
    bench: Bench, start: Policy, policy: Policy, parts: Sequence[str], seeds: list[int]
) -> tuple[Policy, list[Generation]]:
    from cmaes import CMA  # slow to import

    has_lanes = any(at.depths for at in bench.site.layout.locations)
    first = as_neurons(policy, parts, has_lanes)
    knobs = [knob for part in parts for knob in _knobs(first, part, has_lanes)]
    search = CMA(np.zeros(len(knobs)), 1.0, seed=seeds[0] % 2**32, population_size=2 * PAIRS + 1)
    history, means = [], []
    for number, seed in enumerate(seeds, 1):
        mean, drawn = search.mean.copy(), [search.ask() for _ in range(PAIRS)]
        points = [mean, *drawn, *(2 * mean - point for point in drawn)]
        tried = {f"sample {i}": _turned(first, knobs, point) for i, point in enumerate(points)}
        task = f"Training {wording.listing(parts)}, generation {number} of {len(seeds)}"
        reference, *losses = bench.losses({"the starting policy": start} | tried, [seed], task)
        if not np.isfinite([reference, *losses]).any():
            raise ScenarioError(f"the runs have no {wording.label(bench.figure)} to train for")
        # Where runs tie, the smaller step ranks first, so that weights without effect stay put.
        ranks = np.lexsort((np.linalg.norm(points, axis=1), losses)).argsort()
        search.tell(list(zip(points, ranks.tolist(), strict=True)))
        means.append(search.mean.copy() if len(set(losses)) > 1 else np.zeros(len(knobs)))
        figures = [bench.sign * float(x) if np.isfinite(x) else None for x in (reference, *losses)]
        history.append(Generation([*parts], figures[0], figures[1], figures[2:]))
    late = np.mean(means[-max(1, len(seeds) // 3) :], axis=0)
    return _turned(first, knobs, late), history
