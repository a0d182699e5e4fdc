"""One run: the parts of the model, wired together on a SimPy clock."""

import gc
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager

import numpy as np
import simpy
from numpy.typing import NDArray

from scenarios.site import OrderType, Site
from sim.assumptions import assumptions
from sim.clock import SECOND, Clock, ticks
from sim.closures import close_locations, closed_spans
from sim.compiled import loading_time
from sim.demand import draw_demand
from sim.fleet.battery import Batteries
from sim.fleet.breakdowns import Breakdowns
from sim.fleet.charging import Charging
from sim.fleet.handling import HandlingTimes, LaneDrive, StorageTimes
from sim.fleet.hauling import Hauling
from sim.fleet.idling import Idling
from sim.fleet.vehicles import Fleet, Vehicle
from sim.floor import compile_floor
from sim.floor.travel import Travel
from sim.policies import StorageMaker, make_policies
from sim.policies.storage import StorageRequest
from sim.policies.view import Warehouse
from sim.recording.ledger import Ledger
from sim.recording.recorder import Recorder
from sim.recording.sampler import Sampler
from sim.records import Decision, Recording, Records
from sim.stock import Stock
from sim.traffic.timetable import Timetable
from sim.work.board import Board
from sim.work.dispatcher import Dispatcher
from sim.work.intake import Intake
from sim.work.order import Order
from sim.work.placing import Placing

_PROGRESS_STEPS = 200


