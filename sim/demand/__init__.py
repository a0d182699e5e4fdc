"""Turns a scenario's demand into the orders and the first stock of one run."""

from __future__ import annotations

import re

import numpy as np

from scenarios import limits
from scenarios.errors import ScenarioError
from scenarios.schema.demand import Flow, Product
from scenarios.site import OrderType, Site
from sim.demand import listed, products, stock
from sim.demand.arrivals import Arrivals, changes, rate_of, step_at
from sim.demand.flows import flow_is_random, flow_orders
from sim.demand.rows import COLUMNS, Catalogue, Floats, Rows, numbered
from sim.demand.scaling import scaled
from sim.demand.table import Demand
from sim.streams import Stream, generator

__all__ = ["Demand", "draw_demand", "is_random"]


def draw_demand(site: Site) -> Demand:
    """At one instant, listed orders come first, then products, then flows, each as written."""
    demand, end, names = site.scenario.demand, site.scenario.duration, Catalogue()
    earlier, rows = listed.split_at_window(site, listed.listed_orders(site, names))
    rows = rows[: np.searchsorted(rows["time"], end or np.inf)]
    _refuse_too_many(site, len(rows))
    for source in _sources(site):
        numbered(names.skus, _skus_of(source))
    first_stock, pending = _first_stock(site, names, earlier)
    slots = sum(location.capacity for location in site.layout.locations)
    rows = scaled(rows, demand.scale, slots - len(first_stock))
    listed.give_docks(site, rows, names)
    drawn = [products.product_orders(site, product, names) for product in demand.products]
    drawn += [flow_orders(site, flow, names) for flow in demand.flows]
    if drawn:
        rows = np.concatenate([rows, *pending, *drawn])
        rows = rows[np.argsort(rows["time"], kind="stable")]
    rows = rows[: np.searchsorted(rows["time"], end or np.inf)]
    mean_times, mean_rate, mean_dwell = _stated_means(site, names)
    return Demand(
        **{name: rows[name].copy() for name in COLUMNS if name in Demand.__annotations__},
        ids=listed.order_ids(site, rows),
        skus=list(names.skus),
        nodes=list(names.nodes),
        flows=list(names.flows),
        doors=names.doors,
        first_stock=first_stock,
        mean_times=mean_times,
        mean_rate=mean_rate,
        mean_dwell=mean_dwell,
        end=end,
    )


def is_random(site: Site) -> bool:
    """Whether the seed matters, beyond the order in which the first stock is placed."""
    scenario = site.scenario
    handlers = [scenario.fleet, *site.stations.values()]
    times = [
        getattr(handler, step) for handler in handlers for step in ("load_time", "unload_time")
    ]
    return (
        bool(scenario.demand.products)
        or any(flow_is_random(site, flow) for flow in scenario.demand.flows)
        or any(time is not None and time.is_random for time in times)
        or scenario.fleet.breakdowns is not None
        or scenario.policy.storage.name == "random"
        or any(re.search(r"\b(rng|random)\b", text) for text in site.policy_sources.values())
    )


def _sources(site: Site) -> list[Product | Flow]:
    return [*site.scenario.demand.products, *site.scenario.demand.flows]


def _skus_of(source: Product | Flow) -> tuple[str, ...]:
    return source.sku if isinstance(source, Flow) else source.sku_names


def _refuse_too_many(site: Site, listed_count: int) -> None:
    orders = listed_count * site.scenario.demand.scale
    for source in _sources(site):
        each = source.batch if isinstance(source, Flow) else 2
        orders += each * Arrivals(site, rate_of(site, source)).expected
    if not orders <= limits.ORDERS.most:
        raise ScenarioError(f"about {orders:,.0f} orders: {limits.ORDERS.refusal}", ("demand",))


def _first_stock(
    site: Site, names: Catalogue, earlier: Rows
) -> tuple[list[stock.Load], list[Rows]]:
    """The loads, and the retrievals that the products' loads among them are waiting for."""
    rng = generator(site.scenario.seed, Stream.FIRST_STOCK)
    loads = stock.given_stock(site, names)
    if loads is None:
        pending = stock.drawn_stock(site, names, rng)
        loads = [(sku, None) for rows in pending for sku in rows["sku"].tolist()]
    else:
        skus = np.array([sku for sku, _ in loads], dtype=np.int32)
        pending = [
            products.retrievals_of_stock(site, product, names, skus)
            for product in site.scenario.demand.products
        ]
    return stock.in_placing_order(stock.after(site, names, loads, earlier), rng), pending


def _stated_means(site: Site, names: Catalogue) -> tuple[Floats, Floats, Floats]:
    steps = [changes(site, schedule) for _, schedule in site.scenario.demand.schedules()]
    times = np.unique(np.concatenate([[0.0], *steps]))
    rate, dwell = np.full((2, len(times), len(names.skus)), np.nan)
    for source in _sources(site):
        if isinstance(source, Flow) and source.type != OrderType.STORE:
            continue
        skus, schedule = numbered(names.skus, _skus_of(source)), rate_of(site, source)
        each = (source.batch if isinstance(source, Flow) else 1) / len(skus)
        own = each * np.array(schedule.values)[step_at(site, schedule, times)]
        rate[:, skus] = np.nan_to_num(rate[:, skus]) + own[:, None]
        if isinstance(source, Product):
            means = np.array([value.mean for value in source.dwell.values])
            dwell[:, skus] = means[step_at(site, source.dwell, times), None]
    return times, rate, dwell
