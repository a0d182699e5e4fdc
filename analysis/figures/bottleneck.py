"""What holds a site back: storage space, chargers, a dock, an aisle or the size of the fleet.

Whatever binds, orders queue and the fleet looks busy. So the fleet is blamed last, once the
records show that its vehicles were not losing their time to something else.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.figures.overload import backlog_growth, is_overloaded
from analysis.figures.times import Floats, measured_time
from analysis.wording import count, listing
from scenarios.site import Site
from sim.records import Records, TimeUse

Kind = Literal["storage", "chargers", "dock", "aisle", "fleet", "orders", "none"]

NO_ROOM = 0.10  # of the time
WAITING_TO_CHARGE = 0.05  # of the fleet's time
HELD_UP = 0.15  # of the fleet's time
SATURATED = 0.85  # of a dock's time
CROWDED = 0.70  # of a dock's time, with the changes of vehicle
NONE_FREE = 0.30  # of the time
NOT_FOR_VEHICLES = 0.50  # of the time that orders are open


@dataclass(frozen=True)
class Bottleneck:
    kind: Kind
    name: str  # such as "dock O1", to stand in a sentence
    evidence: str  # whole sentences
    places: tuple[str, ...] = ()  # as in `Places.names`, to mark on a map

    @property
    def verdict(self) -> str:
        return "Nothing binds." if self.kind == "none" else f"The limit is {self.name}."

    @property
    def sentence(self) -> str:
        return f"{self.verdict} {self.evidence}"


@dataclass(frozen=True)
class _Fleet:
    vehicles: int
    seconds: float  # of all vehicles together
    busy: float  # shares of those seconds
    blocked: float
    spare: float  # without an order although one was waiting
    none_free: float  # share of the time in which an order waited and no vehicle was free
    beside_free: float  # share of the orders' time in which they waited and a vehicle was free


def find_bottleneck(site: Site, records: Records) -> Bottleneck:
    """The limit that binds after the warm-up, with the evidence for it."""
    if not measured_time(records) or not len(records.orders.released):
        return Bottleneck("none", "nothing", "There was no work to measure.")
    fleet = _fleet(records)
    return (
        _storage(site, records)
        or _chargers(site, records, fleet)
        or _dock(site, records, fleet)
        or _doors(site, records, fleet)
        or _aisle(records, fleet)
        or _fleet_size(fleet)
        or _waiting_orders(site, records, fleet)
        or Bottleneck("none", "nothing", _fleet_evidence(fleet))
    )


def _fleet(records: Records) -> _Fleet:
    orders, vehicles = records.orders, len(records.time_on_orders)
    seconds = measured_time(records) * vehicles
    share = records.time_use.sum(axis=0) / seconds
    times = np.linspace(records.warmup, records.end, 1_001)[:-1]
    released, assigned, done = (
        np.searchsorted(np.sort(events), times, "right")
        for events in (orders.released, orders.assigned, orders.done)
    )
    waiting, free = released - assigned, np.maximum(vehicles - (assigned - done), 0)
    away = share[TimeUse.CHARGING] + share[TimeUse.BROKEN]
    any_free = free > np.ceil(away * vehicles)
    return _Fleet(
        vehicles=vehicles,
        seconds=seconds,
        busy=float(records.time_on_orders.sum() / seconds),
        blocked=float(share[TimeUse.BLOCKED]),
        spare=max(float(np.minimum(waiting, free).mean() / vehicles - away), 0.0),
        none_free=float(np.mean((waiting > 0) & ~any_free)),
        beside_free=float(waiting[any_free].sum() / max((released - done).sum(), 1)),
    )


def _storage(site: Site, records: Records) -> Bottleneck | None:
    share = records.room_wait / measured_time(records)
    if share < NO_ROOM:
        return None
    slots = sum(location.capacity for location in site.layout.locations)
    return Bottleneck(
        "storage",
        "storage space",
        f"For {share:.0%} of the time a load found no slot that it could take; "
        f"stock peaked at {records.stock_peak:,} in {count(slots, 'slot')}.",
    )


def _chargers(site: Site, records: Records, fleet: _Fleet) -> Bottleneck | None:
    lost = records.charger_wait / fleet.seconds
    if lost < max(WAITING_TO_CHARGE, fleet.blocked / 2):
        return None
    chargers = site.layout.chargers
    in_use = records.time_use[:, TimeUse.CHARGING].sum() / measured_time(records) / len(chargers)
    return Bottleneck(
        "chargers",
        "the chargers",
        f"Vehicles spent {lost:.0%} of their time waiting for one, and charging took "
        f"{in_use:.0%} of the time of {count(len(chargers), 'charger')}.",
        chargers,
    )


def _dock(site: Site, records: Records, fleet: _Fleet) -> Bottleneck | None:
    names, span = records.places.names, measured_time(records)
    busiest = [
        int(place)
        for place in np.argsort(-records.occupied, kind="stable")[: len(site.layout.chargers) + 5]
        if records.occupied[place] and names[place] not in site.layout.chargers
    ]
    if not busiest:
        return None
    taken = {
        place: records.occupied[place] + _changeovers(site, records, place) for place in busiest
    }
    place = max(taken, key=taken.__getitem__)
    handling, load = records.occupied[place] / span, min(taken[place] / span, 1.0)
    queueing = fleet.blocked + fleet.spare >= HELD_UP and load >= CROWDED
    if not (handling >= SATURATED or queueing):
        return None
    evidence = f"Loads were handled there for {handling:.0%} of the time"
    if queueing:
        evidence += f", or {load:.0%} with the changes of vehicle, and {_time_lost(fleet)}"
    return Bottleneck("dock", _dock_name(site, names[place]), f"{evidence}.", (names[place],))


def _changeovers(site: Site, records: Records, place: int) -> float:
    """The least time that the visits to a place needed between them, judged by the quicker ones."""
    orders = records.orders
    starts: Floats = np.append(
        orders.pick_start[orders.origin == place], orders.drop_start[orders.destination == place]
    )
    ends = np.append(
        orders.picked[orders.origin == place], orders.done[orders.destination == place]
    )
    measured = ends >= records.warmup
    gaps = np.sort(starts[measured])[1:] - np.sort(ends[measured])[:-1]
    if len(gaps) < 20:
        return 0.0
    # A longer gap than it takes to drive two edges out and two in has its cause elsewhere.
    fleet, ways_in = site.scenario.fleet, site.layout.graph.pred[records.places.names[place]]
    step = max([fleet.length, *(edge["length"] for edge in ways_in.values())])
    ramps = 2 * fleet.speed / fleet.acceleration if fleet.acceleration else 0.0
    longest = 4 * step / fleet.speed + ramps + 4 * fleet.turn_time
    return float(np.clip(np.percentile(gaps, 25), 0, longest)) * len(gaps)


def _doors(site: Site, records: Records, fleet: _Fleet) -> Bottleneck | None:
    """Trucks hold every door while vehicles stand free."""
    held: dict[str, float] = {}
    for visit in records.door_visits:
        door = records.places.names[visit.place]
        inside = float(np.fmin(visit.end, records.end)) - max(visit.start, records.warmup)
        held[door] = held.get(door, 0.0) + max(inside, 0.0) / measured_time(records)
    full = sorted(door for door, share in held.items() if share >= SATURATED)
    if not full or fleet.blocked + fleet.spare < HELD_UP:
        return None
    return Bottleneck(
        "dock",
        listing(_dock_name(site, door) for door in full),
        f"A truck stood there for {np.mean([held[door] for door in full]):.0%} of the time, "
        f"and {_time_lost(fleet)}.",
        tuple(full),
    )


def _aisle(records: Records, fleet: _Fleet) -> Bottleneck | None:
    # Waiting on a parking place is the symptom of a jam elsewhere: find it by its traffic.
    places = records.places
    if fleet.blocked < HELD_UP:
        return None
    on_floor = np.where(places.is_home, 0.0, records.blocked)
    traffic = np.bincount(places.arc_to, records.arc_traffic, len(places.names))
    score = on_floor if on_floor.sum() >= records.blocked.sum() / 4 else traffic
    worst = [places.names[place] for place in np.argsort(-score, kind="stable")[:3] if score[place]]
    return Bottleneck(
        "aisle",
        f"the aisle at {worst[0].partition('~')[0]}" if worst else "the aisles",
        f"Vehicles were held up by others for {fleet.blocked:.0%} of their time, although no "
        "dock was fully taken.",
        tuple(worst),
    )


def _fleet_size(fleet: _Fleet) -> Bottleneck | None:
    if fleet.none_free < NONE_FREE and fleet.busy < SATURATED:
        return None
    name = f"the fleet of {count(fleet.vehicles, 'vehicle')}"
    return Bottleneck("fleet", name, _fleet_evidence(fleet))


def _waiting_orders(site: Site, records: Records, fleet: _Fleet) -> Bottleneck | None:
    """Orders wait beside free vehicles: for a dock that is full in bursts, or for another cause."""
    if fleet.beside_free >= NOT_FOR_VEHICLES:  # `spare` would shrink with every vehicle added
        evidence = f"For {fleet.beside_free:.0%} of their time, orders waited beside free vehicles."
    elif fleet.spare >= HELD_UP or is_overloaded(backlog_growth(site, records)):
        evidence = (
            f"For {fleet.spare:.0%} of their time, vehicles stood free while an order waited."
        )
    else:
        return None
    if queues := list(_queues(site, records)):
        load, share, node = max(queues)
        dock = _dock_name(site, node)
        evidence += f" Orders for {dock} did {share:.0%} of the waiting"
        if load >= CROWDED:
            evidence += f", and it was {min(load, 1):.0%} taken while they did."
            return Bottleneck("dock", dock, evidence, (node,))
        evidence += ", though it was seldom in use."
    if reasons := {r: n for r, n in records.orders.open_reasons.items() if r != "under way"}:
        reason = max(reasons, key=reasons.__getitem__)
        evidence += f" Open at the end, {count(reasons[reason], 'order')}: {reason}."
    return Bottleneck("orders", "that orders cannot start", evidence)


def _queues(site: Site, records: Records) -> Iterator[tuple[float, float, str]]:
    """For each stop with a tenth of all waiting: its load while it had a queue, and that share."""
    orders = records.orders
    start = np.maximum(orders.released, records.warmup)
    end = np.maximum(np.fmin(orders.assigned, records.end), start)
    stops, waits = np.append(orders.origin, orders.destination), np.tile(end - start, 2)
    shares = np.bincount(stops[stops >= 0], waits[stops >= 0]) / ((end - start).sum() or 1)
    for place in np.flatnonzero(shares >= 0.1).tolist():
        own = (orders.origin == place) | (orders.destination == place)
        # Orders are sorted by release, so each adds what it waited beyond all before it.
        reached = np.maximum.accumulate(end[own])
        queued = np.sum(reached - np.maximum(start[own], np.append(0, reached[:-1])))
        taken = records.occupied[place] + _changeovers(site, records, place)
        yield float(taken / queued), float(shares[place]), records.places.names[place]


def _fleet_evidence(fleet: _Fleet) -> str:
    return (
        f"Vehicles spent {fleet.busy:.0%} of their time on orders and {fleet.blocked:.0%} held "
        f"up; for {fleet.none_free:.0%} of the time an order waited with no vehicle free."
    )


def _time_lost(fleet: _Fleet) -> str:
    return f"vehicles were held up or left waiting for {fleet.blocked + fleet.spare:.0%} of theirs"


def _dock_name(site: Site, node: str) -> str:
    layout = site.layout
    name = next((alias for alias, target in layout.aliases.items() if target == node), node)
    return f"{'dock' if node in layout.inbound + layout.outbound else 'the stop at'} {name}"
