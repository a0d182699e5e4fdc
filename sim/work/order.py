"""An order, while it is open."""

from typing import TYPE_CHECKING

from sim.stock import NONE, Load

if TYPE_CHECKING:
    from sim.fleet.vehicles import Vehicle
    from sim.work.board import Line


class Order:
    """Times are ticks and places are numbers; NONE stands for what is not known yet."""

    def __init__(
        self,
        number: int,
        kind: int,
        sku: int,
        origin: int,
        destination: int,
        flow: int,
        group: int,
        due: int,
        priority: int,
    ) -> None:
        self.number = number  # its row of the demand
        self.type = kind
        self.sku = sku
        self.origin = origin
        self.destination = destination
        self.flow = flow
        self.group = group
        self.due = due
        self.priority = priority
        self.row = self.location = self.slot = NONE
        self.released = self.assigned = self.pick_start = self.picked = NONE
        self.drop_start = self.done = NONE
        self.needed_by = due  # or else when its station's buffer will be full
        self.rank = self.shifts = self.refusals = self.vehicles_sent = 0
        self.load: Load | None = None
        self.vehicle: Vehicle | None = None
        self.line: Line | None = None
        self.waits_for: str | None = None  # something other than a vehicle
