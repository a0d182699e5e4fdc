"""What `check` finds in a scenario or a bare layout file, without running it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scenarios
from scenarios.errors import listing
from scenarios.floor.names import label
from scenarios.floor.plan import Plan
from scenarios.floor.reach import main_part
from scenarios.loading import load_plan
from scenarios.site import Layout, OrderType, Point, Site
from scenarios.units import HOUR, time_text
from scenarios.work.balance import expected_orders
from scenarios.work.needs import how_to_add

Row = tuple[str, str]


@dataclass(frozen=True)
class Check:
    summary: dict[str, object]  # for `--json`
    rows: list[Row]  # labels and texts, for people
    notes: list[str]  # what was left out, and likely slips
    needed: list[str]  # what a bare layout still lacks for a run
    layout: Layout  # as it was read, with nothing dropped
    dropped: frozenset[str]  # nodes that vehicles cannot both reach and leave
    unserved: tuple[Point, ...]  # centres of the storage cells that no floor cell serves
    site: Site | None  # None for a bare layout
    inputs: tuple[Path, ...]


def check(target: str | os.PathLike[str], overrides: Mapping[str, object] | None = None) -> Check:
    """Refuses a scenario that cannot run, but a bare layout only if its file is invalid."""
    path = Path(target)
    if _is_layout(path):
        return _check_layout(path, overrides or {})
    return _check_scenario(scenarios.load(target, overrides))


def _is_layout(path: Path) -> bool:
    if os.path.isdir(path):
        return str(path) not in scenarios.bundled()
    return os.path.exists(path) and path.suffix.lower() not in ("", ".yaml", ".yml")


def _check_layout(path: Path, overrides: Mapping[str, object]) -> Check:
    plan = load_plan(path, overrides)
    layout = plan.layout
    main = main_part(layout.graph, ())
    dropped = [node for node in layout.graph if node not in main]
    notes = list(plan.notes)
    if dropped:
        notes.append(
            f"Vehicles cannot drive both to and from {listing(dropped)}, so a run leaves "
            f"{len(dropped):,} of the {len(layout.graph):,} nodes out."
        )
    needed = list(_still_needed(plan, main))
    summary = _floor_summary(plan, layout)
    summary |= {"unreachable": dropped, "notes": notes, "needed": needed}
    rows = list(_floor_rows(plan, layout))
    return Check(
        summary,
        rows,
        notes,
        needed,
        layout,
        frozenset(dropped),
        _unserved(plan),
        None,
        (path.absolute(),),
    )


def _still_needed(plan: Plan, main: set[str]) -> Iterator[str]:
    layout = plan.layout
    if len(main) < 2:
        yield "Edges that lead back: no node can be left and reached again."
    cut_off = [node for node in (*layout.inbound, *layout.outbound) if node not in main]
    if cut_off and len(main) > 1:
        yield f"A way to and from the docks {_labels(layout, cut_off)}."
    for role, present, purpose in (
        ("inbound", layout.inbound, "An inbound dock, for store orders"),
        ("outbound", layout.outbound, "An outbound dock, for retrieve orders"),
        ("storage", layout.locations or plan.unserved, "Storage, unless all orders are moves"),
    ):
        if not present:
            yield f"{purpose}: {how_to_add(role, layout.cell_size is not None)}."
    if plan.vehicle_type:
        yield f"A choice of `layout.vehicle_type`; this check read {plan.vehicle_type!r}."
    yield "A scenario with a fleet and demand: `neurohaul new --layout FILE` writes one."


def _check_scenario(site: Site) -> Check:
    import sim

    with scenarios.located(site):
        survey = sim.survey(site)
    plan = site.source.plan
    dropped = [node for node in plan.layout.graph if node not in site.layout.graph]
    notes = list(dict.fromkeys([*site.notes, *survey.notes]))
    scenario = site.scenario
    summary = {
        "name": scenario.name,
        **_floor_summary(plan, site.layout),
        "unreachable": dropped,
        "vehicles": scenario.fleet.count,
        "bays_added": survey.bays_added,
        "orders_listed": len(site.listed.time),
        "orders_expected": round(expected_orders(scenario)),
        "assumptions": list(survey.assumptions),
        "notes": notes,
        "needed": [],
    }
    rows = [("Scenario", scenario.name), *_floor_rows(plan, site.layout), *_work_rows(site)]
    rows.append(("Assumptions", "; ".join(survey.assumptions)))
    return Check(
        summary,
        rows,
        notes,
        [],
        plan.layout,
        frozenset(dropped),
        _unserved(plan),
        site,
        site.inputs,
    )


def _unserved(plan: Plan) -> tuple[Point, ...]:
    size = plan.layout.cell_size or 0.0
    return tuple((column * size, row * size) for row, column in plan.unserved)


def _floor_summary(plan: Plan, layout: Layout) -> dict[str, object]:
    return {
        "format": plan.format,
        "nodes": plan.nodes,
        "edges": plan.edges,
        "stations": plan.stations,
        "locations": len(layout.locations),
        "slots": sum(location.capacity for location in layout.locations),
        "inbound": len(layout.inbound),
        "outbound": len(layout.outbound),
        "parking": len(layout.parking),
        "chargers": len(layout.chargers),
    }


def _count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def _labels(layout: Layout, nodes: list[str] | tuple[str, ...]) -> str:
    return listing([*(label(layout, node) for node in nodes[:6]), *nodes[6:]], 6) or "none"


def _floor_rows(plan: Plan, layout: Layout) -> Iterator[Row]:
    counts = f"{_count(plan.nodes, 'node')}, {_count(plan.edges, 'directed edge')}"
    yield "Layout", f"{plan.format}: {counts}"
    if layout.to_scale and layout.graph:
        points = np.array([(node["x"], node["y"]) for node in layout.graph.nodes.values()])
        width, depth = np.ptp(points, axis=0) + (layout.cell_size or 0)
        yield "Floor", f"{width:,.1f} m by {depth:,.1f} m"
    if plan.stations:
        yield "Stations", f"{plan.stations:,}: {listing(layout.aliases, 6)}"
    slots = sum(location.capacity for location in layout.locations)
    lanes = sum(bool(location.depths) for location in layout.locations)
    storage = f"{_count(slots, 'slot')} in {_count(len(layout.locations), 'location')}"
    yield "Storage", storage + (f" ({_count(lanes, 'lane')})" if lanes else "") if slots else "none"
    for zone in dict.fromkeys(location.zone for location in layout.locations if location.zone):
        in_zone = sum(location.capacity for location in layout.locations if location.zone == zone)
        yield f"Zone {zone}", _count(in_zone, "slot")
    yield "Inbound docks", _labels(layout, layout.inbound)
    yield "Outbound docks", _labels(layout, layout.outbound)
    yield "Parking", _labels(layout, layout.parking)
    yield "Chargers", _labels(layout, layout.chargers)


def _work_rows(site: Site) -> Iterator[Row]:
    scenario, listed = site.scenario, site.listed
    if site.stock is not None:
        loads, skus = sum(line.quantity for line in site.stock), {line.sku for line in site.stock}
        yield "First stock", f"{_count(loads, 'load')} of {_count(len(skus), 'SKU')}"
    yield "Fleet", f"{_count(scenario.fleet.count, 'vehicle')} at {scenario.fleet.speed:g} m/s"
    if len(listed.time):
        counts = np.bincount(listed.type, minlength=len(OrderType))
        kinds = ", ".join(f"{counts[t]:,} {t.name.lower()}" for t in OrderType if counts[t])
        first, last = listed.time[[0, -1]] / HOUR
        yield "Listed orders", f"{kinds}, from {first:,.1f} h to {last:,.1f} h"
    for title, sources in (
        ("Products", scenario.demand.products),
        ("Flows", scenario.demand.flows),
    ):
        if sources:
            yield title, listing(source.name for source in sources)
    if scenario.duration and (expected := expected_orders(scenario)):
        hourly = expected / scenario.duration * HOUR
        yield "Their orders", f"about {expected:,.0f}, or {hourly:,.0f} an hour"
    yield "Duration", time_text(scenario.duration) if scenario.duration else "until all is done"
    yield "Policies", ", ".join(f"{part} {choice.name}" for part, choice in scenario.policy)
