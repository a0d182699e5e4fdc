"""Looking at the stock and the batteries at even times."""

from collections.abc import Callable, Generator

import numpy as np
import simpy
from numpy.typing import NDArray

from sim.clock import SECOND, Clock
from sim.records import Samples
from sim.stock import Stock

_SAMPLES = 240
_MOST_VALUES = 4_000_000

Reading = Callable[[], NDArray[np.float64] | None]


class Sampler:
    def __init__(self, clock: Clock, stock: Stock, availability: Reading, battery: Reading) -> None:
        self._clock = clock
        self._readings = lambda: clock.now / SECOND, stock.count.copy, availability, battery
        self._wanted = max(8, min(_SAMPLES, _MOST_VALUES // max(1, len(stock.count))))
        self._rows: list[list[object]] = []

    def follow(self, expected_end: int) -> Generator[simpy.Event, None, None]:
        step = max(SECOND, expected_end // self._wanted)
        while True:
            self._rows.append([read() for read in self._readings])
            if len(self._rows) > 2 * self._wanted:  # the run is longer than expected
                self._rows, step = self._rows[::2], 2 * step
            yield self._clock.timeout(step)

    def samples(self) -> Samples:
        rows = [*self._rows, [read() for read in self._readings]]
        time, stock, availability, battery = (
            np.array(column) for column in zip(*rows, strict=True)
        )
        return Samples(
            time, stock, *(None if c.dtype == object else c for c in (availability, battery))
        )
