"""What a scenario around the user's files should say, so far as those files tell."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from scenarios.errors import ScenarioError, listing
from scenarios.floor.reach import main_part
from scenarios.floor.reading import read_plan
from scenarios.formats import Drawing, read_layout
from scenarios.formats.drawing import ROLES, Role
from scenarios.includes import existing
from scenarios.schema import STORAGE, LayoutSettings, Storage
from scenarios.site import Layout, OrderType
from scenarios.source import Source
from scenarios.tables import OrderLog, read_log, read_stock, use_cases
from scenarios.units import DAY

_MOST_STATIONS = 200  # in a matrix that somebody could fill in
_SAMPLE_NODES = 6
_USUAL_FLEET = 4


@dataclass
class Proposal:
    layout: Path
    drawing: Drawing
    log: Path | None
    stock: Path | None
    is_slapstack: bool
    roles: dict[Role, list[str]] = field(default_factory=dict)
    stations: list[str] = field(default_factory=list)  # for the matrix
    vehicles: int = _USUAL_FLEET
    has_storage: bool = False
    levels: int = 1
    lanes: str | None = None
    idle_days: int = 0  # before the log's first order
    to_do: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def propose(layout: Path, log: Path | None, stock: Path | None) -> Proposal:
    for path in filter(None, (layout, log, stock)):
        existing(path, ())
    if use_cases.is_use_case(layout):
        log, stock = (
            log or _beside(layout, use_cases.ORDERS),
            stock or _beside(layout, use_cases.STOCK),
        )
        layout /= use_cases.LAYOUT
    drawing = read_layout(layout)
    proposal = Proposal(layout, drawing, log, stock, drawing.format == "SLAPStack")
    proposal.notes += drawing.notes
    if proposal.is_slapstack:
        proposal.lanes = _lane_direction(drawing.grid or "")
    settings = LayoutSettings.model_validate({"file": os.path.abspath(layout)})
    storage = Storage.model_validate({"lanes": proposal.lanes} if proposal.lanes else {})
    floor = read_plan(Source({}), settings, storage).layout
    reachable = main_part(floor.graph, [*floor.aliases.values()])
    orders = _read_orders(proposal)
    _propose_roles(proposal, floor, reachable, orders)
    _propose_stations(proposal, floor, reachable)
    parking = len(reachable.intersection(floor.parking))
    few = max(1, min(_USUAL_FLEET, len(reachable) // 10))
    proposal.vehicles = int(drawing.fleet.get("count") or parking or few)
    if orders:
        _fit_to_log(proposal, floor, orders)
    return proposal


def _beside(folder: Path, name: str) -> Path | None:
    return folder / name if (folder / name).is_file() else None


def _lane_direction(grid: str) -> str:
    """Lanes run across a block of storage, the shorter way."""
    rows = grid.split("\n")
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    across, down = (len(re.findall("S+", "\n".join(lines))) for lines in (rows, columns))
    return "rows" if across > down else "columns"


def _read_orders(proposal: Proposal) -> OrderLog | None:
    if proposal.log is None:
        return None
    try:
        orders = read_log(proposal.log)
    except ScenarioError as error:
        proposal.to_do.append(f"Under `demand.log`, settle this: {error}")
        return None
    proposal.notes += orders.notes
    proposal.idle_days = int(orders.time[0] // DAY)
    return orders


def _propose_roles(
    proposal: Proposal, floor: Layout, reachable: set[str], orders: OrderLog | None
) -> None:
    """Roles for a network. A grid shows its own."""
    drawing = proposal.drawing
    if drawing.grid is None:
        logged = _docks_in(orders) if orders else {}
        for role in ROLES:
            guessed = drawing.guessed_roles.get(role, ())
            names = [*(drawing.roles.get(role) or guessed), *logged.get(role, ())]
            proposal.roles[role] = [n for n in dict.fromkeys(names) if floor.node(n) in reachable]
        if drawing.guessed_roles:
            proposal.notes.append(
                f"check the roles {listing(drawing.guessed_roles)}: the file does not state "
                "them, so they are guessed from its stations' names and actions"
            )
    proposal.has_storage = bool(floor.locations or proposal.roles.get("storage"))


def _docks_in(orders: OrderLog) -> dict[Role, list[str]]:
    def used(kind: OrderType, places: np.ndarray) -> list[str]:
        return [orders.places[i] for i in np.unique(places[orders.type == kind]) if i >= 0]

    return {
        "inbound": used(OrderType.STORE, orders.origin),
        "outbound": used(OrderType.RETRIEVE, orders.destination),
    }


def _propose_stations(proposal: Proposal, floor: Layout, reachable: set[str]) -> None:
    roles = proposal.roles
    docks = [*roles.get("inbound", ()), *roles.get("outbound", ())]
    named = [*(proposal.drawing.stations if proposal.drawing.grid is None else floor.aliases)]
    named += [dock for dock in docks if dock not in named]
    if cut_off := [name for name in named if floor.node(name) not in reachable]:
        proposal.notes.append(
            f"not in the matrix, for vehicles cannot both reach and leave them: {listing(cut_off)}"
        )
    apart = {*cut_off, *(n for r in ("charger", "parking", "storage") for n in roles.get(r, ()))}
    stations = [name for name in named if name in docks or name not in apart]
    if len(stations) + proposal.has_storage < 2:
        taken = {*floor.parking, *map(floor.node, stations)}
        free = [node for node in floor.graph if node in reachable and node not in taken]
        stations += free[:: max(1, len(free) // _SAMPLE_NODES)][:_SAMPLE_NODES]
        if proposal.log is None:
            proposal.notes.append(
                "too few stations, so the matrix lists nodes; change them at will"
            )
    if len(stations) > _MOST_STATIONS:
        proposal.notes.append(f"the matrix lists the first {_MOST_STATIONS} stations")
    stations = list(dict.fromkeys(stations[:_MOST_STATIONS]))
    proposal.stations = stations + [STORAGE] * proposal.has_storage
    if len(reachable) < 2:
        proposal.to_do.append("Add edges to the layout: no vehicle could drive off and come back.")


def _fit_to_log(proposal: Proposal, floor: Layout, orders: OrderLog) -> None:
    """Enough levels for the peak stock, and a word where the log needs stock that it lacks."""
    change = (orders.type == OrderType.STORE).astype(np.int64) - (orders.type == OrderType.RETRIEVE)
    if not change.any():
        return
    try:
        first = (
            sum(row.quantity for row in read_stock(proposal.stock).rows) if proposal.stock else 0
        )
    except ScenarioError as error:
        proposal.to_do.append(f"Under `storage.initial`, settle this: {error}")
        return
    peak = first + max(0, int(change.cumsum().max()))
    slots = sum(place.capacity for place in floor.locations) or len(
        proposal.roles.get("storage", ())
    )
    if slots and peak > slots:
        proposal.levels = math.ceil(peak / slots)
        proposal.notes.append(
            f"`storage.levels` is {proposal.levels}, the fewest that hold the peak stock ({peak:,})"
        )
    balance = np.bincount(orders.sku[change != 0], change[change != 0])
    if proposal.stock is None and (short := int(-balance[balance < 0].sum())):
        proposal.notes.append(
            f"the log retrieves {short:,} loads that it never stores; those orders stay open "
            "unless `storage.initial` names a stock list"
        )
