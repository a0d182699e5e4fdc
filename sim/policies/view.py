"""What a policy may look at."""

from dataclasses import dataclass
from functools import cached_property

from scenarios.site import Site
from sim.clock import Clock
from sim.demand.table import Demand
from sim.floor import Floor
from sim.floor.travel import Travel
from sim.policies.geography import Geography
from sim.stock import Stock
from sim.traffic.timetable import Timetable


@dataclass(frozen=True)
class Warehouse:
    """Of `demand`, a policy reads only the names and the stated means, never the orders."""

    site: Site
    floor: Floor
    travel: Travel
    stock: Stock
    timetable: Timetable
    demand: Demand
    clock: Clock

    @cached_property
    def geography(self) -> Geography:
        return Geography.of(self.floor, self.site.layout, self.travel)
