"""Vehicles that stop where they are and block the place, unannounced."""

from collections.abc import Generator

import simpy

from scenarios.schema import Breakdowns as Settings
from sim.clock import LAST, Alarm, ticks
from sim.fleet.battery import Batteries
from sim.fleet.hauling import Hauling
from sim.fleet.vehicles import Fleet, Vehicle
from sim.streams import Stream, generator

Process = Generator[simpy.Event, None, None]


class Breakdowns:
    def __init__(self, fleet: Fleet, hauling: Hauling, batteries: Batteries | None) -> None:
        self._fleet, self._clock = fleet, fleet.clock
        self._hauling, self._batteries = hauling, batteries
        self.count = 0

    def wear(self, vehicle: Vehicle, settings: Settings, seed: int) -> Process:
        """One vehicle's breakdowns. Their times do not depend on its work, nor so on the policy."""
        rng = generator(seed, Stream.BREAKDOWNS, vehicle.number)
        repair = 0
        while True:
            yield self._clock.timeout(repair + max(1, ticks(rng.exponential(settings.every))))
            repair = ticks(settings.repair.sample(rng, 1)[0])
            self.count += 1
            self.strike(vehicle, repair)

    def strike(self, vehicle: Vehicle, duration: int) -> None:
        self._fleet.excuse(vehicle)
        self._clock.process(self._stand(vehicle, duration))

    def _stand(self, vehicle: Vehicle, duration: int) -> Process:
        """From the next place on, or from the end of the visit under way."""
        clock, fleet = self._clock, self._fleet
        yield Alarm(clock, clock.now, priority=LAST)
        while vehicle.alarm and (vehicle.is_visiting or vehicle.alarm.time == clock.now):
            yield Alarm(clock, vehicle.alarm.time, priority=LAST)
        start, delayed = fleet.timetable.halt(vehicle.number, duration)
        fleet.recover(delayed, duration)
        self._hauling.withdraw(vehicle)
        yield Alarm(clock, start)
        self._set_broken(vehicle, 1)
        yield clock.timeout(duration)
        self._set_broken(vehicle, -1)
        fleet.recall(vehicle)

    def _set_broken(self, vehicle: Vehicle, change: int) -> None:
        if self._batteries:
            self._batteries.update(vehicle)
        vehicle.faults += change
        self._fleet.set_activity(vehicle, vehicle.activity)
