"""How soon each vehicle could reach each order on offer: the table that dispatch decides on."""

import numpy as np
from numpy.typing import NDArray

from sim.clock import SECOND
from sim.compiled import Row, Rows, inline, kernel
from sim.traffic.estimates import slot_for
from sim.traffic.plans import last_begun
from sim.traffic.tables import AWAY, FIRST_VISIT, NONE, ON_ORDER, TOPPING_UP, Traffic

WAITING, FETCHED, SETTLED = range(3)  # a settled order keeps the vehicle that is fetching it
OFFER = np.dtype(
    [
        ("state", "i4"),
        ("origin", "i4"),
        ("destination", "i4"),  # NONE until a store order has its location
        ("vehicle", "i4"),  # the one on its way to fetch it
        ("has_backlog", "i4"),  # more orders like it wait behind those on offer
        ("dated", "i4"),
        ("number", "i4"),  # in order of release
        ("rank", "i8"),  # a time; the earlier, the more urgent
        ("released", "i8"),
        ("trip", "i8"),
    ],
    align=True,
)
QUOTED_ORDER = np.dtype(
    [
        ("slot", "i4"),
        ("number", "i4"),
        ("holder", "i4"),
        ("has_backlog", "?"),
        ("lag", "f8"),
        ("age", "f8"),
        ("trip", "f8"),
        ("dated", "?"),
    ],
    align=True,
)
QUOTED_VEHICLE = np.dtype(
    [("number", "i4"), ("stance", "i4"), ("busy", "?"), ("wait", "f8")], align=True
)

# With this many orders waiting, a vehicle that is taken off one order finds another at once, so
# looking further ahead gains little and costs much.
BACKLOG = 64
_MOST_REOPENED = 40
# Where vehicles have queued this lately, an order that changed hands would lose its turn.
_CONTESTED = 120 * SECOND
_BUSY_IN_BACKLOG = 16
_UNPLUGGING = 30.0  # seconds added for a vehicle that is topping up, so that others go first


@inline
def _is_open(offer: Row, gates: NDArray[np.int64], now: int) -> bool:
    return bool(gates[offer.origin] <= now and gates[offer.destination] <= now)


@inline
def _list_order(orders: Rows, count: int, offers: Rows, slot: int, now: int) -> None:
    order, offer = orders[count], offers[slot]
    order.slot = slot
    order.number = offer.number
    order.dated = offer.dated
    order.holder = NONE
    order.has_backlog = offer.has_backlog
    order.lag = (offer.rank - now) / SECOND
    order.age = (now - offer.released) / SECOND
    order.trip = offer.trip / SECOND


@inline
def _list_vehicle(t: Traffic, row: Row, vehicle: int, busy: bool, now: int) -> None:
    row.number = vehicle
    row.busy = busy
    if busy:
        row.stance = t.vehicles[vehicle].free_stance
        row.wait = max(0, t.vehicles[vehicle].free_at - now) / SECOND
    else:
        step = t.steps[vehicle, last_begun(t, vehicle, now)]
        row.stance = step.stance
        row.wait = max(0, step.arrive - now) / SECOND
        if t.duty[vehicle] == TOPPING_UP:
            row.wait = _UNPLUGGING


@inline
def _list_busy(t: Traffic, vehicles: Rows, count: int, most: int, now: int) -> int:
    """Add the `most` vehicles that finish their orders first, as they will be then."""
    first = count
    for vehicle in range(len(t.vehicles)):
        if t.duty[vehicle] != ON_ORDER:
            continue
        _list_vehicle(t, vehicles[count], vehicle, True, now)
        if count - first < most:
            count += 1
            continue
        latest = first
        for i in range(first, count + 1):
            if vehicles[i].wait >= vehicles[latest].wait:
                latest = i
        vehicles[latest] = vehicles[count]
    return count


@kernel
def quote(
    t: Traffic,
    offers: Rows,
    used: int,
    gates: NDArray[np.int64],
    now: int,
    looks_ahead: bool,
    orders: Rows,
    vehicles: Rows,
    reach: NDArray[np.float64],
) -> tuple[int, int]:
    """Fill `orders`, `vehicles` and `reach` (seconds; a row for each order). Returns their numbers.

    `gates` has the time from which each place takes new jobs, and a last entry for NONE.
    """
    waiting = rows = 0
    for slot in range(used):
        if offers[slot].state == WAITING and _is_open(offers[slot], gates, now):
            _list_order(orders, waiting, offers, slot, now)
            waiting += 1
    if not waiting:
        return 0, 0
    for vehicle in range(len(t.vehicles)):
        if t.duty[vehicle] != ON_ORDER and t.duty[vehicle] != AWAY:
            _list_vehicle(t, vehicles[rows], vehicle, False, now)
            rows += 1
    count = waiting
    if looks_ahead and waiting <= BACKLOG:
        for slot in range(used):
            vehicle = offers[slot].vehicle
            if offers[slot].state != FETCHED or t.duty[vehicle] != ON_ORDER:
                continue
            if not _is_open(offers[slot], gates, now - _CONTESTED):
                continue
            if t.visit_start[vehicle, FIRST_VISIT] > now and count < waiting + _MOST_REOPENED:
                _list_order(orders, count, offers, slot, now)
                _list_vehicle(t, vehicles[rows], vehicle, False, now)
                orders[count].holder = rows
                count, rows = count + 1, rows + 1
    if not rows:
        return 0, 0
    if looks_ahead:
        most = len(t.vehicles) if waiting <= BACKLOG else _BUSY_IN_BACKLOG
        rows = _list_busy(t, vehicles, rows, most, now)
    first = orders[0].lag
    for i in range(count):
        first = min(first, orders[i].lag)
    for i in range(count):
        orders[i].lag -= first
        slot = slot_for(t, offers[orders[i].slot].origin, 0)
        for j in range(rows):
            reach[i * rows + j] = vehicles[j].wait + t.estimates[slot, vehicles[j].stance] / SECOND
    return count, rows
