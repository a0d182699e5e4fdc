"""The orders on offer to the dispatch policy, and those that wait behind them.

Only the most urgent few for each dock are on offer, so a decision costs the same under any backlog
and one dock's backlog hides no other's work.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable

import numpy as np

from scenarios.site import OrderType
from sim.clock import SECOND
from sim.stock import NONE, Stock
from sim.traffic.quotes import FETCHED, OFFER, SETTLED, WAITING
from sim.traffic.timetable import Timetable
from sim.work.order import Order

MOST_ON_OFFER = 512
_MOST_FOR_A_LINE = 8
_MOST_VEHICLES_SENT = 4  # so that no order is passed round for ever
# Urgency is a time, so an order that waits long enough overtakes any other.
_PRIORITY_STEP = 3600 * SECOND
_DEADLINE_LEAD = 7200 * SECOND

Ranked = tuple[int, int, Order]


class Line:
    """Orders with the same stations and the same kind of urgency."""

    __slots__ = ("backlog", "key", "offered")

    def __init__(self, key: tuple[int, ...]) -> None:
        self.key = key
        self.offered: list[Order] = []
        self.backlog: list[Ranked] = []


class Board:
    def __init__(
        self, stock: Stock, timetable: Timetable, location_places: list[int], heeds_urgency: bool
    ) -> None:
        self.offers = np.zeros(MOST_ON_OFFER + 2 * len(timetable.duty), OFFER)
        self.orders: list[Order] = []  # on offer or being fetched, a row of `offers` each
        self.waiting = 0  # on offer, with no vehicle
        self.posted = 0  # grows whenever an order comes on offer
        self.objection: Callable[[Order], str | None] | None = None  # why it can never be done
        self._stock = stock
        self._timetable = timetable
        self._location_places = location_places
        self._heeds_urgency = heeds_urgency
        self._lines: dict[tuple[int, ...], Line] = {}
        self._overflow: list[Ranked] = []
        self._without_stock: dict[int, deque[Order]] = defaultdict(deque)
        self._columns = self.offers["state"], self.offers["vehicle"], self.offers["has_backlog"]

    def add(self, order: Order) -> None:
        order.waits_for = None
        order.rank = order.released
        if self._heeds_urgency:
            if order.needed_by != NONE:
                order.rank = order.needed_by - _DEADLINE_LEAD
            order.rank -= order.priority * _PRIORITY_STEP
        if self.waiting < MOST_ON_OFFER:
            self._join_line(order)
        else:
            heapq.heappush(self._overflow, (order.rank, order.row, order))

    def stock_arrived(self, sku: int) -> None:
        if waiting := self._without_stock.get(sku):
            order = waiting.popleft()
            self._claim(order)  # at once, or a later order could take the load
            self.add(order)

    def located(self, order: Order) -> None:
        """Note a store order's location."""
        order.destination = self._location_places[order.location]
        self.offers["destination"][order.slot] = order.destination

    def fetched(self, order: Order, vehicle: int) -> None:
        state, holder, _ = self._columns
        order.vehicles_sent += 1
        state[order.slot] = FETCHED if order.vehicles_sent < _MOST_VEHICLES_SENT else SETTLED
        holder[order.slot] = vehicle
        self._leave_line(order)

    def given_back(self, order: Order) -> None:
        self._columns[0][order.slot] = WAITING
        self._enter(order, self._line_of(order))

    def remove(self, order: Order) -> None:
        last = self.orders.pop()
        if last is not order:
            self.offers[order.slot] = self.offers[last.slot]
            self.orders[order.slot], last.slot = last, order.slot
        order.slot = NONE
        if order.line:
            self._leave_line(order)

    def _line_of(self, order: Order) -> Line:
        origin = NONE if order.type == OrderType.RETRIEVE else order.origin
        destination = NONE if order.type == OrderType.STORE else order.destination
        key: tuple[int, ...] = origin, destination
        if self._heeds_urgency:
            key += order.priority, order.needed_by != NONE
        return self._lines.get(key) or self._lines.setdefault(key, Line(key))

    def _join_line(self, order: Order) -> None:
        line = self._line_of(order)
        if len(line.offered) < _MOST_FOR_A_LINE:
            self._offer(order, line)
            return
        heapq.heappush(line.backlog, (order.rank, order.row, order))
        if len(line.backlog) == 1:
            self._mark_backlog(line, True)

    def _mark_backlog(self, line: Line, has_backlog: bool) -> None:
        for order in line.offered:
            self._columns[2][order.slot] = has_backlog

    def _claim(self, order: Order) -> bool:
        order.load = self._stock.claim(order.sku, order.destination)
        if order.load is None:
            order.waits_for = "no stock of its SKU"
            self._without_stock[order.sku].append(order)
            return False
        order.location = order.load.location
        order.origin = self._location_places[order.location]
        return True

    def _offer(self, order: Order, line: Line) -> None:
        if order.origin == NONE and not self._claim(order):
            return
        if self.objection and (reason := self.objection(order)):
            order.waits_for = reason
            return
        trip = 0
        if order.destination != NONE:
            trip = self._timetable.time_between(order.origin, order.destination, True)
        order.slot = len(self.orders)
        self.orders.append(order)
        self.offers[order.slot] = (
            WAITING, order.origin, order.destination, NONE, bool(line.backlog),
            order.needed_by != NONE, order.row, order.rank, order.released, trip,
        )  # fmt: skip
        self._enter(order, line)

    def _enter(self, order: Order, line: Line) -> None:
        order.line = line
        line.offered.append(order)
        self.waiting += 1
        self.posted += 1

    def _leave_line(self, order: Order) -> None:
        line, order.line = order.line, None
        assert line is not None
        line.offered.remove(order)
        self.waiting -= 1
        while line.backlog and len(line.offered) < _MOST_FOR_A_LINE:
            self._offer(heapq.heappop(line.backlog)[2], line)
            if not line.backlog:
                self._mark_backlog(line, False)
        if not line.offered:
            del self._lines[line.key]
        while self._overflow and self.waiting < MOST_ON_OFFER:
            self._join_line(heapq.heappop(self._overflow)[2])
