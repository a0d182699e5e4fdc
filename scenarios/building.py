"""From a scenario's keys to a Site. Each stage is reused where its inputs have not changed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from scenarios import limits
from scenarios.errors import Key, ScenarioError
from scenarios.floor.names import NameBook, Stops, is_pattern
from scenarios.floor.plan import Plan
from scenarios.floor.reach import Reach, keep_reachable
from scenarios.floor.reading import read_plan
from scenarios.includes import existing, include_matrix, include_policy_file
from scenarios.schema import Closure, Policies, PolicyChoice, Scenario, TableFile
from scenarios.schema.policy import OWN_POLICY
from scenarios.schema.values import Section
from scenarios.site import Layout, ListedOrders, Site, Station
from scenarios.slips import likely_slips, stored_skus
from scenarios.source import Source, under, value_at, with_value
from scenarios.validation import validated
from scenarios.work.balance import balance_notes
from scenarios.work.flows import Skus, resolve_flows
from scenarios.work.listed import read_listed
from scenarios.work.needs import listed_roles, needed_nodes
from scenarios.work.stock import (
    Room,
    locations_by_name,
    place_stock,
    read_stock_list,
    zones_of_skus,
)


def build_site(source: Source) -> Site:
    scenario = _scenario(source)
    with under("fleet", "count"):
        limits.VEHICLES.check(scenario.fleet.count)
    plan = read_plan(source, scenario.layout, scenario.storage)
    if plan.vehicle_type and not scenario.layout.vehicle_type:
        message = "the file's vehicle types drive different paths, so choose one, such as "
        raise ScenarioError(f"{message}{plan.vehicle_type!r}", ("layout", "vehicle_type"))
    stops = source.stage("stops", plan, lambda: Stops(plan.layout))
    listed, log_notes = read_listed(source, scenario.demand, plan.layout)
    _require_window(scenario, listed)

    initial = scenario.storage.initial
    stock_list = read_stock_list(source, initial) if isinstance(initial, TableFile) else None
    in_stock = [row.sku for row in stock_list.rows] if stock_list else []
    skus = Skus(scenario.demand, [*listed.skus, *in_stock])
    flows = resolve_flows(scenario.demand, stops, skus, in_stock)
    demand = scenario.demand.model_copy(update={"flows": flows})
    scenario = scenario.model_copy(update={"demand": demand})

    reach = _reach(source, scenario, plan, listed)
    layout = reach.layout
    zone_of_sku, zone_notes = zones_of_skus(scenario.storage, skus)
    room = Room(layout, zone_of_sku)
    closures = tuple(_closures(scenario, stops, layout))
    site = Site(
        scenario.model_copy(update={"closures": closures, "policy": _policies(scenario, layout)}),
        layout,
        listed,
        stock=None,
        stations=_stations(scenario, stops, layout),
        zone_of_sku=zone_of_sku,
        policy_sources=_policy_sources(source, scenario.policy),
        inputs=tuple(dict.fromkeys(_inputs(source, scenario))),
        notes=(),
        source=source,
    )
    if stock_list and isinstance(initial, TableFile):
        stock = source.stage(
            "stock",
            (stock_list, layout, zone_of_sku),
            lambda: place_stock(stock_list.rows, initial.file, layout, room),
        )
        site = replace(site, stock=stock)
    room.require_for(stored_skus(site))
    notes = [
        *plan.notes,
        *reach.notes,
        *zone_notes,
        *log_notes,
        *(stock_list.notes if stock_list else ()),
    ]
    notes += _lookalike_notes(source, [*listed.skus, *in_stock]) if stock_list else []
    notes += [note for file_notes in source.included.values() for note in file_notes]
    return replace(site, notes=(*notes, *likely_slips(site), *balance_notes(site, room)))


def _scenario(source: Source) -> Scenario:
    include_policy_file(source)
    include_matrix(source)
    keys = source.keys
    if value_at(keys, ("name",)) is None:
        keys = with_value(keys, ("name",), source.file.stem if source.file else "scenario")
    if "scenario" in source.stages:
        earlier_keys, earlier = source.stages["scenario"]
        for name, section in earlier:
            is_same = value_at(keys, (name,)) is value_at(earlier_keys, (name,))
            if is_same and isinstance(section, Section):
                keys = with_value(keys, (name,), section)
    source.stages["scenario"] = source.keys, validated(Scenario, keys)
    return source.scenario


def _lookalike_notes(source: Source, skus: list[str]) -> list[str]:
    from scenarios.tables.lookalikes import lookalike_notes

    return source.stage("lookalikes", skus, lambda: list(lookalike_notes(skus)))


def _require_window(scenario: Scenario, listed: ListedOrders) -> None:
    if scenario.demand.window:
        first, after = listed.time.searchsorted(scenario.demand.window)
        if first == after:
            message = "a window picks a stretch of the log, and no listed order lies in this one"
            raise ScenarioError(message, ("demand", "window"))


def _reach(source: Source, scenario: Scenario, plan: Plan, listed: ListedOrders) -> Reach:
    roles = source.stage("listed roles", listed, lambda: listed_roles(listed))
    needs = needed_nodes(scenario, plan, listed.nodes, roles)
    if "reach" in source.stages:
        earlier_plan, reach = source.stages["reach"]
        if earlier_plan is plan and not reach.outside.isdisjoint(needs):
            del source.stages["reach"]
    return source.stage("reach", plan, lambda: keep_reachable(plan.layout, needs))


def _closures(scenario: Scenario, stops: Stops, layout: Layout) -> Iterator[Closure]:
    for index, closure in enumerate(scenario.closures):
        nodes = stops.nodes(closure.nodes, ("closures", index, "nodes"))
        yield closure.model_copy(update={"nodes": tuple(n for n in nodes if n in layout.graph)})


def _stations(scenario: Scenario, stops: Stops, layout: Layout) -> dict[str, Station]:
    stations: dict[str, Station] = {}
    for name in sorted(scenario.stations, key=lambda name: not is_pattern(name)):
        given = {key: value for key, value in scenario.stations[name] if value is not None}
        for node in stops.nodes([name], ("stations", name)):
            if node in layout.graph:
                stations[node] = replace(stations.get(node, Station()), **given)
    return stations


def _policies(scenario: Scenario, layout: Layout) -> Policies:
    def resolved(part: str, choice: PolicyChoice) -> PolicyChoice:
        locations = locations_by_name(layout) if choice.locations else {}
        book = NameBook("storage location", locations)
        own = {
            locations[match].name: weights
            for name, weights in choice.locations.items()
            for match in book.matching([name], ("policy", part, "locations", name))
        }
        return choice.model_copy(update={"locations": own})

    policies = scenario.policy
    return policies.model_copy(update={part: resolved(part, choice) for part, choice in policies})


def _policy_sources(source: Source, policies: Policies) -> dict[str, str]:
    texts = {}
    for part, choice in policies:
        if own := OWN_POLICY.fullmatch(choice.name):
            path = Path(own["file"])
            texts[choice.name] = source.stage(
                f"{part} policy", path, partial(_read_policy, path, ("policy", part))
            )
    return texts


def _read_policy(path: Path, key: Key) -> str:
    limits.SCENARIO_BYTES.check(existing(path, key).stat().st_size, file=path)
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ScenarioError(f"cannot read {path}: {error}", key) from None


def _inputs(source: Source, scenario: Scenario) -> Iterator[Path]:
    tables = (scenario.storage.initial, scenario.demand.log)
    yield from filter(None, (source.file and source.file.absolute(), scenario.layout.file))
    yield from source.included
    yield from (table.file for table in tables if isinstance(table, TableFile))
    for _, choice in scenario.policy:
        if own := OWN_POLICY.fullmatch(choice.name):
            yield Path(own["file"])
