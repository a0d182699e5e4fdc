"""More or less of a log, with the same share of its orders in every hour.

Scaled down, each SKU's stores and retrievals are thinned in step, so that its stock lies between
the first stock and the log's own. Scaled up, copies are added in pairs: a copied retrieval takes
a load that a copied store brought. The log's own orders then find the stock that they found before.
"""

from __future__ import annotations

import numpy as np

from scenarios.site import OrderType
from sim.demand.rows import Floats, Ints, Rows, rank_within

DAY = 86_400.0
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0..1
LONGEST_LAG = 60.0  # seconds from an order to its copies


def scaled(rows: Rows, scale: float, free_slots: int) -> Rows:
    if scale == 1 or not len(rows):
        return rows
    if scale < 1:
        sku = rows["sku"].astype(np.int64) + 1
        rank = rank_within(sku * len(OrderType) + rows["type"])
        return rows[_even_counts(rank, scale, (0.5 + sku * GOLDEN) % 1) > 0]
    counts = _even_counts(rank_within(rows["type"]), scale - 1, 0.5)
    source = np.repeat(np.arange(len(rows)), counts)
    copies = rows[source]
    copies["copy"] = rank_within(source) + 1
    gap = np.minimum(np.diff(rows["time"], append=rows["time"][-1]), LONGEST_LAG)
    lag = np.round(gap[source] * copies["copy"] / (counts[source] + 1), 6) * (copies["group"] < 0)
    copies["time"] += lag
    copies["due"] += lag
    _pair_up(copies, _room_for_copies(rows, scale, free_slots)[source])
    both = np.concatenate([rows, copies])
    return both[np.argsort(both["time"], kind="stable")]


def _even_counts(rank: Ints, share: float, phase: Floats | float) -> Ints:
    return (np.floor((rank + 1) * share + phase) - np.floor(rank * share + phase)).astype(np.int64)


def _room_for_copies(rows: Rows, scale: float, free_slots: int) -> Floats:
    """For each order, the most copied loads to have in stock: a day's swing, if there is room."""
    level = np.cumsum((rows["type"] == OrderType.STORE) * 1 - (rows["type"] == OrderType.RETRIEVE))
    _, starts, day = np.unique(rows["time"] // DAY, return_index=True, return_inverse=True)
    at_dawn = np.append(0, level)[starts]
    highest = np.maximum(np.maximum.reduceat(level, starts), at_dawn)
    lowest = np.minimum(np.minimum.reduceat(level, starts), at_dawn)
    soon = np.maximum(highest, np.append(highest[1:], highest[-1]))
    swing = np.ceil((highest - lowest).max() * (scale - 1))
    return np.asarray(np.minimum(free_slots - soon, swing)[day])


def _pair_up(copies: Rows, room: Floats) -> None:
    """A copy with no load to take, or no room for its own, becomes the other type of order."""
    rows = np.flatnonzero(copies["type"] != OrderType.MOVE)
    was_store = copies["type"][rows] == OrderType.STORE
    is_store, skus = was_store.tolist(), copies["sku"][rows].tolist()
    extra: dict[int, int] = {}
    total = 0
    for index, most in enumerate(room[rows].tolist()):
        is_store[index] = total == 0 or (is_store[index] and total < most)
        if not is_store[index] and skus[index] not in extra:
            skus[index] = next(iter(extra))
        sku, change = skus[index], 1 if is_store[index] else -1
        total += change
        extra[sku] = extra.get(sku, 0) + change
        if not extra[sku]:
            del extra[sku]
    copies["sku"][rows] = skus
    copies["type"][rows] = np.where(is_store, OrderType.STORE, OrderType.RETRIEVE)
    turned = rows[was_store != is_store]
    copies["due"][turned] = np.nan
    for column in ("origin", "destination", "group"):
        copies[column][turned] = -1
    _borrow_docks(copies, turned)


def _borrow_docks(copies: Rows, turned: Ints) -> None:
    """A turned copy takes the dock of the latest copy of its new type."""
    for kind, end in ((OrderType.STORE, "origin"), (OrderType.RETRIEVE, "destination")):
        models = np.flatnonzero((copies["type"] == kind) & (copies[end] >= 0))
        wanting = turned[copies["type"][turned] == kind]
        if len(models):
            copies[end][wanting] = copies[end][
                models[np.maximum(np.searchsorted(models, wanting) - 1, 0)]
            ]
