"""Flows: single loads or trucks, at random or on a takt."""

from __future__ import annotations

import numpy as np

from scenarios.schema.demand import Flow
from scenarios.site import OrderType, Site
from sim.demand.arrivals import Arrivals, Draw, any_of, chance, rate_of
from sim.demand.rows import Catalogue, Ints, Rows, new_rows, numbered


def flow_orders(site: Site, flow: Flow, names: Catalogue) -> Rows:
    arrivals = Arrivals(site, rate_of(site, flow))
    time = arrivals.evenly() if flow.every else arrivals.at_random(chance(site, flow, Draw.TIMES))
    rows = new_rows(
        np.repeat(time, flow.batch),
        type=flow.type,
        sku=_skus(site, flow, names, len(time) * flow.batch),
        flow=numbered(names.flows, [flow.name]),
        priority=flow.priority,
        from_line=flow.batch == 1 and flow.type != OrderType.RETRIEVE,
    )
    if flow.due is not None:
        rows["due"] = rows["time"] + flow.due
    for end, draw in _drawn_ends(site, flow):
        options = numbered(names.nodes, getattr(flow, end))
        rows[end] = any_of(options, chance(site, flow, draw), len(rows))
    if door_end := _door_end(site, flow):
        rows["group"] = len(names.doors) + np.arange(len(rows)) // flow.batch
        names.doors += [tuple(numbered(names.nodes, getattr(flow, door_end)).tolist())] * len(time)
    return rows


def flow_is_random(site: Site, flow: Flow) -> bool:
    choices = [len(getattr(flow, end)) for end, _ in _drawn_ends(site, flow)]
    choices.append(1 if flow.run else len(flow.sku))
    return any(rate_of(site, flow).values) and (flow.rate is not None or max(choices) > 1)


def _skus(site: Site, flow: Flow, names: Catalogue, count: int) -> Ints | int:
    skus = numbered(names.skus, flow.sku)
    if not len(skus):
        return -1
    if flow.run:
        return skus[np.arange(count) // flow.run % len(skus)]
    return any_of(skus, chance(site, flow, Draw.SKUS), count)


def _door_end(site: Site, flow: Flow) -> str | None:
    """The end at which a truck stands. Between stations, that is where the load leaves the site."""
    if flow.batch == 1:
        return None
    arriving = set(flow.origin) <= set(site.layout.inbound)
    leaving = set(flow.destination) <= set(site.layout.outbound)
    if flow.type == OrderType.STORE or (flow.type == OrderType.MOVE and arriving and not leaving):
        return "origin"
    return "destination"


def _drawn_ends(site: Site, flow: Flow) -> list[tuple[str, Draw]]:
    ends = [("origin", Draw.ORIGINS)] * (flow.type != OrderType.RETRIEVE)
    ends += [("destination", Draw.DESTINATIONS)] * (flow.type != OrderType.STORE)
    return [(end, draw) for end, draw in ends if end != _door_end(site, flow)]