@contextmanager
def _collecting_less() -> Iterator[None]:
    """A run makes hardly any cycles, and looking for them among all loads costs a tenth of it."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Model:
    """Building it raises whatever is wrong with a site; `run` may be called once."""

    def __init__(
        self, site: Site, recording: Recording, storage: StorageMaker | None = None
    ) -> None:
        scenario = site.scenario
        self.site, self._recording = site, recording
        self._warmup = 0 if isinstance(scenario.warmup, str) else ticks(scenario.warmup)
        clock = self._clock = Clock()
        demand = self._demand = draw_demand(site)
        floor = self.floor = compile_floor(site, demand.nodes)
        travel = Travel.of(floor, site.layout)
        stock = self._stock = Stock(site, demand.skus, travel.metres_to)
        closures = closed_spans(site, floor)
        timetable = Timetable(clock, floor, scenario.fleet, closures)
        warehouse = Warehouse(site, floor, travel, stock, timetable, demand, clock)
        policies = make_policies(warehouse, storage)
        self._storage = policies.storage

        self._ledger = Ledger(demand)
        board = self._board = Board(
            stock, timetable, travel.location_places, policies.dispatch.heeds_urgency
        )
        self._placing = Placing(clock, stock, policies.storage, board, self._warmup)
        fleet = self._fleet = Fleet(clock, timetable, policies.routing)
        self._add_vehicle_work()
        self._dispatcher = Dispatcher(
            clock, policies.dispatch, board, self._placing, fleet, self._hauling, self._charging,
            self._after_round,
        )  # fmt: skip
        fleet.changed = self._dispatcher.request
        self._intake = Intake(
            clock, site, demand, floor.index, self._offer, self._ledger, fleet.changed
        )
        self._recorder = Recorder(fleet, floor, self._warmup, recording)
        self._sampler = Sampler(clock, stock, policies.storage.availability, self._states_of_charge)
        self._ended = clock.event()
        self._decision: Decision | None = None

        self._placing.place_first_stock(site, demand)
        self._stock_start = stock.count.copy()
        clock.process(
            close_locations(clock, closures, travel.location_places, stock, self._placing)
        )

    def _add_vehicle_work(self) -> None:
        site, fleet, index = self.site, self._fleet, self.floor.index
        battery, orders = site.scenario.fleet.battery, len(self._demand.time)
        chargers = [index[name] for name in site.layout.chargers] if battery else []
        self._batteries = Batteries(fleet, battery, chargers) if battery else None
        loading, unloading = (
            HandlingTimes(site, index, key, orders) for key in ("load_time", "unload_time")
        )
        self._hauling = Hauling(
            fleet, self._stock, self._board, (loading, unloading), StorageTimes(site),
            self._batteries, self._handled,
        )  # fmt: skip
        self._breakdowns = Breakdowns(fleet, self._hauling, self._batteries)
        layout = site.layout
        in_use = [*layout.inbound, *layout.outbound, *layout.chargers, *site.stations]
        in_use += [at.node for at in layout.locations]
        places = {index[name] for name in in_use if name in index}
        self._idling = Idling(fleet, self.floor, places, site.scenario.fleet.length)
        self._charging = None
        if battery and self._batteries:
            self._charging = Charging(
                fleet, self._batteries, self._breakdowns, battery, chargers, self._warmup,
                self._hauling.least_handling,
            )  # fmt: skip
            self._idling.consider_charging = self._charging.consider
            self._board.objection = self._charging.objection

    def run(self, progress: Callable[[float], None] | None = None) -> Records:
        clock, demand, scenario = self._clock, self._demand, self.site.scenario
        started = time.process_time() - loading_time()
        last_order = float(demand.time[-1]) if len(demand.time) else 0.0
        expected_end = ticks(last_order if demand.end is None else demand.end)
        if demand.end is not None:
            clock.timeout(expected_end).callbacks.append(self._end)
        clock.process(self._recorder.follow())
        clock.process(self._intake.release_all())
        for vehicle in self._fleet.vehicles:
            if self._charging:
                self._charging.consider(vehicle)
            if scenario.fleet.breakdowns:
                clock.process(
                    self._breakdowns.wear(vehicle, scenario.fleet.breakdowns, scenario.seed)
                )
        if self._recording.replay:
            clock.process(self._sampler.follow(expected_end))
        if self._recording.explain is not None:
            self._placing.watch = self._explain
        if progress:
            clock.process(self._report(progress, expected_end))
        with _collecting_less():
            clock.run(until=self._ended)
        self._recorder.finish()
        return self._records(time.process_time() - loading_time() - started)

    def order_time(self) -> int:
        return self._ledger.order_time(self._clock.now)

    def _offer(self, order: Order) -> None:
        if order.type == OrderType.STORE:
            self._placing.admit(order)
        else:
            self._board.add(order)
        self._dispatcher.request()

    def _handled(self, vehicle: Vehicle, order: Order, picked: bool, drive: LaneDrive) -> None:
        """Tell every part that has to know of a pick-up or a set-down."""
        if drive.metres:
            start = order.pick_start if picked else order.drop_start
            self._recorder.drove_in_lane(vehicle.number, start, drive)
        if self._charging:
            self._charging.handled(vehicle, drive)
        self._intake.handled(order, picked)
        if not picked:
            self._ledger.close(order)
            if order.type == OrderType.STORE:
                self._board.stock_arrived(order.sku)
        elif order.load and self._placing.room_changed():
            self._dispatcher.request()

    def _end(self, _: simpy.Event | None = None) -> None:
        if not self._ended.triggered:
            self._ended.succeed()

    def _after_round(self) -> None:
        self._idling.settle()
        if self._demand.end is None and self._intake.exhausted and not self._dispatcher.has_work:
            self._end()

    def _explain(self, order: Order, request: StorageRequest, chosen: int) -> None:
        if self._decision is None and self._ledger.id_of(order) == self._recording.explain:
            self._decision = self._storage.explain(request, order.row, chosen)
            self._end()

    def _report(
        self, progress: Callable[[float], None], end: int
    ) -> Generator[simpy.Event, None, None]:
        for step in range(_PROGRESS_STEPS):
            progress(step / _PROGRESS_STEPS)
            yield self._clock.timeout(end // _PROGRESS_STEPS)

    def _states_of_charge(self) -> NDArray[np.float64] | None:
        if not self._batteries:
            return None
        levels = np.array([self._batteries.level(vehicle) for vehicle in self._fleet.vehicles])
        return np.asarray(np.maximum(0, levels / self._batteries.capacity))

    def _records(self, cpu_s: float) -> Records:
        recorder, charging, batteries = self._recorder, self._charging, self._batteries
        if batteries:
            for vehicle in self._fleet.vehicles:
                batteries.update(vehicle)
        return Records(
            warmup=self._warmup / SECOND,
            end=self._clock.now / SECOND,
            skus=self._demand.skus,
            flows=self._demand.flows,
            places=self.floor.places,
            orders=self._ledger.orders(self._dispatcher.reason_open),
            time_use=recorder.time_use(),
            time_on_orders=recorder.totals.on_orders / SECOND,
            distance=recorder.distance(),
            arc_traffic=recorder.totals.arc_traffic,
            blocked=recorder.totals.blocked / SECOND,
            occupied=recorder.totals.occupied / SECOND,
            charger_wait=charging.time_queued() / SECOND if charging else 0.0,
            room_wait=self._placing.time_without_room() / SECOND,
            stock_start=self._stock_start,
            stock_end=self._stock.count,
            stock_peak=self._stock.peak,
            charges=charging.charges if charging else 0,
            battery_min=batteries.lowest / batteries.capacity if batteries else None,
            batteries_emptied=charging.emptied if charging else 0,
            breakdowns=self._breakdowns.count,
            line_stops=self._intake.line_stops(),
            door_visits=self._intake.yard.visits(),
            edges_driven=recorder.edges_driven,
            cpu_s=cpu_s,
            bays_added=self.floor.bays_added,
            assumptions=assumptions(self.site, self.floor.bays_added),
            notes=list(self.floor.notes),
            trace=recorder.trace(),
            replay=recorder.replay(),
            samples=self._sampler.samples() if self._recording.replay else None,
            decision=self._decision,
        )
