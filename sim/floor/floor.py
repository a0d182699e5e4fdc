"""The compiled floor, which runs on the same layout and fleet share."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scenarios.errors import ScenarioError
from scenarios.schema import Fleet
from scenarios.site import Layout, Site
from sim.floor.network import Network, build_network
from sim.floor.parking import Parking
from sim.floor.pieces import cut_floor
from sim.floor.resources import find_resources
from sim.records import Places
from sim.traffic.estimates import EstimateCache, empty_cache

_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Floor:
    network: Network
    places: Places
    index: dict[str, int]  # a place's name to its number
    homes: NDArray[np.int32]  # in the order in which vehicles start on them
    cut_points: dict[tuple[str, str], list[int]]
    bays_added: int
    notes: tuple[str, ...]
    estimates: EstimateCache


def compile_floor(site: Site, stops: list[str]) -> Floor:
    """`stops` are the nodes that orders name."""
    scenario = site.scenario
    shape = scenario.fleet.model_dump(
        include={"count", "speed", "loaded_speed", "length", "width", "spacing"}
        | {"acceleration", "deceleration", "turn_time"},
        exclude_none=True,
    )
    return _compile(
        site.layout,
        Fleet.model_validate(shape),
        tuple(stops),
        charging=scenario.fleet.battery is not None,
        traffic=scenario.policy.routing.name != "free_flow",
        may_add=scenario.layout.add_parking,
    )


def _unusable_notes(parking: Parking, drawn: tuple[str, ...]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name in drawn:
        if name in parking.unusable:
            by_reason.setdefault(parking.unusable[name], []).append(name)
    notes = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        notes.append(f"Unusable parking: {', '.join(names[:_MOST_NAMED])}{more} ({reason}).")
    return notes


@lru_cache(maxsize=2)
def _compile(
    layout: Layout,
    fleet: Fleet,
    stops: tuple[str, ...],
    charging: bool,
    traffic: bool,
    may_add: bool,
) -> Floor:
    needed = {*stops, *layout.inbound, *layout.outbound, *(at.node for at in layout.locations)}
    needed.update(layout.chargers if charging else ())
    candidates = dict.fromkeys(layout.parking + (() if charging else layout.chargers))
    parking = Parking(layout, needed, [name for name in candidates if name in layout.graph])
    notes = _unusable_notes(parking, layout.parking)
    missing = max(0, fleet.count - len(parking.homes))
    if missing and not may_add:
        raise ScenarioError(
            f"{fleet.count} vehicles need as many usable parking places, and the floor has "
            f"{len(parking.homes)}; draw more, or let the run add bays. {' '.join(notes)}".strip(),
            ("layout", "add_parking"),
        )
    bays = parking.add_bays(missing, list(stops), layout.cell_size or fleet.length)
    pieces = cut_floor(layout, bays, fleet.length)
    index = {name: i for i, name in reversed(list(enumerate(pieces.names)))}
    homes = np.array([index[name] for name in [*parking.homes, *(b.name for b in bays)]], np.int32)
    is_home, is_bay = np.zeros((2, len(pieces.names)), bool)
    is_home[homes] = True
    is_bay[homes[len(parking.homes) :]] = True
    resources = find_resources(layout, pieces, fleet, is_home, is_bay, traffic)
    network = build_network(pieces, resources, fleet, is_home)
    ends = (network.arcs[field].copy() for field in ("tail", "head", "length"))
    places = Places(pieces.names, pieces.x, pieces.y, is_home, *ends)
    estimates = empty_cache(len(pieces.names), len(network.stances), len(network.arcs))
    return Floor(network, places, index, homes, pieces.cut_points, missing, tuple(notes), estimates)
