"""What each battery holds, in kWh. The level follows from the plan, so it needs no events."""

from functools import cache

from scenarios.schema import Battery
from sim.clock import SECOND
from sim.fleet.handling import NO_DRIVE, LaneDrive
from sim.fleet.vehicles import Fleet, Vehicle
from sim.records import Activity

HOUR = 3600 * SECOND


class Batteries:
    def __init__(self, fleet: Fleet, settings: Battery, chargers: list[int]) -> None:
        self._clock, self._timetable = fleet.clock, fleet.timetable
        self.capacity = settings.capacity_kwh
        self.driving, self.standing = settings.drive_kw / HOUR, settings.idle_kw / HOUR
        self.charging = settings.charge_kw / HOUR
        self.lowest = self.capacity
        self._chargers = chargers
        # When each level was last brought up to date: (level, time, time driven by then).
        self._known = [(self.capacity, 0, 0) for _ in fleet.vehicles]
        self.way_to_charger = cache(self._way_to_charger)
        self.way_from_charger = cache(self._way_from_charger)

    def _at(self, vehicle: Vehicle, time: int) -> tuple[float, int, int]:
        level, since, driven_before = self._known[vehicle.number]
        driven = self._timetable.time_driven(vehicle.number, time)
        driving = driven - driven_before
        standing = time - since - driving
        if vehicle.activity == Activity.CHARGING:
            return min(self.capacity, level + standing * self.charging), time, driven
        standing_drain = 0 if vehicle.faults else standing * self.standing
        return level - driving * self.driving - standing_drain, time, driven

    def level(self, vehicle: Vehicle, time: int | None = None) -> float:
        """Now, or at a later time of its plan. Below 0, the vehicle has run on its reserve."""
        return self._at(vehicle, self._clock.now if time is None else time)[0]

    def update(self, vehicle: Vehicle, change: float = 0.0) -> float:
        """To be called before charging or a breakdown starts or ends, as these change the drain."""
        level, time, driven = self._at(vehicle, self._clock.now)
        self._known[vehicle.number] = level + change, time, driven
        self.lowest = max(0.0, min(self.lowest, level, level + change))
        return level + change

    def lane_energy(self, drive: LaneDrive) -> float:
        """What driving inside a lane takes beyond standing at its mouth."""
        return (drive.empty + drive.loaded) * (self.driving - self.standing)

    def budget(self, vehicle: Vehicle, end: int, drive: LaneDrive = NO_DRIVE) -> float:
        """What a job that ends at a place may use and still leave the way to a charger."""
        return self.level(vehicle) - self.way_to_charger(end) - self.lane_energy(drive)

    def _way_from_charger(self, place: int) -> float:
        return self.driving * min(self._timetable.time_between(at, place) for at in self._chargers)

    def _way_to_charger(self, place: int) -> float:
        return self.driving * min(self._timetable.time_between(place, at) for at in self._chargers)
