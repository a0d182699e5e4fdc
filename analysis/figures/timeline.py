"""Orders released, finished and open over the time of a run."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from analysis.figures.times import DAY, HOUR, Floats
from sim.records import Records

_STEPS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1_800, HOUR, 2 * HOUR, 6 * HOUR, 12 * HOUR, DAY)


@dataclass(frozen=True)
class Timeline:
    """Counts from the start of the run up to each time."""

    time: Floats
    released: Floats
    finished: Floats

    @property
    def released_per_h(self) -> Floats:
        return np.diff(self.released) / np.diff(self.time) * HOUR

    @property
    def finished_per_h(self) -> Floats:
        return np.diff(self.finished) / np.diff(self.time) * HOUR

    @property
    def open(self) -> Floats:
        return self.released - self.finished


def timeline(records: Records, steps: int | None = None) -> Timeline:
    """At most about `steps` round intervals; by default as many as give a steady rate."""
    released, done = records.orders.released, records.orders.done
    time = time_grid(records.end, steps or steady_steps(len(released)))

    def so_far(events: Floats) -> Floats:
        return np.concatenate(([0.0], np.cumsum(np.histogram(events, time)[0])))

    return Timeline(time, so_far(released), so_far(done[~np.isnan(done)]))


def steady_steps(orders: float) -> int:
    """How many intervals leave enough orders in each for its rate to be more than noise."""
    return min(max(int(orders) // 25, 12), 100)


def time_grid(end: float, steps: int) -> Floats:
    """Round times from 0 to `end`. A short last interval joins the one before, or it would jump."""
    end = end or 1.0
    step = next((s for s in _STEPS if s * steps >= end), DAY * math.ceil(end / steps / DAY))
    return np.append(np.arange(max(round(end / step), 1)) * float(step), end)
