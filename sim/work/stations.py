"""What holds an order up at a station: a truck that has no door, and a buffer that is full."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from scenarios.site import OrderType
from sim.clock import SECOND, Clock
from sim.records import DoorVisit, LineStop
from sim.stock import NONE
from sim.work.order import Order


@dataclass
class _Truck:
    doors: list[int]
    loads_left: int
    waiting: list[Order] = field(default_factory=list)
    door: int = NONE
    since: int = 0
    delivers: bool = False


class Yard:
    """A truck takes the first free one of its doors, and holds it until its last load."""

    def __init__(
        self, clock: Clock, doors: list[list[int]], sizes: list[int], admit: Callable[[Order], None]
    ) -> None:
        self._clock = clock
        self._doors, self._sizes = doors, sizes
        self._admit = admit
        self._trucks: dict[int, _Truck] = {}
        self._queues: dict[tuple[int, ...], deque[int]] = {}  # by the doors that they may take
        self._taken: set[int] = set()
        self._visits: list[DoorVisit] = []

    def arrive(self, order: Order) -> None:
        if not self._doors[order.group]:
            self._admit(order)
            return
        truck = self._trucks.get(order.group)
        if truck is None:
            truck = _Truck(self._doors[order.group], self._sizes[order.group])
            truck.delivers = _door_is_origin(order)
            self._trucks[order.group] = truck
            free = [door for door in truck.doors if door not in self._taken]
            if free:
                self._dock(truck, free[0])
            else:
                self._queues.setdefault(tuple(truck.doors), deque()).append(order.group)
        if truck.door == NONE:
            order.waits_for = "its truck has no free door"
            truck.waiting.append(order)
        else:
            self._pass_on(order, truck)

    def handled(self, order: Order, picked: bool) -> None:
        """Note that a load has been picked up, or else set down."""
        truck = self._trucks.get(order.group)
        if truck is None or truck.delivers != picked:
            return
        truck.loads_left -= 1
        if truck.loads_left:
            return
        self._visits.append(self._visit(order.group))
        del self._trucks[order.group]
        self._taken.remove(truck.door)
        queues = [queue for doors, queue in self._queues.items() if queue and truck.door in doors]
        if queues:
            first = min(queues, key=lambda queue: self._trucks[queue[0]].waiting[0].row)
            self._dock(self._trucks[first.popleft()], truck.door)

    def visits(self) -> list[DoorVisit]:
        docked = [self._visit(group) for group, truck in self._trucks.items() if truck.door != NONE]
        return self._visits + docked

    def _visit(self, group: int) -> DoorVisit:
        truck = self._trucks[group]
        return DoorVisit(group, truck.door, truck.since / SECOND, self._clock.now / SECOND)

    def _dock(self, truck: _Truck, door: int) -> None:
        truck.door, truck.since = door, self._clock.now
        self._taken.add(door)
        for order in truck.waiting:
            self._pass_on(order, truck)
        truck.waiting.clear()

    def _pass_on(self, order: Order, truck: _Truck) -> None:
        if order.origin == NONE and order.type != OrderType.RETRIEVE:
            order.origin = truck.door
        if order.destination == NONE and order.type != OrderType.STORE:
            order.destination = truck.door
        self._admit(order)


def _door_is_origin(order: Order) -> bool:
    return order.type == OrderType.STORE or (order.type == OrderType.MOVE and order.origin == NONE)


@dataclass
class _Stop:
    start: int
    held: int = 0
    lost: int = 0


class Buffer:
    """A load takes up room from when it enters until it has been picked up."""

    def __init__(self, clock: Clock, place: int, size: int, admit: Callable[[Order], None]) -> None:
        self._clock = clock
        self._place, self._size = place, size
        self._admit = admit
        self._loads = 0
        self._upstream: deque[Order] = deque()
        self._stopped: dict[int, _Stop] = {}  # by flow
        self._stops: list[LineStop] = []
        self._last_arrival = NONE
        self._headway = 0  # a running mean of the time between arrivals

    def arrive(self, order: Order, from_line: bool) -> None:
        """A line holds back one load and makes no more; other loads queue upstream."""
        gap, now = self._clock.now - self._last_arrival, self._clock.now
        if self._last_arrival != NONE:
            # A pause between shifts says nothing of the pace, so one gap at most doubles the mean.
            mean = self._headway or gap
            self._headway = (3 * mean + min(gap, 5 * mean)) // 4
        self._last_arrival = now
        if self._loads < self._size:
            self._enter(order)
            return
        stop = self._stopped.setdefault(order.flow, _Stop(self._clock.now))
        if from_line and stop.held:
            stop.lost += 1
            return
        stop.held += 1
        order.waits_for = "no room in its station's buffer"
        self._upstream.append(order)

    def picked(self) -> None:
        self._loads -= 1
        if not self._upstream:
            return
        order = self._upstream.popleft()
        self._stopped[order.flow].held -= 1
        if not self._stopped[order.flow].held:
            self._stops.append(self._record(order.flow))
            del self._stopped[order.flow]
        self._enter(order)

    def stops(self) -> list[LineStop]:
        return self._stops + [self._record(flow) for flow in self._stopped]

    def _record(self, flow: int) -> LineStop:
        stop = self._stopped[flow]
        return LineStop(self._place, flow, stop.start / SECOND, self._clock.now / SECOND, stop.lost)

    def _enter(self, order: Order) -> None:
        if order.due == NONE and order.group == NONE:
            order.needed_by = self._clock.now + self._size * self._headway
        self._loads += 1
        self._admit(order)
