"""Rules about orders: the vehicle was there, it carried one load, and no load came or went."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from analysis.validator.evidence import (
    SECONDS,
    Evidence,
    Flags,
    Floats,
    Ints,
    Violation,
    violations,
)
from scenarios.site import OrderType


def check_orders(evidence: Evidence) -> Iterator[Violation]:
    orders = evidence.orders
    times = np.stack([orders.released, orders.assigned, orders.picked, orders.done])
    backward = (~np.isnan(times[1:]) & ~(times[1:] >= times[:-1] - SECONDS)).any(axis=0)
    backward |= ~np.isnan(orders.picked) & (orders.vehicle < 0)
    yield from violations("orders", backward, lambda row: f"{orders.name(row)} is out of sequence")
    for step, places, ends in (
        ("load_time", orders.origin, orders.picked),
        ("unload_time", orders.destination, orders.done),
    ):
        yield from violations(
            "orders",
            _absent(evidence, places, ends - _least_handling(evidence, step)[places], ends),
            lambda row, places=places, ends=ends: (  # type: ignore[misc]
                f"the vehicle of {orders.name(row)} did not stand on "
                f"{evidence.names[places[row]]} for the handling that ended at {ends[row]:.3f} s"
            ),
        )
    rows = np.flatnonzero(~np.isnan(orders.picked))
    rows = rows[np.lexsort((orders.done[rows], orders.picked[rows], orders.vehicle[rows]))]
    same_vehicle = orders.vehicle[rows[1:]] == orders.vehicle[rows[:-1]]
    yield from violations(
        "one load",
        same_vehicle & ~(orders.done[rows[:-1]] <= orders.picked[rows[1:]] + SECONDS),
        lambda row: (
            f"{orders.name(rows[row + 1])} is picked up with {orders.name(rows[row])} aboard"
        ),
    )


def _least_handling(evidence: Evidence, step: str) -> Floats:
    """For each place, the handling time that is certain there."""
    site = evidence.site
    times = (
        getattr(site.stations.get(name), step, None) or getattr(site.scenario.fleet, step)
        for name in evidence.names
    )
    return np.array([0.0 if time.is_random else time.mean for time in times])


def _absent(evidence: Evidence, places: Ints, starts: Floats, ends: Floats) -> Flags:
    absent = ~np.isnan(ends) & (evidence.orders.vehicle >= 0)
    for route in evidence.routes:
        rows = np.flatnonzero(absent & (evidence.orders.vehicle == route.vehicle))
        stay = np.searchsorted(route.arrive, starts[rows] + SECONDS)
        place = np.append(route.first_place, evidence.arc_to[route.arc])[stay]
        leaves = np.append(route.depart, np.inf)[stay]
        absent[rows] = (place != places[rows]) | (leaves < ends[rows] - SECONDS)
    return absent


def check_stock(evidence: Evidence) -> Iterator[Violation]:
    orders, locations = evidence.orders, evidence.site.layout.locations
    storing = orders.type == OrderType.STORE
    moment = np.where(storing, orders.done, orders.picked)
    rows = np.flatnonzero((orders.type != OrderType.MOVE) & ~np.isnan(moment))
    change = np.where(storing[rows], 1, -1)
    expected = evidence.stock_start + int(change.sum())
    if expected != evidence.stock_end:
        yield Violation("stock", f"the stock ends at {evidence.stock_end}, not at {expected}")
    where = orders.location[rows]
    place = np.where(storing, orders.destination, orders.origin)[rows]
    index = {name: number for number, name in enumerate(evidence.names)}
    served_from = np.array([*(index.get(location.node, -2) for location in locations), -2])
    astray = served_from[where] != place
    yield from violations(
        "stock", astray, lambda row: f"{orders.name(rows[row])} misses its location"
    )
    if not astray.any():
        yield from _check_locations(evidence, where, moment[rows], change)
        yield from _check_skus(evidence, orders.sku[rows], moment[rows], change)
        yield from _check_zones(evidence, rows)


def _swings(size: int, thing: Ints, time: Floats, change: Ints) -> tuple[Ints, Ints, Ints]:
    """The lowest, the highest and the last running sum of each thing's changes."""
    order = np.lexsort((-change, time, thing))
    thing, time, running = thing[order], time[order], np.cumsum(change[order])
    last = np.bincount(thing, change[order], minlength=size).astype(int)
    running = running - (np.cumsum(last) - last)[thing]
    settled = (np.diff(thing, append=-1) != 0) | (np.diff(time, append=np.inf) > 0)
    lowest, highest = np.zeros(size, dtype=int), np.zeros(size, dtype=int)
    np.minimum.at(lowest, thing[settled], running[settled])
    np.maximum.at(highest, thing[settled], running[settled])
    return lowest, highest, last


def _check_locations(
    evidence: Evidence, where: Ints, time: Floats, change: Ints
) -> Iterator[Violation]:
    locations = evidence.site.layout.locations
    lowest, highest, net = _swings(len(locations), where, time, change)
    start, end = evidence.stock_by_location or (-lowest, net - lowest)
    capacity = np.array([location.capacity for location in locations], dtype=int)
    for broken, fault in (
        (start + lowest < 0, "gives a load that it does not hold"),
        (start + highest > capacity, "holds more than its capacity"),
        (start + net != end, "ends with the wrong stock"),
    ):
        if broken.any():
            name = locations[broken.argmax()].name
            yield Violation("stock", f"{name} {fault}", int(broken.sum()))


def _check_skus(evidence: Evidence, sku: Ints, time: Floats, change: Ints) -> Iterator[Violation]:
    """Where the scenario lists the first stock, each SKU's is known; otherwise only its total."""
    site = evidence.site
    needed = -_swings(len(evidence.skus), sku, time, change)[0]
    if needed.sum() > evidence.stock_start:
        yield Violation("stock", "more loads are retrieved than were ever in storage")
    elif site.stock is not None and site.scenario.demand.window is None:
        held = dict.fromkeys(evidence.skus, 0)
        for line in site.stock:
            held[line.sku] = held.get(line.sku, 0) + line.quantity
        short = needed > np.array([held[name] for name in evidence.skus], dtype=int)
        yield from violations(
            "stock", short, lambda row: f"{evidence.skus[row]} is retrieved while there is none"
        )


def _check_zones(evidence: Evidence, rows: Ints) -> Iterator[Violation]:
    site, orders = evidence.site, evidence.orders
    reserved = {zone for zones in site.zone_of_sku.values() for zone in zones}
    if not reserved:
        return
    for sku, where in np.unique(np.column_stack([orders.sku[rows], orders.location[rows]]), axis=0):
        name, location = evidence.skus[sku], site.layout.locations[where]
        zones = site.zone_of_sku.get(name)
        if (location.zone not in zones) if zones else (location.zone in reserved):
            yield Violation("zones", f"{name} stands in {location.name}")
