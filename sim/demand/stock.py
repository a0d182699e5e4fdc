"""The loads that stand in storage at time 0."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from scenarios import limits
from scenarios.errors import ScenarioError, listing
from scenarios.site import OrderType, Site
from sim.demand import products
from sim.demand.arrivals import Arrivals, rate_of
from sim.demand.rows import Catalogue, Floats, Ints, Rows, numbered, rank_within

Load = tuple[int, str | None]
KEY = ("storage", "initial")


def given_stock(site: Site, names: Catalogue) -> list[Load] | None:
    """The stock that `storage.initial` lists or sets as a share, if it does either."""
    initial = site.scenario.storage.initial
    if isinstance(initial, float):
        return _loads(_share_of_slots(site, names, initial))
    if site.stock is None:
        return None
    skus = numbered(names.skus, (line.sku for line in site.stock))
    quantities = [line.quantity for line in site.stock]
    _refuse_excess(site, names, np.bincount(skus, quantities, len(names.skus)), "the first stock")
    loads: list[Load] = []
    for sku, line in zip(skus.tolist(), site.stock, strict=True):
        loads += [(sku, line.location)] * line.quantity
    return loads


def drawn_stock(site: Site, names: Catalogue, rng: np.random.Generator) -> list[Rows]:
    """The products' steady stock, as its pending retrievals. Too large a draw is trimmed."""
    listed = site.scenario.demand.products
    if not listed:
        return []
    mean = np.zeros(len(names.skus))
    for product in listed:
        skus = numbered(names.skus, product.sku_names)
        mean[skus] += products.mean_steady_stock(site, product) / len(skus)
    _refuse_excess(site, names, mean, "the products' steady stock (rate x dwell)")
    for product in listed:
        longest = max(dwell.mean for dwell in products.past_dwells(site, product))
        limits.SLOTS.check(products.top_rate(site, product) * longest)
    pending = np.concatenate([products.steady_stock(site, product, names) for product in listed])
    pending = pending[rng.permutation(len(pending))]
    for members, slots in _pools(site, names):
        pending = np.delete(pending, np.flatnonzero(members[pending["sku"]])[slots:])
    return [pending]


def after(site: Site, names: Catalogue, loads: list[Load], earlier: Rows) -> list[Load]:
    """The stock once the log's earlier orders are done. Loads without a location leave first."""
    if not len(earlier):
        return loads
    loads = sorted(loads, key=lambda load: load[1] is None)
    sku = np.array([sku for sku, _ in loads], dtype=np.int64)
    held = np.bincount(sku, minlength=len(names.skus))
    level = np.maximum(
        held + _count(earlier, OrderType.STORE, names) - _count(earlier, OrderType.RETRIEVE, names),
        0,
    )
    _refuse_excess(site, names, level, "the stock at the start of the window", ("demand", "window"))
    stays = rank_within(sku) < level[sku]
    return [loads[row] for row in np.flatnonzero(stays)] + _loads(np.maximum(level - held, 0))


def in_placing_order(loads: list[Load], rng: np.random.Generator) -> list[Load]:
    """Loads with a location come first, as listed, so that no other takes their slots."""
    free = [load for load in loads if load[1] is None]
    placed = [load for load in loads if load[1] is not None]
    return placed + [free[row] for row in rng.permutation(len(free)).tolist()]


def _loads(counts: Ints) -> list[Load]:
    return [(sku, None) for sku in np.repeat(np.arange(len(counts)), counts).tolist()]


def _count(rows: Rows, kind: OrderType, names: Catalogue) -> Ints:
    return np.bincount(rows["sku"][rows["type"] == kind], minlength=len(names.skus))


def _slots_by_zone(site: Site) -> Counter[str | None]:
    """None stands for all the storage that is not kept for certain SKUs."""
    kept = {name for name, zone in site.scenario.storage.zones.items() if zone.only}
    slots = Counter[str | None]()
    for location in site.layout.locations:
        slots[location.zone if location.zone in kept else None] += location.capacity
    return slots


def _zones_by_sku(site: Site, names: Catalogue) -> list[frozenset[str | None]]:
    return [frozenset(site.zone_of_sku.get(sku, (None,))) for sku in names.skus]


def _pools(site: Site, names: Catalogue) -> Iterator[tuple[np.ndarray, int]]:
    """Sets of SKUs that are confined to the same zones, each with the slots there."""
    slots, zones = _slots_by_zone(site), _zones_by_sku(site, names)
    for pool in [*dict.fromkeys(zones), frozenset().union(*zones)]:
        members = np.array([own <= pool for own in zones], dtype=bool)
        yield members, sum(slots[zone] for zone in pool)


def _refuse_excess(
    site: Site, names: Catalogue, counts: Floats | Ints, what: str, key: tuple[str, ...] = KEY
) -> None:
    for members, slots in _pools(site, names):
        if (loads := round(counts[members].sum())) > slots:
            skus = listing(sku for sku, member in zip(names.skus, members, strict=True) if member)
            which = f" for {skus}" if site.zone_of_sku else ""
            raise ScenarioError(
                f"{what} does not fit: {loads:,} loads, and {slots:,} slots{which}", key
            )


def _share_of_slots(site: Site, names: Catalogue, share: float) -> Ints:
    """Each zone is filled with the SKUs that it takes, in proportion to their demand."""
    if not names.skus:
        numbered(names.skus, ["load"])
    zones, (weight, needed) = _zones_by_sku(site, names), _claims(site, names)
    counts = np.zeros(len(zones), dtype=np.int64)
    for zone, slots in _slots_by_zone(site).items():
        takes = np.array([zone in own for own in zones])
        if not takes.any():
            continue
        loads, lacking = round(share * slots), np.maximum(needed - counts, 0) * takes
        first = _apportion(min(loads, int(lacking.sum())), lacking * 1.0)
        rest = weight * takes if weight[takes].any() else takes * 1.0
        counts += first + _apportion(loads - int(first.sum()), rest)
    return counts


def _apportion(total: int, weights: Floats) -> Ints:
    running = np.round(np.cumsum(weights) * total / max(weights.sum(), 1e-300))
    return np.diff(running, prepend=0).astype(np.int64)


def _claims(site: Site, names: Catalogue) -> tuple[Floats, Ints]:
    """Each SKU's weight in a mix of stock, and the loads without which the log runs out of it."""
    demand, listed = site.scenario.demand, site.listed
    weight, needed = np.zeros(len(names.skus)), np.zeros(len(names.skus), dtype=np.int64)
    rows = np.flatnonzero(listed.type != OrderType.MOVE)
    sku = numbered(names.skus, listed.skus)[listed.sku[rows]]
    leaving = listed.type[rows] == OrderType.RETRIEVE
    np.add.at(weight, sku, 0.5)
    left = rank_within(sku * 2 + leaving) + 1
    np.maximum.at(needed, sku[leaving], (2 * left - rank_within(sku) - 1)[leaving])
    for flow in demand.flows:
        if flow.type != OrderType.MOVE:
            loads = Arrivals(site, rate_of(site, flow)).expected * flow.batch
            weight[numbered(names.skus, flow.sku)] += 0.5 * loads / len(flow.sku)
    dwells = [product.dwell.values[0].mean for product in demand.products]
    for product, dwell in zip(demand.products, dwells, strict=True):
        loads = Arrivals(site, rate_of(site, product)).expected * dwell / (np.mean(dwells) or 1)
        weight[numbered(names.skus, product.sku_names)] += loads / product.skus
    return weight, needed
