"""What the stated rates add up to: too many orders, or storage that must fill up or run dry."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from scenarios import limits
from scenarios.errors import listing
from scenarios.schedules import Schedule
from scenarios.schema import Flow, Scenario
from scenarios.site import OrderType, Site
from scenarios.source import under
from scenarios.units import DAY, HOUR
from scenarios.work.stock import Room

# Rates are typed in round figures, so flows that are meant to match differ by a little.
TOLERANCE = 0.02


def _mean_rate(rates: Schedule[float], scenario: Scenario) -> float:
    """Over one round of the schedules, or else over the run."""
    period = scenario.demand.repeat or scenario.duration or DAY
    total = sum((stop - start) * rate for start, stop, rate in rates.pieces(period))
    return scenario.demand.scale * total / period


def loads_a_second(flow: Flow, scenario: Scenario) -> float:
    takts = flow.every or Schedule((), ())
    rates = flow.rate or Schedule(takts.times, tuple(1 / takt for takt in takts.values))
    return flow.batch * _mean_rate(rates, scenario)


def expected_orders(scenario: Scenario) -> float:
    """Of the products and flows, over the whole run."""
    demand = scenario.demand
    rate = sum(2 * _mean_rate(product.rate, scenario) for product in demand.products)
    rate += sum(loads_a_second(flow, scenario) for flow in demand.flows)
    return rate * (scenario.duration or 0)


def require_bounded(scenario: Scenario) -> None:
    with under("demand"):
        limits.ORDERS.check(expected_orders(scenario))
    with under("fleet", "count"):
        limits.VEHICLES.check(scenario.fleet.count)


def balance_notes(site: Site, room: Room) -> Iterator[str]:
    yield from _crowding(site.scenario, room)
    scenario = site.scenario
    into: defaultdict[str, float] = defaultdict(float)
    out_of: defaultdict[str, float] = defaultdict(float)
    for flow in scenario.demand.flows:
        if flow.type != OrderType.MOVE:
            side = into if flow.type == OrderType.STORE else out_of
            rate = loads_a_second(flow, scenario) / len(flow.sku)
            for sku in flow.sku:
                side[sku] += rate
    logged = set(site.listed.skus)
    skus = [sku for sku in {**into, **out_of} if sku not in logged]
    growing = [sku for sku in skus if into[sku] > out_of[sku] * (1 + TOLERANCE)]
    shrinking = [sku for sku in skus if out_of[sku] > into[sku] * (1 + TOLERANCE)]
    for group, fate in ((growing, "fill up"), (shrinking, "run dry")):
        if group:
            rate_in, rate_out = (sum(side[sku] for sku in group) for side in (into, out_of))
            loads = _loads_to_go(site, room, group, rate_in > rate_out)
            when = (
                "" if loads is None else f" after about {_rough(loads / abs(rate_in - rate_out))}"
            )
            yield (
                f"demand.flows: the flows of {listing(group, 5)} do not balance: "
                f"{rate_in * HOUR:.4g} loads an hour go into storage and {rate_out * HOUR:.4g} "
                f"come out, so it must {fate}{when}."
            )


def _loads_to_go(site: Site, room: Room, skus: list[str], is_filling: bool) -> float | None:
    """Free slots or loads in stock at the start, where the scenario settles them."""
    initial = site.scenario.storage.initial
    zones = {zone for sku in skus for zone in room.zones(sku)}
    if isinstance(initial, float) and initial:
        return (1 - initial) * room.slots_in(zones) if is_filling else None
    stock = site.stock or ()
    if is_filling:
        taken = sum(line.quantity for line in stock if zones.issuperset(room.zones(line.sku)))
        return room.slots_in(zones) - taken
    wanted = set(skus)
    return sum(line.quantity for line in stock if line.sku in wanted) or None


def _rough(time: float) -> str:
    return f"{time / DAY:,.0f} days" if time >= 3 * DAY else f"{time / HOUR:.2g} h"


def _crowding(scenario: Scenario, room: Room) -> Iterator[str]:
    """By Little's law, a product keeps rate x dwell loads in stock."""
    steady: Counter[tuple[str | None, ...]] = Counter()
    for product in scenario.demand.products:
        times = tuple(sorted({*product.rate.times, *product.dwell.times}))
        loads = tuple(product.rate.at(time) * product.dwell.at(time).mean for time in times)
        mean = _mean_rate(Schedule(times, loads), scenario)
        for zones, skus in Counter(map(room.zones, product.sku_names)).items():
            steady[zones] += round(mean * skus / product.skus)
    for zones, stock in steady.items():
        if stock > room.slots_in(zones):
            yield (
                f"demand.products: rate x dwell gives a steady stock of {stock:,} loads for "
                f"{room.described(zones)}, so storage must fill up."
            )
