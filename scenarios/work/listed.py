"""The log and `demand.orders` as one table, with their places resolved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scenarios import limits
from scenarios.errors import ScenarioError, shown
from scenarios.floor.names import Stops
from scenarios.includes import existing, table_options
from scenarios.schema import DemandSettings, Log, Order
from scenarios.site import Layout, ListedOrders, OrderType
from scenarios.source import Source, under

_LOG = ("demand", "log")
_ORDERS = ("demand", "orders")
_COLUMNS = ("time", "type", "sku", "origin", "destination", "group", "due", "priority")


def read_listed(
    source: Source, demand: DemandSettings, layout: Layout
) -> tuple[ListedOrders, tuple[str, ...]]:
    """The orders, and what the log's reader had to say."""

    def read() -> tuple[ListedOrders, tuple[str, ...]]:
        stops = Stops(layout)
        inline = _inline(demand.orders, stops)
        if demand.log is None:
            return _in_order([inline]), ()
        logged, notes = _logged(source, demand.log, stops)
        return _in_order([logged, inline]) if demand.orders else logged, notes

    return source.stage("listed", (demand.log, demand.orders, layout), read)


def _logged(source: Source, table: Log, stops: Stops) -> tuple[ListedOrders, tuple[str, ...]]:
    from scenarios.tables import read_log

    with under(*_LOG):
        log = source.stage(
            "log", table, lambda: read_log(existing(table.file, _LOG), table_options(table))
        )
    resolved = []
    for index, place in enumerate(log.places):
        try:
            resolved.append(stops.node(place, _LOG))
        except ScenarioError as error:
            lines = log.line[(log.origin == index) | (log.destination == index)]
            error.file, error.line = table.file, int(lines.min()) if len(lines) else None
            raise
    nodes, renumber = _numbered(resolved)
    columns = {name: getattr(log, name) for name in _COLUMNS}
    columns.update(origin=renumber[log.origin], destination=renumber[log.destination])
    listed = ListedOrders(**columns, skus=log.skus, nodes=nodes, groups=log.groups, ids=log.ids)
    return listed, log.notes


def _numbered(names: Iterable[str | None]) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The distinct names, and the number of each name given. An extra -1 maps -1 to itself."""
    numbers: dict[str, int] = {}
    given = [-1 if name is None else numbers.setdefault(name, len(numbers)) for name in names]
    return tuple(numbers), np.array([*given, -1], np.int32)


def _ends(order: Order, index: int, stops: Stops) -> list[str | None]:
    ends: list[str | None] = []
    for key, name, is_storage in (
        ("from", order.origin, order.type == "retrieve"),
        ("to", order.destination, order.type == "store"),
    ):
        if order.dock:
            key, name = "dock", order.dock
        ends.append(None if is_storage or not name else stops.node(name, (*_ORDERS, index, key)))
    return ends


def _inline(orders: tuple[Order, ...], stops: Stops) -> ListedOrders:
    quantities = np.array([order.quantity for order in orders], np.int64)
    with under(*_ORDERS):
        limits.ORDERS.check(int(quantities.sum()))
    skus, sku = _numbered(order.sku for order in orders)
    groups, group = _numbered(order.group for order in orders)
    nodes, ends = _numbered(end for i, order in enumerate(orders) for end in _ends(order, i, stops))
    ids = tuple(
        f"{order.id}#{load + 1}" if order.id and order.quantity > 1 else order.id or ""
        for order in (orders if any(order.id for order in orders) else ())
        for load in range(order.quantity)
    )
    types = [OrderType[order.type.upper()] for order in orders]
    return ListedOrders(
        time=np.array([order.time for order in orders], np.float64).repeat(quantities),
        type=np.array(types, np.int8).repeat(quantities),
        sku=sku[:-1].repeat(quantities),
        origin=ends[:-1:2].repeat(quantities),
        destination=ends[1::2].repeat(quantities),
        group=group[:-1].repeat(quantities),
        due=np.array([order.due for order in orders], np.float64).repeat(quantities),
        priority=np.array([order.priority for order in orders], np.int32).repeat(quantities),
        skus=skus,
        nodes=nodes,
        groups=groups,
        ids=ids or None,
    )


def _in_order(parts: list[ListedOrders]) -> ListedOrders:
    """All parts as one, by time. An order without an id, among some with one, gets its rank."""
    columns = {name: [getattr(part, name) for part in parts] for name in _COLUMNS}
    names: dict[str, Any] = {}
    for kind, using in (
        ("skus", ["sku"]),
        ("groups", ["group"]),
        ("nodes", ["origin", "destination"]),
    ):
        names[kind] = ()
        for index, part in enumerate(parts):
            known = len(names[kind])
            names[kind], renumber = _numbered((*names[kind], *getattr(part, kind)))
            for column in using:
                columns[column][index] = renumber[known:][columns[column][index]]
    order = np.argsort(np.concatenate(columns["time"]), kind="stable")
    joined: dict[str, Any] = {
        name: np.concatenate(pieces)[order] for name, pieces in columns.items()
    }
    listed = ListedOrders(**joined, **names, ids=None)
    if all(part.ids is None for part in parts):
        return listed
    given = [name for part in parts for name in part.ids or [""] * len(part.time)]
    ids = tuple(given[row] or str(rank) for rank, row in enumerate(order.tolist(), 1))
    [(commonest, count)] = Counter(ids).most_common(1)
    if count > 1:
        raise ScenarioError(f"{count} orders have the id {shown(commonest)}", _ORDERS)
    return replace(listed, ids=ids)
