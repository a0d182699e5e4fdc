"""Orders from a list or a log: their docks, their trucks and their ids."""

from __future__ import annotations

import numpy as np

from scenarios.errors import ScenarioError
from scenarios.site import OrderType, Site
from sim.demand.rows import Catalogue, Ints, Rows, new_rows, numbered

DOCK_END = {OrderType.STORE: "origin", OrderType.RETRIEVE: "destination"}


def docks_for(site: Site, kind: OrderType, names: Catalogue) -> Ints:
    role = "inbound" if kind == OrderType.STORE else "outbound"
    if not getattr(site.layout, role):
        raise ScenarioError(f"{kind.name.lower()} orders need an {role} dock", ("layout",))
    return numbered(names.nodes, getattr(site.layout, role))


def listed_orders(site: Site, names: Catalogue) -> Rows:
    listed = site.listed
    nodes = np.append(numbered(names.nodes, listed.nodes), -1)
    return new_rows(
        listed.time,
        type=listed.type,
        sku=np.append(numbered(names.skus, listed.skus), -1)[listed.sku],
        origin=nodes[listed.origin],
        destination=nodes[listed.destination],
        group=listed.group,
        due=listed.due,
        priority=listed.priority,
        listed=np.arange(len(listed.time)),
    )


def split_at_window(site: Site, rows: Rows) -> tuple[Rows, Rows]:
    """The orders before the window, and those in it with their times counted from its start."""
    start, end = site.scenario.demand.window or (0.0, np.inf)
    first, last = np.searchsorted(rows["time"], [start, end])
    inside = rows[first:last]
    inside["time"] -= start
    inside["due"] -= start
    return rows[:first], inside


def give_docks(site: Site, rows: Rows, names: Catalogue) -> None:
    """Make trucks of the groups, and give the docks in turn to other orders that name none."""
    grouped = np.flatnonzero(rows["group"] >= 0)
    rows["group"][grouped] = np.unique(rows["group"][grouped], return_inverse=True)[1]
    _find_doors(site, rows, grouped, names)
    at_a_door = np.array([*map(bool, names.doors), False])[rows["group"]]
    for kind, end in DOCK_END.items():
        lacking = np.flatnonzero((rows["type"] == kind) & (rows[end] < 0) & ~at_a_door)
        if len(lacking):
            docks = docks_for(site, kind, names)
            rows[end][lacking] = docks[np.arange(len(lacking)) % len(docks)]


def _find_doors(site: Site, rows: Rows, grouped: Ints, names: Catalogue) -> None:
    """A group holds a door if it only stores or only retrieves, and names at most one dock."""
    trucks = rows["group"][grouped]
    kinds = rows["type"][grouped]
    docks = np.where(
        kinds == OrderType.STORE, rows["origin"][grouped], rows["destination"][grouped]
    )
    seen: dict[int, tuple[set[int], set[int]]] = {}
    for truck, kind, dock in set(zip(trucks.tolist(), kinds.tolist(), docks.tolist(), strict=True)):
        its_kinds, its_docks = seen.setdefault(truck, (set(), set()))
        its_kinds.add(kind)
        its_docks.update([dock] if dock >= 0 else [])
    for truck in range(len(seen)):
        its_kinds, its_docks = seen[truck]
        doors: list[int] = []
        if len(its_kinds) == 1 and len(its_docks) <= 1 and OrderType.MOVE not in its_kinds:
            doors = [*its_docks] or docks_for(site, OrderType(*its_kinds), names).tolist()
        names.doors.append(tuple(doors))
    at_a_door = np.array([*map(bool, names.doors), False])[rows["group"]]
    for kind, end in DOCK_END.items():
        rows[end][at_a_door & (rows["type"] == kind)] = -1


def order_ids(site: Site, rows: Rows) -> list[str] | None:
    """A listed order keeps its id, and a copy adds `+1`. Others get their number in the run."""
    given = site.listed.ids
    if given is None:
        return None
    taken, ids = set(given), []
    sources = zip(rows["listed"].tolist(), rows["copy"].tolist(), strict=True)
    for number, (row, copy) in enumerate(sources, start=1):
        if row >= 0 and not copy:
            ids.append(given[row])
            continue
        name = f"{given[row]}+{copy}" if copy else str(number)
        while name in taken:
            name += "+"
        ids.append(name)
    return ids
