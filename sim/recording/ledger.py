"""The record of every released order."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from sim.clock import SECOND
from sim.demand.table import Demand
from sim.records import Orders
from sim.stock import NONE
from sim.work.order import Order

_TIMES = ("released", "assigned", "pick_start", "picked", "drop_start", "done")
_NUMBERS = ("vehicle", "origin", "destination", "location", "shifts")


class Ledger:
    def __init__(self, demand: Demand) -> None:
        self._demand = demand
        fields = [("number", "i8"), *((n, "i8") for n in _TIMES), *((n, "i4") for n in _NUMBERS)]
        self._rows = np.zeros(len(demand.time), fields)
        self._open: dict[int, Order] = {}
        self.released = 0
        self._ends_less_starts = 0

    def open(self, order: Order, now: int) -> None:
        order.row, order.released = self.released, now
        self._open[order.row] = order
        self.released += 1
        self._ends_less_starts -= now

    def close(self, order: Order) -> None:
        self._write(self._open.pop(order.row))
        self._ends_less_starts += order.done

    def order_time(self, now: int) -> int:
        """The time that all orders together have been open so far."""
        return self._ends_less_starts + now * len(self._open)

    def id_of(self, order: Order) -> str:
        return self._demand.ids[order.number] if self._demand.ids else str(order.row + 1)

    def _write(self, order: Order) -> None:
        self._rows[order.row] = (
            order.number,
            order.released, order.assigned, order.pick_start, order.picked, order.drop_start,
            order.done,
            order.vehicle.number if order.vehicle else NONE,
            order.origin, order.destination, order.location,
            order.shifts if order.picked != NONE else 0,
        )  # fmt: skip

    def orders(self, reason_open: Callable[[Order], str]) -> Orders:
        for order in self._open.values():
            self._write(order)
        demand, rows = self._demand, self._rows[: self.released]
        numbers = rows["number"]
        return Orders(
            ids=[demand.ids[number] for number in numbers.tolist()] if demand.ids else None,
            **{
                name: getattr(demand, name)[numbers]
                for name in ("type", "sku", "flow", "group", "priority", "due")
            },
            **{name: np.where(rows[name] == NONE, np.nan, rows[name] / SECOND) for name in _TIMES},
            **{name: rows[name].copy() for name in _NUMBERS},
            open_reasons=dict(Counter(map(reason_open, self._open.values())).most_common()),
        )
