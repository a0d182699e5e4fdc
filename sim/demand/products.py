"""Products: each load arrives at random, and calls for a retrieval one dwell later."""

from __future__ import annotations

import numpy as np

from scenarios.distributions import Distribution
from scenarios.schema.demand import Product
from scenarios.site import OrderType, Site
from sim.demand.arrivals import Arrivals, Draw, any_of, chance, rate_of, step_at
from sim.demand.listed import docks_for
from sim.demand.rows import Catalogue, Floats, Ints, Rows, new_rows, numbered

DWELL_POOL = 20_000  # the fewest draws that stand for a distribution of dwells


def product_orders(site: Site, product: Product, names: Catalogue) -> Rows:
    time = Arrivals(site, rate_of(site, product)).at_random(chance(site, product, Draw.TIMES))
    skus = numbered(names.skus, product.sku_names)
    inbound = docks_for(site, OrderType.STORE, names)
    stores = new_rows(
        time,
        type=OrderType.STORE,
        sku=any_of(skus, chance(site, product, Draw.SKUS), len(time)),
        origin=any_of(inbound, chance(site, product, Draw.ORIGINS), len(time)),
        flow=numbered(names.flows, [product.name]),
    )
    step, leaves = step_at(site, product.dwell, time), time.copy()
    for index, dwell in enumerate(product.dwell.values):
        rows = np.flatnonzero(step == index)
        leaves[rows] += dwell.sample(chance(site, product, Draw.DWELLS, index), len(rows))
    rng = chance(site, product, Draw.DESTINATIONS)
    return np.concatenate([stores, _retrievals(site, product, names, leaves, stores["sku"], rng)])


def _retrievals(
    site: Site,
    product: Product,
    names: Catalogue,
    time: Floats,
    sku: Ints,
    rng: np.random.Generator,
) -> Rows:
    return new_rows(
        np.round(time, 6),
        type=OrderType.RETRIEVE,
        sku=sku,
        destination=any_of(docks_for(site, OrderType.RETRIEVE, names), rng, len(time)),
        flow=numbered(names.flows, [product.name]),
    )


def steady_stock(site: Site, product: Product, names: Catalogue) -> Rows:
    """The retrievals still to come for loads that arrived before time 0.

    At a constant rate the stock is Poisson about rate x dwell, and a load in it is part of the way
    through a length-biased dwell. Thinning by the rate at each load's arrival makes that hold for
    a repeating schedule too.
    """
    rng, rate = chance(site, product, Draw.FIRST_STOCK), rate_of(site, product)
    top, remaining = top_rate(site, product), []
    for index, dwell in enumerate(past_dwells(site, product)):
        count = rng.poisson(top * dwell.mean)
        stay = _length_biased(dwell, rng, count)
        arrived = -rng.random(count) * stay
        happened = rng.random(count) * top < np.array(rate.values)[step_at(site, rate, arrived)]
        remaining.append(
            (arrived + stay)[happened & (step_at(site, product.dwell, arrived) == index)]
        )
    time = np.concatenate(remaining)
    sku = any_of(numbered(names.skus, product.sku_names), rng, len(time))
    return _retrievals(site, product, names, time, sku, rng)


def retrievals_of_stock(site: Site, product: Product, names: Catalogue, stock: Ints) -> Rows:
    """A retrieval for each of the product's loads in a given first stock, as if it were steady."""
    rng = chance(site, product, Draw.FIRST_STOCK)
    sku = stock[np.isin(stock, numbered(names.skus, product.sku_names))]
    time = rng.random(len(sku)) * _length_biased(product.dwell.values[0], rng, len(sku))
    return _retrievals(site, product, names, time, sku, rng)


def top_rate(site: Site, product: Product) -> float:
    """The highest rate before time 0."""
    rates = rate_of(site, product).values
    return max(rates) if site.scenario.demand.repeat else rates[0]


def past_dwells(site: Site, product: Product) -> tuple[Distribution, ...]:
    return product.dwell.values if site.scenario.demand.repeat else product.dwell.values[:1]


def mean_steady_stock(site: Site, product: Product) -> float:
    """The expected stock at time 0, whatever the seed."""
    rate, rng, total = rate_of(site, product), np.random.default_rng(0), 0.0
    if not site.scenario.demand.repeat or len(rate.times) == len(product.dwell.times) == 1:
        return rate.values[0] * product.dwell.values[0].mean
    for index, dwell in enumerate(product.dwell.values):
        arrived = -rng.random(DWELL_POOL) * _length_biased(dwell, rng, DWELL_POOL)
        rates = np.array(rate.values)[step_at(site, rate, arrived)]
        total += dwell.mean * float(
            np.mean(rates * (step_at(site, product.dwell, arrived) == index))
        )
    return total


def _length_biased(dwell: Distribution, rng: np.random.Generator, count: int) -> Floats:
    """The whole dwells of loads that are found in stock: long ones are found more often."""
    if dwell.kind == "exponential":
        return rng.gamma(2, dwell.mean, count)
    pool = dwell.sample(rng, max(4 * count, DWELL_POOL))
    return rng.choice(pool, count, p=pool / pool.sum()) if pool.any() else np.zeros(count)
