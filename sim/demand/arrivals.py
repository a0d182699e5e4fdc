"""When things happen, at a rate that follows a schedule.

The nth arrival comes when the integral of the rate reaches the nth mark. Marks are 0, 1, 2 for a
takt, and sums of exponential draws at random. So a longer run begins as the shorter one did, and
runs at different scales share their chance.
"""

from __future__ import annotations

import math
import zlib
from enum import IntEnum
from typing import Any

import numpy as np

from scenarios import limits
from scenarios.errors import ScenarioError
from scenarios.schedules import Schedule
from scenarios.schema.demand import Flow, Product
from scenarios.site import Site
from sim.demand.rows import Floats, Ints
from sim.streams import Stream, generator


class Draw(IntEnum):
    TIMES = 0
    SKUS = 1
    ORIGINS = 2
    DESTINATIONS = 3
    DWELLS = 4
    FIRST_STOCK = 5


def chance(site: Site, source: Product | Flow, draw: Draw, *branch: int) -> np.random.Generator:
    """Branches go by name, so that adding or moving a product or a flow changes no other."""
    name = zlib.crc32(source.name.encode())
    return generator(
        site.scenario.seed, Stream.DEMAND, isinstance(source, Flow), name, draw, *branch
    )


def rate_of(site: Site, source: Product | Flow) -> Schedule[float]:
    """Arrivals a second, with `scale` applied. A batch is one arrival."""
    scale = site.scenario.demand.scale
    if isinstance(source, Flow) and source.every is not None:
        return Schedule(source.every.times, tuple(scale / takt for takt in source.every.values))
    assert source.rate is not None
    return Schedule(source.rate.times, tuple(scale * rate for rate in source.rate.values))


def step_at(site: Site, schedule: Schedule[Any], times: Floats) -> Ints:
    """The schedule's step at each time. Before time 0 it repeats, or else its first step holds."""
    repeat = site.scenario.demand.repeat
    phase = times % repeat if repeat else times
    return np.maximum(np.searchsorted(schedule.times, phase + 1e-9, side="right") - 1, 0)


def changes(site: Site, schedule: Schedule[Any]) -> Floats:
    """Time 0, and each time before the end of the run at which the schedule takes a step."""
    end, repeat = site.scenario.duration or 0.0, site.scenario.demand.repeat
    times = np.array(schedule.times)
    if repeat and len(times) > 1:
        cycles = math.ceil(end / repeat)
        if cycles * len(times) > limits.ORDERS.most:
            raise ScenarioError(
                "the schedules repeat too often for this duration", ("demand", "repeat")
            )
        times = (np.arange(cycles)[:, None] * repeat + times).ravel()
    return times[times < end]


class Arrivals:
    def __init__(self, site: Site, rate: Schedule[float]) -> None:
        self.starts = changes(site, rate)
        self.rates = np.array(rate.values)[step_at(site, rate, self.starts)]
        spans = np.diff(self.starts, append=site.scenario.duration or 0.0)
        self.integral = np.append(0.0, np.cumsum(self.rates * spans))
        self.expected = float(self.integral[-1])

    def evenly(self) -> Floats:
        return self._times(np.arange(math.ceil(self.expected), dtype=np.float64))

    def at_random(self, rng: np.random.Generator) -> Floats:
        enough = int(self.expected + 10 * math.sqrt(self.expected)) + 50
        return self._times(np.cumsum(rng.standard_exponential(enough)))

    def _times(self, marks: Floats) -> Floats:
        # The nudge keeps rounding from squeezing one more takt into the end of a shift.
        piece = np.searchsorted(self.integral, marks + 1e-7, side="right") - 1
        marks, piece = marks[piece < len(self.starts)], piece[piece < len(self.starts)]
        ahead = np.maximum(marks - self.integral[piece], 0)
        return np.asarray(np.round(self.starts[piece] + ahead / self.rates[piece], 6))


def any_of(options: Ints, rng: np.random.Generator, count: int) -> Ints:
    return options[(rng.random(count) * len(options)).astype(np.int64)]
