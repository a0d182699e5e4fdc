"""What the work asks of the floor."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from scenarios.errors import Key, ScenarioError
from scenarios.floor.grid import unserved_note
from scenarios.floor.plan import Plan
from scenarios.floor.reach import Needs
from scenarios.schema import Scenario
from scenarios.site import ListedOrders, OrderType

_MARKS = {"inbound": "I", "outbound": "O", "storage": "S", "charger": "C"}
_NOUNS = {
    "inbound": "inbound dock",
    "outbound": "outbound dock",
    "storage": "storage",
    "charger": "charger",
}


def listed_roles(listed: ListedOrders) -> set[str]:
    """The roles without which some listed order cannot be done."""
    stores, retrieves = listed.type == OrderType.STORE, listed.type == OrderType.RETRIEVE
    asked = {
        "inbound": stores & (listed.origin < 0),
        "outbound": retrieves & (listed.destination < 0),
        "storage": stores | retrieves,
    }
    return {role for role, orders in asked.items() if np.any(orders)}


def needed_nodes(
    scenario: Scenario, plan: Plan, listed_nodes: Collection[str], roles_of_listed: Collection[str]
) -> Needs:
    """Raises where the floor lacks a role that the work needs."""
    layout, demand = plan.layout, scenario.demand
    listed_key = ("demand", "log" if demand.log else "orders")
    askers: dict[str, Key] = dict.fromkeys(roles_of_listed, listed_key)
    if demand.products:
        askers |= dict.fromkeys(("inbound", "outbound", "storage"), ("demand", "products"))
    if any(flow.type != OrderType.MOVE for flow in demand.flows):
        askers["storage"] = ("demand", "flows")
    if scenario.storage.initial:
        askers.setdefault("storage", ("storage", "initial"))
    if scenario.fleet.battery:
        askers["charger"] = ("fleet", "battery")
    holders = {
        "inbound": layout.inbound,
        "outbound": layout.outbound,
        "charger": layout.chargers,
        "storage": tuple(location.node for location in layout.locations),
    }
    needs: dict[str, tuple[str, Key]] = {}
    for role, nodes in holders.items():
        if role in askers:
            _require(role, nodes, plan, askers[role])
            what = "the storage at" if role == "storage" else f"the {_NOUNS[role]}"
            for node in nodes:
                needs.setdefault(node, (what, ("layout",)))
    for node in listed_nodes:
        needs.setdefault(node, ("the stop", listed_key))
    for index, flow in enumerate(demand.flows):
        origin = () if flow.type == OrderType.RETRIEVE else flow.origin
        for node in (*origin, *(() if flow.type == OrderType.STORE else flow.destination)):
            needs.setdefault(node, ("the station", ("demand", "flows", index)))
    return needs


def how_to_add(role: str, is_grid: bool) -> str:
    first = f"draw `{_MARKS[role]}` cells" if is_grid else f"give a node `role: {role}`"
    return f"{first}, or name some under `layout.roles.{role}`"


def _require(role: str, nodes: Collection[str], plan: Plan, key: Key) -> None:
    served = sum(len(location.cells) for location in plan.layout.locations)
    if role == "storage" and len(plan.unserved) > served:
        raise ScenarioError(
            f"most of the storage is unusable. {unserved_note(plan.unserved)}", ("layout",)
        )
    if not nodes:
        advice = how_to_add(role, plan.layout.cell_size is not None)
        raise ScenarioError(f"the layout has no {_NOUNS[role]} for this; {advice}", key)
