"""Settings that are valid, but are probably not what was meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from scenarios.errors import Key, dotted, listing
from scenarios.schema import Scenario
from scenarios.site import OrderType, Site
from scenarios.source import value_at
from scenarios.units import DAY, time_text

Slips = Iterator[tuple[Key, str]]

# A bare time up to a week's hours, where hours are usual, was likely meant in hours.
_MOST_HOURS = 168
_FASTEST_VEHICLE = 6.0


def likely_slips(site: Site) -> Iterator[str]:
    scenario = site.scenario
    for slips in (
        _missing_units(scenario, site.source.keys),
        _unrepeated(scenario),
        _without_effect(site),
        _odd_fleet(scenario),
        _odd_orders(site),
    ):
        for key, message in slips:
            yield f"{dotted(key)}: {message}."


def _bare(value: object) -> float:
    """A number that was typed without a unit, or else 0."""
    return float(str(value)) if re.fullmatch(r"\d+(\.\d*)?", str(value)) else 0.0


def _missing_units(scenario: Scenario, keys: object) -> Slips:
    long_times: list[Key] = [("duration",), ("warmup",), ("demand", "repeat")]
    long_times.append(("fleet", "breakdowns", "every"))
    long_times += [("demand", *key) for key, _ in scenario.demand.schedules() if "dwell" in key]
    for key in long_times:
        if 0 < (number := _bare(value_at(keys, key))) <= _MOST_HOURS:
            yield key, f"{number:g} means {number:g} seconds; for hours write {number:g}h"
    for key, schedule in scenario.demand.schedules():
        steps = value_at(keys, ("demand", *key))
        last = schedule.times[-1]
        if 0 < last <= 24 and isinstance(steps, dict) and any(map(_bare, steps)):
            yield ("demand", *key), f"the steps' times are seconds; for hours write {last:g}h"
    if (scale := _bare(value_at(keys, ("demand", "scale")))) >= 20:
        yield ("demand", "scale"), f"{scale:g} means {scale:g} times; did you mean {scale:g}%?"


def _unrepeated(scenario: Scenario) -> Slips:
    if scenario.demand.repeat or (scenario.duration or 0) <= DAY:
        return
    for key, schedule in scenario.demand.schedules():
        if 0 < schedule.times[-1] < DAY:
            yield (
                ("demand", *key),
                f"the step at {time_text(schedule.times[-1])} holds for the rest of the run; "
                "for a daily schedule set `demand.repeat: 24h`",
            )
            return


def _without_effect(site: Site) -> Slips:
    scenario, layout = site.scenario, site.layout
    if layout.cell_size is None and scenario.layout.cell_size != 1:
        yield ("layout", "cell_size"), "this has no effect, for the floor is no grid"
    if scenario.storage.shift_time and not any(place.depths for place in layout.locations):
        yield ("storage", "shift_time"), "this has no effect without `storage.lanes`"
    for index, closure in enumerate(scenario.closures):
        if scenario.duration and closure.start >= scenario.duration:
            yield ("closures", index), "it begins after the end of the run"


def _odd_fleet(scenario: Scenario) -> Slips:
    fleet = scenario.fleet
    if fleet.speed > _FASTEST_VEHICLE:
        yield ("fleet", "speed"), f"{fleet.speed:g} m/s is {fleet.speed * 3.6:.0f} km/h"
    for key in ("load_time", "unload_time"):
        if key not in fleet.model_fields_set:
            yield ("fleet", key), "it is left out, so this handling takes no time"


def _odd_orders(site: Site) -> Slips:
    scenario, listed = site.scenario, site.listed
    demand = scenario.demand
    key = ("demand", "log" if demand.log else "orders")
    if not len(listed.time):
        if not demand.products and not demand.flows:
            yield ("demand",), "there are no orders, products or flows, so nothing will happen"
        return
    if scenario.duration and not demand.window:
        late = len(listed.time) - int(np.searchsorted(listed.time, scenario.duration))
        if late:
            yield key, f"{late:,} of its {len(listed.time):,} orders come after the run has ended"
    if not scenario.duration and scenario.warmup != "auto" and scenario.warmup > listed.time[-1]:
        yield ("warmup",), f"the last order comes before that, at {time_text(listed.time[-1])}"
    if not isinstance(scenario.storage.initial, float):
        supplied = stored_skus(site)
        wanted = listed_skus(site, OrderType.RETRIEVE)
        if never := [sku for sku in wanted if sku not in supplied]:
            yield key, f"SKU {listing(never, 5)} is retrieved, but never stored or in first stock"


def listed_skus(site: Site, kind: OrderType) -> list[str]:
    listed = site.listed

    def find() -> list[str]:
        counts = np.bincount(listed.sku[(listed.type == kind) & (listed.sku >= 0)])
        return [listed.skus[index] for index in np.flatnonzero(counts)]

    return site.source.stage(f"SKUs to {kind.name}", listed, find)


def stored_skus(site: Site) -> dict[str, None]:
    """Every SKU that ever comes into storage."""
    demand = site.scenario.demand
    return dict.fromkeys(
        [
            *(sku for product in demand.products for sku in product.sku_names),
            *(sku for flow in demand.flows if flow.type == OrderType.STORE for sku in flow.sku),
            *listed_skus(site, OrderType.STORE),
            *(line.sku for line in site.stock or ()),
        ]
    )
