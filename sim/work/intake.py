"""Releasing the demand: through the yard and the stations' buffers, on to the board."""

from collections.abc import Callable, Generator, Iterator

import numpy as np
import simpy

from scenarios.site import OrderType, Site
from sim.clock import SECOND, Alarm, Clock
from sim.demand.table import Demand
from sim.recording.ledger import Ledger
from sim.records import LineStop
from sim.stock import NONE
from sim.work.order import Order
from sim.work.stations import Buffer, Yard

_CHUNK = 4096


class Intake:
    def __init__(
        self,
        clock: Clock,
        site: Site,
        demand: Demand,
        index: dict[str, int],
        offer: Callable[[Order], None],
        ledger: Ledger,
        changed: Callable[[], None],
    ) -> None:
        self._clock, self._demand = clock, demand
        self._offer, self._ledger, self._changed = offer, ledger, changed
        self._places = np.array([*(index[node] for node in demand.nodes), NONE])
        doors = [self._places[list(nodes)].tolist() for nodes in demand.doors]
        sizes = np.bincount(demand.group[demand.group != NONE], minlength=len(doors)).tolist()
        self.yard = Yard(clock, doors, sizes, self._to_station)
        self._buffers = {
            index[node]: Buffer(clock, index[node], station.buffer, self._admit)
            for node, station in site.stations.items()
            if station.buffer and node in index
        }
        self.exhausted = False

    def release_all(self) -> Generator[simpy.Event, None, None]:
        clock = self._clock
        for time, order in self._orders():
            if time > clock.now:
                yield Alarm(clock, time)
            if order.group == NONE:
                self._to_station(order)
            else:
                self._ledger.open(order, time)
                self.yard.arrive(order)
        self.exhausted = True
        self._changed()

    def handled(self, order: Order, picked: bool) -> None:
        """Note that a load has been picked up, or else set down."""
        if picked and self._buffers and (buffer := self._buffer_of(order)):
            buffer.picked()
        if order.group != NONE:
            self.yard.handled(order, picked)

    def line_stops(self) -> list[LineStop]:
        return [stop for buffer in self._buffers.values() for stop in buffer.stops()]

    def _orders(self) -> Iterator[tuple[int, Order]]:
        demand = self._demand
        for first in range(0, len(demand.time), _CHUNK):
            rows = slice(first, first + _CHUNK)
            due = np.nan_to_num(np.rint(demand.due[rows] * SECOND), nan=NONE).astype(np.int64)
            columns = (
                demand.type[rows],
                demand.sku[rows],
                self._places[demand.origin[rows]],
                self._places[demand.destination[rows]],
                demand.flow[rows],
                demand.group[rows],
                due,
                demand.priority[rows],
            )
            orders = map(Order, range(first, first + _CHUNK), *(c.tolist() for c in columns))
            times = np.rint(demand.time[rows] * SECOND).astype(np.int64).tolist()
            yield from zip(times, orders, strict=True)

    def _buffer_of(self, order: Order) -> Buffer | None:
        return None if order.type == OrderType.RETRIEVE else self._buffers.get(order.origin)

    def _to_station(self, order: Order) -> None:
        if not self._buffers or not (buffer := self._buffer_of(order)):
            self._admit(order)
            return
        from_line = bool(self._demand.from_line[order.number])
        if not from_line and order.row == NONE:  # a line's load exists only once it has room
            self._ledger.open(order, self._clock.now)
        buffer.arrive(order, from_line)

    def _admit(self, order: Order) -> None:
        if order.row == NONE:
            self._ledger.open(order, self._clock.now)
        self._offer(order)
