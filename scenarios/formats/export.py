"""A layout as LIF or GraphML, in a form that the readers take back unchanged."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import networkx as nx

from scenarios.formats.lif import EXTRAS
from scenarios.formats.sketch import SHORTEST_EDGE, length_of
from scenarios.site import Layout, Point

CREATOR = "Neurohaul"
_VEHICLE_TYPE = "vehicle"

Item = dict[str, Any]


@dataclass(frozen=True)
class _Place:
    """A node or a station, with what a format has no field for."""

    node: str
    extras: Item


def _places(layout: Layout) -> tuple[dict[str, Item], dict[str, _Place]]:
    """The extras of every node, and the stations."""
    nodes: dict[str, Item] = {name: {} for name in layout.graph}
    stations = {
        name: _Place(node, {}) for name, node in layout.aliases.items() if name not in nodes
    }

    def add(extras: Item, key: str, word: object) -> None:
        extras[key] = f"{extras.get(key, '')} {word}".strip()

    for role, members in (
        ("inbound", layout.inbound),
        ("outbound", layout.outbound),
        ("parking", layout.parking),
        ("charger", layout.chargers),
    ):
        for node in members:
            add(nodes[node], "role", role)
    for location in layout.locations:
        if location.name == location.node:
            extras = nodes[location.node]
        else:
            extras = stations.setdefault(location.name, _Place(location.node, {})).extras
        add(extras, "role", "storage")
        extras["capacity"] = location.capacity
    for index, block in enumerate(layout.blocks):
        for node in block:
            add(nodes[node], "blocks", index)
    for name, level in layout.graph.nodes(data="level"):
        if level is not None:
            nodes[name]["level"] = str(level)
    return nodes, stations


def _position(layout: Layout, node: str) -> Point:
    """A grid's rows count downward, and y points up in both formats."""
    x, y = (float(layout.graph.nodes[node][axis]) for axis in "xy")
    return x, (y if layout.cell_size is None else 0.0 - y)


def graphml_text(layout: Layout) -> str:
    nodes, stations = _places(layout)
    served: dict[str, Item] = defaultdict(dict)
    for name, station in stations.items():
        served[station.node][name] = station.extras
    graph = nx.DiGraph(creator=CREATOR)
    for name, extras in nodes.items():
        if layout.to_scale:
            extras = dict(zip("xy", _position(layout, name), strict=True)) | extras
        if name in served:
            extras["stations"] = json.dumps(served[name], ensure_ascii=False)
        graph.add_node(name, **extras)
    for origin, destination, edge in layout.graph.edges(data=True):
        kept: Item = {k: float(edge[k]) for k in ("length", "speed_limit", "delay") if edge.get(k)}
        if edge.get("shape"):
            kept["shape"] = " ".join(f"{float(x)},{float(y)}" for x, y in edge["shape"])
        graph.add_edge(origin, destination, **kept)
    lines = nx.generate_graphml(graph, named_key_ids=True)
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', f"<!-- {CREATOR} -->", *lines, ""])


def lif_text(layout: Layout) -> str:
    nodes, stations = _places(layout)
    floors: dict[str | None, Item] = {}

    def floor(node: str) -> Item:
        level = nodes[node].get("level")
        if level not in floors:
            floors[level] = _lif_floor(len(floors) + 1, level, layout.to_scale)
        return floors[level]

    chargers = set(layout.chargers)
    for name, extras in nodes.items():
        node = _lif_node(layout, name, extras, name in chargers)
        floor(name)["nodes"].append(node | {"mapId": floor(name)["layoutId"]})
    for number, (origin, destination) in enumerate(layout.graph.edges, 1):
        edge = _lif_edge(layout, origin, destination)
        floor(origin)["edges"].append({"edgeId": f"edge-{number}", **edge})
    for name, station in stations.items():
        described = {"stationDescription": EXTRAS + json.dumps(station.extras)}
        floor(station.node)["stations"].append(
            {"stationId": name, "interactionNodeIds": [station.node], **described}
        )
    meta = {
        "creator": CREATOR,
        "projectIdentification": "layout",
        "exportTimestamp": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}.00Z",
        "lifVersion": "1.0.0",
    }
    document = {"metaInformation": meta, "layouts": list(floors.values())}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _described(kind: str, extras: Item) -> Item:
    return {f"{kind}Description": EXTRAS + json.dumps(extras)} if extras else {}


def _lif_floor(number: int, level: str | None, to_scale: bool) -> Item:
    return {
        "layoutId": f"layout-{number}",
        "layoutVersion": "1",
        **({} if level is None else {"layoutLevelId": level}),
        **_described("layout", {} if to_scale else {"to_scale": False}),
        "nodes": [],
        "edges": [],
        "stations": [],
    }


def _lif_node(layout: Layout, name: str, extras: Item, is_charger: bool) -> Item:
    properties: Item = {"vehicleTypeId": _VEHICLE_TYPE}
    if is_charger:
        properties["actions"] = [
            {"actionType": action, "requirementType": "CONDITIONAL", "blockingType": "HARD"}
            for action in ("startCharging", "stopCharging")
        ]
    return {
        "nodeId": name,
        **_described("node", extras),
        "nodePosition": dict(zip("xy", _position(layout, name), strict=True)),
        "vehicleTypeNodeProperties": [properties],
    }


def _lif_edge(layout: Layout, origin: str, destination: str) -> Item:
    edge = layout.graph.edges[origin, destination]
    properties: Item = {"vehicleTypeId": _VEHICLE_TYPE, "rotationAllowed": False}
    if edge.get("speed_limit"):
        properties["maxSpeed"] = edge["speed_limit"]
    if shape := edge.get("shape"):
        last = len(shape) - 1
        properties["trajectory"] = {
            "degree": 1,
            "knotVector": [0, *(index / last for index in range(last + 1)), 1],
            "controlPoints": [{"x": x, "y": y} for x, y in shape],
        }
    drawn = length_of(shape or (_position(layout, origin), _position(layout, destination)))
    extras = {"delay": edge["delay"]} if edge.get("delay") else {}
    if drawn != edge["length"] or drawn < SHORTEST_EDGE:
        extras["length"] = edge["length"]
    return {
        **_described("edge", extras),
        "startNodeId": origin,
        "endNodeId": destination,
        "vehicleTypeEdgeProperties": [properties],
    }
