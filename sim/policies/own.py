"""Running a user's own class as a policy. Every answer is checked before the model acts on it."""

import math
import sys
import traceback
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NoReturn

import numpy as np

from scenarios.errors import ScenarioError, shown, unknown
from scenarios.site import OrderType
from sim import PolicyError
from sim.clock import SECOND
from sim.policies import own_view
from sim.policies.base import Policy
from sim.policies.dispatch import DispatchPolicy, Pairs, Quotes
from sim.policies.routing import Arcs, RoutingPolicy
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.policies.turnover import Turnover
from sim.policies.view import Warehouse
from sim.stock import NONE
from sim.traffic.timetable import Visit


class _Own(Policy):
    method: ClassVar[str]
    arguments: ClassVar[str]
    options = None

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._file, _, self._class_name = self.choice.name.rpartition(":")
        self._view = own_view.View(warehouse, ("storage", "dispatch", "routing").index(self.part))
        self._names = warehouse.floor.places.names
        instance = self._guarded(self._load_class(), **self.choice.options)
        self._decide = getattr(instance, self.method)

    def _load_class(self) -> Any:
        """The file is run afresh, so that no run sees what another left in its variables."""
        name, source = f"own_{self.part}_policy", self.warehouse.site.policy_sources
        try:
            code = compile(source[self.choice.name], self._file, "exec", dont_inherit=True)
        except SyntaxError as error:
            raise ScenarioError(error.msg, self.key, self._file, error.lineno) from None
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self._file
        self._guarded(exec, code, vars(module))
        classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
        if self._class_name not in classes:
            message = unknown(f"class in {Path(self._file).name}:", self._class_name, classes)
            raise ScenarioError(message, self.key)
        if not callable(getattr(classes[self._class_name], self.method, None)):
            raise ScenarioError(
                f"as a {self.part} policy, {self._class_name} needs the method "
                f"{self.method}(self, {self.arguments}, warehouse)",
                self.key,
            )
        return classes[self._class_name]

    def _guarded(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        try:
            return function(*arguments, **options)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self._file]
            where = f" in line {lines[-1]}" if lines else ""
            raise self._error(f"raised {type(error).__name__}{where}: {error}") from error

    def _ask(self, *arguments: object) -> Any:
        return self._guarded(self._decide, *arguments, self._view)

    def _error(self, what: str) -> PolicyError:
        name = f"{Path(self._file).name}:{self._class_name}"
        return PolicyError(f"at {self._view.time:,.1f} s, the {self.part} policy {name} {what}")

    def _refuse(self, answer: object, why: str) -> NoReturn:
        text = repr(answer)
        raise self._error(f"chose {text if len(text) <= 80 else text[:77] + '...'}, {why}")


class OwnStorage(_Own, StoragePolicy):
    method, arguments = "choose_location", "load, locations"

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._turnover = Turnover(warehouse)
        self._by_name = dict(self._view.locations)
        self._locations = list(self._by_name.values())
        self._metres_out: list[float] = []

    def choose(self, request: StorageRequest) -> int:
        sku, origin, room = request
        if self._turnover.note(origin):
            self._metres_out = self._turnover.way_out.tolist()
        load = own_view.Load(
            self.warehouse.demand.skus[sku],
            None if origin == NONE else self._names[origin],
            float(self._turnover.expected_stay[sku]),
            self.warehouse.geography.metres_from(origin).tolist(),
            self._metres_out,
        )
        answer = self._ask(load, [self._locations[i] for i in np.flatnonzero(room).tolist()])
        location = self._by_name.get(answer) if isinstance(answer, str) else answer
        if not isinstance(location, own_view.Location):
            self._refuse(answer, "which is not a location or the name of one")
        if not room[location.number]:
            self._refuse(answer, f"which was not on offer: it is full, or may not take {load.sku}")
        return location.number


class OwnDispatch(_Own, DispatchPolicy):
    method, arguments = "choose_pair", "orders, vehicles"
    heeds_urgency = True

    def match(self, quotes: Quotes) -> Pairs:
        by_age = np.argsort(quotes.orders["number"]).tolist()
        orders = {self._order(quotes, row): row for row in by_age}
        places = self.warehouse.floor.network.stances["place"][quotes.vehicles["stance"]].tolist()
        vehicles = {
            own_view.Vehicle(number + 1, self._names[places[column]], column): column
            for column, number in enumerate(quotes.vehicles["number"].tolist())
        }
        while orders and vehicles:
            answer = self._ask(list(orders), list(vehicles))
            if answer is None:
                self._check_not_stalled(len(orders), len(vehicles))
                return
            match answer:
                case [own_view.Order() as order, own_view.Vehicle() as vehicle]:
                    if order not in orders or vehicle not in vehicles:
                        self._refuse(answer, "which was not on offer")
                    yield orders.pop(order), vehicles.pop(vehicle)
                case _:
                    self._refuse(answer, "but expected is (order, vehicle) or None")

    def _check_not_stalled(self, orders: int, vehicles: int) -> None:
        """A run without a duration would wait for ever."""
        warehouse, demand = self.warehouse, self.warehouse.demand
        all_released = warehouse.clock.now >= round(demand.time[-1] * SECOND)
        if demand.end is None and all_released and vehicles == warehouse.site.scenario.fleet.count:
            raise self._error(
                f"chose None with every vehicle free, no order to come and {orders} waiting"
            )

    def _order(self, quotes: Quotes, row: int) -> own_view.Order:
        order, demand = quotes.board[quotes.orders["slot"][row]], self.warehouse.demand
        due = float(demand.due[order.number])
        return own_view.Order(
            OrderType(order.type).name.lower(),
            None if order.sku == NONE else demand.skus[order.sku],
            None if order.flow == NONE else demand.flows[order.flow],
            self._names[order.origin],
            None if order.destination == NONE else self._names[order.destination],
            float(quotes.orders["age"][row]),
            order.priority,
            None if math.isnan(due) else due,
            quotes.reach[row].tolist(),
        )


class OwnRouting(_Own, RoutingPolicy):
    method, arguments = "choose_path", "origin, target"
    fixes_paths = True

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        places = warehouse.floor.places
        ends = zip(places.arc_from.tolist(), places.arc_to.tolist(), strict=True)
        self._arcs = {(self._names[a], self._names[b]): arc for arc, (a, b) in enumerate(ends)}
        self._parking = {self._names[place] for place in warehouse.floor.homes}

    def path(self, origin: int, visit: Visit) -> Arcs:
        if origin == visit.place:
            return np.zeros(0, np.int32)
        start, target = self._names[origin], self._names[visit.place]
        answer = self._ask(start, target)
        is_sequence = isinstance(answer, Iterable) and not isinstance(answer, str)
        names = self._guarded(list, answer) if is_sequence else []
        if fault := self._fault(names, start, target):
            self._refuse(names or answer, f"as the path from {start} to {target}, but {fault}")
        return np.array([self._arcs[pair] for pair in pairwise(names)], np.int32)

    def _fault(self, names: list[Any], start: str, target: str) -> str | None:
        if not names or not all(isinstance(name, str) for name in names):
            return "expected is a list of the names of places"
        if (names[0], names[-1]) != (start, target):
            return f"it leads from {shown(names[0])} to {shown(names[-1])}"
        seen = {start}
        for tail, head in pairwise(names):
            if (tail, head) not in self._arcs:
                return f"no edge leads from {shown(tail)} to {shown(head)}"
            if head in self._parking:
                return f"it crosses the parking place {head}"
            if head in seen:
                return f"it passes {head} twice"
            seen.add(head)
        return None
