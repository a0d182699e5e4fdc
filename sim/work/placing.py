"""Finding each arriving load a location by the storage policy, or keeping it until there is one."""

from collections import defaultdict, deque
from collections.abc import Callable

from scenarios.errors import ScenarioError
from scenarios.site import Site
from sim.clock import Clock
from sim.demand.table import Demand
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.stock import NONE, Stock
from sim.work.board import Board
from sim.work.order import Order

NO_ROOM = "no free slot in storage"


class Placing:
    def __init__(
        self, clock: Clock, stock: Stock, policy: StoragePolicy, board: Board, warmup: int
    ) -> None:
        self._clock, self._stock, self._policy, self._board = clock, stock, policy, board
        self._without_room: dict[int, deque[Order]] = defaultdict(deque)  # by SKU
        self._promised: dict[int, int] = defaultdict(int)  # orders on the board, by zone
        self._is_short = False
        self._warmup = warmup
        self._short_since = self._short_time = 0
        self.any_closed = False
        self.watch: Callable[[Order, StorageRequest, int], None] | None = None

    def place_first_stock(self, site: Site, demand: Demand) -> None:
        stock = self._stock
        index = {at.name: i for i, at in enumerate(site.layout.locations)}
        given = [(sku, index[name]) for sku, name in demand.first_stock if name is not None]
        for sku, location in given + [
            (sku, NONE) for sku, name in demand.first_stock if name is None
        ]:
            room = stock.room_for(sku)
            if location == NONE and room.any():
                location = self._policy.choose(StorageRequest(sku, NONE, room))
            if location != NONE and room[location]:
                stock.reserve(location, sku)
                stock.put(location, sku, 0)
            elif site.stock is not None:  # a random draw may be cut short; a list may not
                where = (
                    "no location"
                    if location == NONE
                    else f"no slot in {site.layout.locations[location].name}"
                )
                raise ScenarioError(
                    f"the first stock does not fit: {where} is left that may take "
                    f"{demand.skus[sku]!r}, given the zones and `single_sku`",
                    ("storage", "initial"),
                )

    def admit(self, order: Order) -> None:
        """Put a store order on the board if a slot is sure, so that no later one takes the last."""
        if order.sku in self._without_room or not self._can_promise(order.sku):
            self._set_aside(order)
        else:
            self._promised[self._stock.zone_of(order.sku)] += 1
            self._board.add(order)

    def place(self, order: Order) -> bool:
        """Reserve a slot for an order on offer, or else take it off the board."""
        room = self._stock.room_for(order.sku)
        if self.any_closed and (open_room := room & self._stock.is_open).any():
            room = open_room
        self._promised[self._stock.zone_of(order.sku)] -= 1
        if not room[room.argmax()]:  # what was free is kept to other SKUs by now
            self._board.remove(order)
            self._set_aside(order)
            self.room_changed()
            return False
        request = StorageRequest(order.sku, order.origin, room)
        order.location = self._policy.choose(request)
        if self.watch:
            self.watch(order, request, order.location)
        self._stock.reserve(order.location, order.sku)
        self._board.located(order)
        self._note_shortage()
        return True

    def room_changed(self) -> bool:
        """Put waiting orders that now have room on the board, oldest first. Returns whether any."""
        admitted = False
        while self._without_room and (sku := self._first_with_room()) != NONE:
            order = self._without_room[sku].popleft()
            if not self._without_room[sku]:
                del self._without_room[sku]
            self._promised[self._stock.zone_of(sku)] += 1
            self._board.add(order)
            admitted = True
        self._note_shortage()
        return admitted

    def time_without_room(self) -> int:
        """For how long after the warm-up some load has had no slot."""
        if not self._is_short:
            return self._short_time
        return self._short_time + max(0, self._clock.now - max(self._warmup, self._short_since))

    def lacks_room(self, sku: int) -> bool:
        return sku in self._without_room and not self._stock.slots_for(sku)

    def _can_promise(self, sku: int) -> bool:
        return self._promised[self._stock.zone_of(sku)] < self._stock.slots_for(sku)

    def _first_with_room(self) -> int:
        by_age = sorted(self._without_room, key=lambda sku: self._without_room[sku][0].row)
        return next(filter(self._can_promise, by_age), NONE)

    def _note_shortage(self) -> None:
        if self._without_room or self._is_short:
            self._short_time, self._short_since = self.time_without_room(), self._clock.now
            self._is_short = any(map(self.lacks_room, self._without_room))

    def _set_aside(self, order: Order) -> None:
        orders = self._without_room[order.sku]
        if orders and order.row < orders[0].row:
            orders.appendleft(order)
        else:
            orders.append(order)
        order.waits_for = NO_ROOM
        self._note_shortage()
