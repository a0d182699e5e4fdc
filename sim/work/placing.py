"""Finding each arriving load a location, by the storage policy, or keeping it until there is one."""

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


class Placing:
    def __init__(
        self, clock: Clock, stock: Stock, policy: StoragePolicy, board: Board, warmup: int
    ) -> None:
        self._clock, self._stock, self._policy, self._board = clock, stock, policy, board
        self._without_room: dict[int, deque[Order]] = defaultdict(deque)  # by SKU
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

    def place(self, order: Order) -> bool:
        """Reserve a slot for an order on offer, or else take it off the board."""
        room = self._stock.room_for(order.sku)
        if self.any_closed and (open_room := room & self._stock.is_open).any():
            room = open_room
        if not len(room) or not room[room.argmax()]:
            self._set_aside(order)
            return False
        request = StorageRequest(order.sku, order.origin, room)
        order.location = self._policy.choose(request)
        if self.watch:
            self.watch(order, request, order.location)
        self._stock.reserve(order.location, order.sku)
        self._board.located(order)
        self.room_changed()
        return True

    def room_changed(self) -> bool:
        """Put the longest-waiting order that now has room back on offer. Placing it calls the next."""
        if not self._without_room:
            return False
        for sku, orders in sorted(self._without_room.items(), key=lambda item: item[1][0].row):
            if self._stock.room_for(sku).any():
                order = orders.popleft()
                if not orders:
                    self._short_time = self.time_without_room()
                    self._short_since = self._clock.now
                    del self._without_room[sku]
                self._board.add(order)
                return True
        return False

    def time_without_room(self) -> int:
        """For how long after the warm-up some load has had no slot."""
        if not self._without_room:
            return self._short_time
        return self._short_time + max(0, self._clock.now - max(self._warmup, self._short_since))

    def _set_aside(self, order: Order) -> None:
        if not self._without_room:
            self._short_since = self._clock.now
        orders = self._without_room[order.sku]
        if orders and order.row < orders[0].row:
            orders.appendleft(order)
        else:
            orders.append(order)
        order.waits_for = "no free slot in storage"
        self._board.remove(order)
        self.room_changed()
