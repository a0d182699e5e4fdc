"""A job: drive to the load, pick it up, carry it, set it down."""

from collections.abc import Callable

from scenarios.site import OrderType
from sim.fleet.battery import Batteries
from sim.fleet.handling import NO_DRIVE, HandlingTimes, LaneDrive, StorageTimes
from sim.fleet.hastening import hasten
from sim.fleet.vehicles import Fleet, Vehicle
from sim.records import Activity
from sim.stock import NONE, Fate, Stock
from sim.traffic.tables import BOOKED
from sim.traffic.tables import FIRST_VISIT as PICK_UP
from sim.traffic.tables import SECOND_VISIT as SET_DOWN
from sim.traffic.timetable import UNLIMITED, Visit
from sim.work.board import Board
from sim.work.order import Order

Handled = Callable[[Vehicle, Order, bool, LaneDrive], None]  # True for a pick-up


class Hauling:
    def __init__(
        self,
        fleet: Fleet,
        stock: Stock,
        board: Board,
        handling: tuple[HandlingTimes, HandlingTimes],
        storage: StorageTimes,
        batteries: Batteries | None,
        handled: Handled,
    ) -> None:
        self._fleet, self._clock, self._stock, self._board = fleet, fleet.clock, stock, board
        self._handling, self._storage = handling, storage
        self._batteries, self._handled = batteries, handled
        self._drives = [NO_DRIVE] * len(fleet.vehicles)  # of the visit under way
        self._actual = [0] * len(fleet.vehicles)
        self.jobs = 0

    def least_handling(self, order: Order) -> int:
        loading, unloading = self._handling
        return loading.mean(order.origin) + unloading.mean(order.destination)

    def start(self, vehicle: Vehicle, order: Order, longest_queue: int) -> int:
        """Give a vehicle an order on offer, in place of one that it is still fetching."""
        pick, drive = self._dwell(order, PICK_UP, Fate.BOOKED)
        drop, other_drive = self._dwell(order, SET_DOWN, Fate.BOOKED)
        budget = UNLIMITED
        if self._batteries:
            budget = self._batteries.budget(vehicle, order.destination, max(drive, other_drive))
        visits = Visit(order.origin, pick, False), Visit(order.destination, drop, True)
        outcome = self._fleet.send(vehicle, visits, longest_queue, budget)
        if outcome != BOOKED:
            self._unbook(order)
            return outcome
        if vehicle.order:
            self._give_back(vehicle, vehicle.order)
        vehicle.order, order.vehicle, order.assigned = order, vehicle, self._clock.now
        self.jobs += 1
        self._board.fetched(order, vehicle.number)
        self._fleet.set_activity(vehicle, Activity.FETCHING)
        self._fleet.call_on_arrival(vehicle, PICK_UP, self._arrive)
        hasten(self._fleet, vehicle)
        return outcome

    def withdraw(self, vehicle: Vehicle) -> bool:
        """Take a vehicle off the order that it is fetching, if it can still turn away."""
        order = vehicle.order
        if not order or vehicle.activity != Activity.FETCHING or not self._fleet.send_home(vehicle):
            return False
        self._give_back(vehicle, order)
        self._fleet.set_activity(vehicle, Activity.IDLE)
        return True

    def _give_back(self, vehicle: Vehicle, order: Order) -> None:
        vehicle.order, order.vehicle, order.assigned = None, None, NONE
        self.jobs -= 1
        self._unbook(order)
        self._board.given_back(order)

    @staticmethod
    def _unbook(order: Order) -> None:
        if order.load:
            order.load.fate = Fate.CLAIMED

    def _dwell(self, order: Order, visit: int, stage: Fate) -> tuple[int, LaneDrive]:
        """A visit's time as it can be foreseen on booking it, or on arriving."""
        mean = self._handling[visit].mean(order.destination if visit else order.origin)
        if visit == PICK_UP and order.load:
            behind, order.shifts = self._stock.locate(order.load, stage)
        elif visit == SET_DOWN and order.type == OrderType.STORE:
            behind = len(self._stock.stacks[order.location])
            if stage == Fate.BOOKED:
                behind += self._stock.incoming.item(order.location) - 1
        else:
            return mean, NO_DRIVE
        extra, drive = self._storage.visit(order.location, behind, order.shifts)
        return mean + extra, drive

    def _arrive(self, vehicle: Vehicle) -> None:
        order, now, fleet = vehicle.order, self._clock.now, self._fleet
        assert order is not None
        if vehicle.activity == Activity.FETCHING:
            visit, place, order.pick_start = PICK_UP, order.origin, now
            self._board.remove(order)
            fleet.set_activity(vehicle, Activity.LOADING)
        else:
            visit, place, order.drop_start = SET_DOWN, order.destination, now
            fleet.set_activity(vehicle, Activity.UNLOADING)
        expected, self._drives[vehicle.number] = self._dwell(order, visit, Fate.LEAVING)
        if expected != vehicle.dwells[visit]:
            fleet.change_dwell(vehicle, visit, now, expected)
        actual = expected + self._handling[visit].surprise(place, order.number)
        self._actual[vehicle.number] = actual
        if actual == expected:
            fleet.call(vehicle, now + actual, self._finish)
        else:
            fleet.call(vehicle, now + min(actual, expected), self._reveal)

    def _reveal(self, vehicle: Vehicle) -> None:
        """Handling has ended early, or has not ended when it should have."""
        order, actual = vehicle.order, self._actual[vehicle.number]
        assert order is not None
        picking = vehicle.activity == Activity.LOADING
        visit, start = (PICK_UP, order.pick_start) if picking else (SET_DOWN, order.drop_start)
        self._fleet.change_dwell(vehicle, visit, start, actual)
        self._fleet.call(vehicle, start + actual, self._finish)

    def _finish(self, vehicle: Vehicle) -> None:
        order, now, fleet = vehicle.order, self._clock.now, self._fleet
        assert order is not None
        picked = vehicle.activity == Activity.LOADING
        if picked:
            order.picked = now
            if order.load:
                self._stock.take(order.load)
            fleet.set_activity(vehicle, Activity.CARRYING)
            fleet.call_on_arrival(vehicle, SET_DOWN, self._arrive)
        else:
            order.done, vehicle.order = now, None
            vehicle.done_at = order.destination
            self.jobs -= 1
            if order.type == OrderType.STORE:
                self._stock.put(order.location, order.sku, now)
            fleet.set_activity(vehicle, Activity.IDLE)
        self._handled(vehicle, order, picked, self._drives[vehicle.number])
