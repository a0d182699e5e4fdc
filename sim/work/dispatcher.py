"""Dispatch rounds: the policy pairs orders with vehicles, and each pair is given a plan."""

from collections.abc import Callable

import numpy as np
import simpy

from sim.clock import FOREVER, LAST, SECOND, Alarm, Clock
from sim.compiled import unchecked
from sim.fleet.charging import Charging
from sim.fleet.hauling import Hauling
from sim.fleet.vehicles import Fleet, Vehicle
from sim.policies.dispatch import DispatchPolicy, Quotes
from sim.stock import NONE
from sim.traffic.quotes import BACKLOG, QUOTED_ORDER, QUOTED_VEHICLE, quote
from sim.traffic.tables import BOOKED, OVER_BUDGET, QUEUE_TOO_LONG
from sim.work.board import Board
from sim.work.order import Order
from sim.work.placing import NO_ROOM, Placing

# An order whose vehicle would queue longer than this at a stop waits without one.
_LONGEST_QUEUE = 30 * SECOND
_NOTABLE_QUEUE = 5 * SECOND
_LONG_BLOCK = 4 * _LONGEST_QUEUE
_BLOCKED_PLACE = "its dock or location is busy or closed"

_quote = unchecked(quote)


class Dispatcher:
    def __init__(
        self,
        clock: Clock,
        policy: DispatchPolicy,
        board: Board,
        placing: Placing,
        fleet: Fleet,
        hauling: Hauling,
        charging: Charging | None,
        after_round: Callable[[], None],
    ) -> None:
        self._clock, self._policy, self._board, self._placing = clock, policy, board, placing
        self._fleet, self._hauling, self._charging = fleet, hauling, charging
        self._after_round = after_round
        self._gates = np.full(len(fleet.timetable.tables.places) + 1, -FOREVER)
        self._orders = np.zeros(len(board.offers), QUOTED_ORDER)
        self._vehicles = np.zeros(2 * len(fleet.vehicles) + 1, QUOTED_VEHICLE)
        self._reach = np.zeros(len(self._orders) * len(self._vehicles))
        self._slots, self._numbers = self._orders["slot"], self._vehicles["number"]
        self._busy = self._vehicles["busy"]
        self._due = False
        self._set_aside = 0

    @property
    def has_work(self) -> bool:
        return bool(self._board.waiting or self._hauling.jobs or self._set_aside)

    def request(self, _: simpy.Event | None = None) -> None:
        """Have a round once all else that happens at this instant has happened."""
        if not self._due:
            self._due = True
            Alarm(self._clock, self._clock.now, self._round, LAST)

    def _round(self, _: simpy.Event) -> None:
        while self._worth_a_match() and self._match():
            pass
        self._due = False
        self._after_round()

    def _worth_a_match(self) -> bool:
        waiting = self._board.waiting
        can_reopen = self._policy.looks_ahead and waiting < len(self._board.orders)
        return bool(waiting and (self._fleet.available or (can_reopen and waiting <= BACKLOG)))

    def _match(self) -> bool:
        """Returns whether another match could give more work."""
        board, fleet = self._board, self._fleet
        orders, vehicles = _quote(
            fleet.timetable.tables, board.offers, len(board.orders), self._gates, self._clock.now,
            self._policy.looks_ahead, self._orders, self._vehicles, self._reach,
        )  # fmt: skip
        if not orders:
            return False
        reach = self._reach[: orders * vehicles].reshape(orders, vehicles)
        quotes = Quotes(self._orders[:orders], self._vehicles[:vehicles], reach, board.orders)
        changes: dict[Vehicle, Order] = {}
        for row, column in self._policy.match(quotes):
            if not self._busy.item(column):
                vehicle = fleet.vehicles[self._numbers.item(column)]
                order = board.orders[self._slots.item(row)]
                if vehicle.order is not order:
                    changes[vehicle] = order
        if len(changes) > 1:  # whoever plans first has the right of way
            changes = dict(sorted(changes.items(), key=lambda pair: (pair[1].rank, pair[1].row)))
        posted, refused = board.posted, False
        while changes:
            refused |= self._change(next(iter(changes)), changes)
        return bool(fleet.available) and (refused or board.posted > posted)

    def _change(self, vehicle: Vehicle, changes: dict[Vehicle, Order]) -> bool:
        """Give a vehicle its new order. Returns whether one was refused and left the choice."""
        order, refused = changes.pop(vehicle), False
        if order.vehicle in changes:
            refused = self._change(order.vehicle, changes)
        if order.vehicle and not self._hauling.withdraw(order.vehicle):
            return refused
        return self._start(vehicle, order) or refused

    def _start(self, vehicle: Vehicle, order: Order) -> bool:
        now, gates = self._clock.now, self._gates
        if gates.item(order.origin) > now or gates.item(order.destination) > now:
            return True
        if order.destination == NONE and not self._placing.place(order):
            return True
        if self._charging:
            self._charging.unplug(vehicle)
        outcome = self._hauling.start(vehicle, order, _LONGEST_QUEUE)
        if outcome == BOOKED:
            at_origin, at_destination = self._fleet.timetable.queues()
            if at_origin > _NOTABLE_QUEUE:
                gates[order.origin] = now
            if at_destination > _NOTABLE_QUEUE:
                gates[order.destination] = now
            if self._charging:
                self._charging.took_job(vehicle)
            return False
        if outcome == QUEUE_TOO_LONG:
            self._hold_back(order)
        elif vehicle.order:
            return False
        elif outcome == OVER_BUDGET and self._charging:
            if reason := self._charging.fell_short(vehicle, order):
                order.waits_for = reason
                self._board.remove(order)
        else:
            self._fleet.rest(vehicle)
        return True

    def _hold_back(self, order: Order) -> None:
        """Send no vehicle to an order's busiest stop until its queue is short again."""
        at_origin, at_destination = self._fleet.timetable.queues()
        queue, place = max((at_origin, order.origin), (at_destination, order.destination))
        opens = self._clock.now + queue - _LONGEST_QUEUE // 2
        if queue < _LONG_BLOCK:
            self._gates[place] = opens
            Alarm(self._clock, opens, self.request)
            return

        def resume(_: simpy.Event) -> None:
            self._set_aside -= 1
            self._board.add(order)
            self.request()

        # Off the board, so that the orders behind it can go elsewhere meanwhile.
        self._set_aside += 1
        self._board.remove(order)
        order.waits_for = _BLOCKED_PLACE
        Alarm(self._clock, opens, resume)

    def reason_open(self, order: Order) -> str:
        if order.vehicle:
            return "under way"
        # Where slots are free but promised to earlier orders, those are what waits for vehicles.
        if order.waits_for and (order.waits_for != NO_ROOM or self._placing.lacks_room(order.sku)):
            return order.waits_for
        return _BLOCKED_PLACE if self._fleet.available else "no free vehicle"
