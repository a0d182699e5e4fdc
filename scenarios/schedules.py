"""Values that change at stated times."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from scenarios.errors import ScenarioError
from scenarios.units import seconds, time_text

T = TypeVar("T")


@dataclass(frozen=True)
class Schedule(Generic[T]):
    """Each value holds from its time to the next. The first time is 0."""

    times: tuple[float, ...]
    values: tuple[T, ...]
    starts_late: bool = False  # the scenario gave no value for time 0

    def at(self, time: float, repeat: float | None = None) -> T:
        return self.values[bisect_right(self.times, time % repeat if repeat else time) - 1]

    def pieces(self, end: float, repeat: float | None = None) -> Iterator[tuple[float, float, T]]:
        """Start, stop and value of each stretch from 0 to `end`."""
        period = repeat if repeat and len(self.times) > 1 else end
        stops = (*self.times[1:], period)
        for cycle in count():
            for start, stop, value in zip(self.times, stops, self.values, strict=True):
                if cycle * period + start >= end:
                    return
                yield cycle * period + start, min(cycle * period + stop, end), value

    def written(self, text: Callable[[T], object]) -> object:
        if len(self.times) == 1:
            return text(self.values[0])
        return {time_text(t): text(v) for t, v in zip(self.times, self.values, strict=True)}


def read_schedule(value: object, read: Callable[[object], T], idle: T | None = None) -> Schedule[T]:
    """One value, or a mapping from times to values; `idle` holds before the first time."""
    if isinstance(value, Schedule):
        return value
    if not isinstance(value, dict) or not any(str(key)[:1].isdigit() for key in value):
        return Schedule((0.0,), (read(value),))
    steps: dict[float, T] = {}
    for written_time, step in value.items():
        try:
            time = seconds(written_time, clock=True)
            if time in steps:
                raise ScenarioError(f"the schedule gives {time_text(time)} twice")
            steps[time] = read(step)
        except ScenarioError as error:
            raise ScenarioError(error.message, (str(written_time),)) from None
    starts_late = 0 not in steps
    if starts_late:
        steps[0.0] = steps[min(steps)] if idle is None else idle
    times = tuple(sorted(steps))
    return Schedule(times, tuple(steps[time] for time in times), starts_late)
