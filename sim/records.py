"""What a run gives back: flat arrays. Times are seconds, NaN where a thing has not happened."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int32]


class TimeUse(IntEnum):
    """The parts of a vehicle's time. Turning, and the way to a parking place, count as driving."""

    DRIVING_EMPTY = 0
    DRIVING_LOADED = 1
    HANDLING = 2
    BLOCKED = 3
    CHARGING = 4
    BROKEN = 5
    IDLE = 6


class Activity(IntEnum):
    """What a vehicle is about. One that stands while it should travel is blocked."""

    IDLE = 0  # parked, or on its way there
    FETCHING = 1
    LOADING = 2
    CARRYING = 3
    UNLOADING = 4
    TO_CHARGER = 5
    CHARGING = 6
    BROKEN = 7


@dataclass(frozen=True)
class Places:
    """Nodes, cut points and added bays, and the directed arcs between them."""

    names: list[str]
    x: Floats
    y: Floats
    is_home: NDArray[np.bool_]  # a usable parking place or a bay
    arc_from: Ints
    arc_to: Ints
    arc_length: Floats


@dataclass(frozen=True)
class Orders:
    """Every released order, in order of release. An index of -1 means none, or none yet."""

    ids: list[str] | None  # None: the row number from 1
    type: NDArray[np.int8]  # scenarios.site.OrderType
    sku: Ints  # into Records.skus
    flow: Ints  # into Records.flows
    group: Ints  # orders of one truck share a number
    priority: Ints
    due: Floats
    released: Floats
    assigned: Floats  # to the vehicle that has it now
    pick_start: Floats
    picked: Floats
    drop_start: Floats
    done: Floats
    vehicle: Ints  # from 0
    origin: Ints  # a place
    destination: Ints
    location: Ints  # into Layout.locations: a store order's end, a retrieve order's start
    shifts: Ints  # loads moved aside to reach this one
    open_reasons: dict[str, int]


@dataclass(frozen=True)
class Moves:
    """Arcs driven, in order of time for each vehicle."""

    vehicle: Ints
    arc: Ints
    depart: Floats
    arrive: Floats
    lead: Floats | None = None  # seconds of turning or door delay just before the departure


@dataclass(frozen=True)
class Activities:
    """Each row lasts until the same vehicle's next."""

    vehicle: Ints
    start: Floats
    activity: NDArray[np.int8]
    order: Ints  # a row of Orders


@dataclass(frozen=True)
class Trace:
    """All that the vehicles did from `start` to `end`."""

    start: float
    end: float
    first_place: Ints  # each vehicle's place at `start`, or the one that it had last left
    moves: Moves  # those under way at either end too
    activities: Activities


@dataclass(frozen=True)
class Samples:
    """The state at evenly spaced times (at most a few hundred), a row for each time."""

    time: Floats
    stock: Ints  # a column for each location
    availability: Floats | None  # likewise, as the storage neuron last scored it
    battery: Floats | None  # state of charge, a column for each vehicle


@dataclass(frozen=True)
class LineStop:
    """A time during which a full buffer held up whatever feeds it."""

    place: int
    flow: int
    start: float
    end: float
    loads_lost: int  # output of the line that was never made


@dataclass(frozen=True)
class DoorVisit:
    group: int
    place: int
    start: float
    end: float


@dataclass(frozen=True)
class Decision:
    """One storage decision, with a row for every location."""

    order: int  # a row of Orders
    time: float
    chosen: int
    has_room: NDArray[np.bool_]  # False too where a zone or lane rule shuts the load out
    input_names: list[str]
    inputs: Floats
    weights: Floats | None  # shaped like `inputs`; None where the policy is no neuron
    bias: Floats | None
    load: Floats | None
    availability: Floats | None


@dataclass(frozen=True)
class Recording:
    """What to keep beyond the figures. None of it changes the run."""

    trace: bool = False  # every move of the run
    replay: bool = False  # the busiest stretch, and samples
    replay_window: tuple[float, float] | None = None  # this stretch in place of the busiest
    explain: str | None = None  # the id of an order; the run ends once it has its location


@dataclass(frozen=True)
class Records:
    warmup: float
    end: float
    skus: list[str]
    flows: list[str]
    places: Places
    orders: Orders
    # After the warm-up:
    time_use: Floats  # seconds; a row for each vehicle, a column for each TimeUse
    time_on_orders: Floats  # for each vehicle
    distance: Floats  # for each vehicle, inside lanes too
    arc_traffic: Ints  # times that each arc was driven
    blocked: Floats  # seconds that vehicles were held up on each place
    occupied: Floats  # seconds of handling or charging on each place
    charger_wait: float  # seconds that vehicles were out of work for want of a free charger
    room_wait: float  # seconds during which some load found no free slot
    # Over the whole run:
    stock_start: Ints  # for each location
    stock_end: Ints
    stock_peak: int
    charges: int
    battery_min: float | None
    batteries_emptied: int
    breakdowns: int
    line_stops: list[LineStop]
    door_visits: list[DoorVisit]
    edges_driven: int
    cpu_s: float
    bays_added: int
    assumptions: list[str]  # short phrases: what was not modelled, or was added
    notes: list[str]  # sentences, such as why a parking place is unusable
    trace: Trace | None
    replay: Trace | None
    samples: Samples | None
    decision: Decision | None
