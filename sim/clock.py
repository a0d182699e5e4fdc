"""Simulated time is a whole number of microseconds, so bookings that touch never overlap."""

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING

import simpy
from simpy.events import NORMAL, EventPriority

SECOND = 1_000_000
FOREVER = 1 << 60
LAST = EventPriority(NORMAL + 1)  # after all else that happens at the same instant


def ticks(seconds: float) -> int:
    return round(seconds * SECOND)


class Clock(simpy.Environment):
    """SimPy's environment, known to run on whole ticks."""

    if TYPE_CHECKING:
        now: int
    else:
        now = property(attrgetter("_now"))  # read so often that a getter in Python would show


class Alarm(simpy.Event):
    """A timeout at an absolute time, which can be called off."""

    def __init__(
        self,
        clock: Clock,
        time: int,
        action: Callable[[simpy.Event], None] | None = None,
        priority: EventPriority = NORMAL,
    ) -> None:
        # As in simpy.Timeout, the base constructor is skipped for speed.
        self.env = clock
        self.callbacks = [action] if action else []
        self._value = None
        self._ok = True
        self.time = time
        clock.schedule(self, priority, time - clock.now)

    def cancel(self) -> None:
        if self.callbacks:
            self.callbacks.clear()
