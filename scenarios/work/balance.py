"""What the stated rates add up to: too many orders, or storage that must fill up or run dry."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from scenarios.errors import listing
from scenarios.schedules import Schedule
from scenarios.schema import Flow, Scenario
from scenarios.site import OrderType, Site
from scenarios.units import DAY, HOUR
from scenarios.work.stock import Room

# Rates are typed in round figures, so flows that are meant to match differ by a little.
TOLERANCE = 0.02


def _mean_rate(rates: Schedule[float], scenario: Scenario, span: float | None = None) -> float:
    """From time 0 to `span`; left out, over one round of the schedules, or else over the run."""
    period = scenario.demand.repeat or scenario.duration or DAY
    rounds, rest = divmod(span or period, period)
    whole, part = (
        sum((stop - start) * rate for start, stop, rate in rates.pieces(end))
        for end in (period, rest)
    )
    return scenario.demand.scale * (rounds * whole + part) / (span or period)


def _load_rates(flow: Flow) -> Schedule[float]:
    steps = flow.rate or flow.every
    assert steps is not None
    per_second = steps.values if flow.rate else [1 / takt for takt in steps.values]
    return Schedule(steps.times, tuple(flow.batch * rate for rate in per_second))


def expected_orders(scenario: Scenario) -> float:
    """Of the products and flows, over the run. A product's load makes two."""
    rates = [product.rate for product in scenario.demand.products] * 2
    rates += map(_load_rates, scenario.demand.flows)
    duration = scenario.duration or 0
    return duration * sum(_mean_rate(rate, scenario, duration) for rate in rates)


def balance_notes(site: Site, room: Room) -> Iterator[str]:
    yield from _crowding(site.scenario, room)
    scenario = site.scenario
    into: defaultdict[str, float] = defaultdict(float)
    out_of: defaultdict[str, float] = defaultdict(float)
    for flow in scenario.demand.flows:
        if flow.type != OrderType.MOVE:
            side = into if flow.type == OrderType.STORE else out_of
            rate = _mean_rate(_load_rates(flow), scenario) / len(flow.sku)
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
