"""GraphML, with attributes named as in a scenario's `nodes` and `edges`."""

from __future__ import annotations

import io
import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import networkx as nx

from scenarios.errors import ScenarioError, shown
from scenarios.formats.drawing import Counts, Drawing, DrawnNode
from scenarios.formats.sketch import Sketch, is_true, name_of, number, optional_number
from scenarios.site import Point

Attributes = dict[str, Any]
_LENGTHS = ("length", "distance", "weight")


def read_graphml(xml: bytes) -> Drawing:
    """`xml` has already passed the check for entities."""
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = nx.read_graphml(io.BytesIO(xml))
    except (nx.NetworkXError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ScenarioError(f"not usable GraphML: {shown(error)}") from None
    except RecursionError:
        raise ScenarioError("not usable GraphML: nested too deeply") from None
    sketch = Sketch("GraphML")
    nodes = {
        name_of(name, "a node"): _attributes(own, graph.graph["node_default"])
        for name, own in graph.nodes(data=True)
    }
    placed = _add_nodes(sketch, nodes)
    edges = 0
    for origin, destination, own in graph.edges(data=True):
        ends = name_of(origin, "a node"), name_of(destination, "a node")
        attributes = _attributes(own, graph.graph["edge_default"])
        if not graph.is_directed() and is_true(attributes.get("oneway")):
            raise ScenarioError('one-way edges need a graph with edgedefault="directed"')
        edges += _add_edge(sketch, ends, attributes, graph.is_directed(), placed)
    for name, attributes in nodes.items():
        _add_stations(sketch, name, attributes.get("stations"))
    if not placed:
        sketch.nodes = {name: replace(n, x=None, y=None) for name, n in sketch.nodes.items()}
    return sketch.finish(Counts(len(nodes), edges, len(sketch.stations)))


def _attributes(own: Mapping[str, Any], defaults: Mapping[str, Any]) -> Attributes:
    return {re.sub(r"[\W_]", "", key.lower()): v for key, v in {**defaults, **own}.items()}


def _add_nodes(sketch: Sketch, nodes: dict[str, Attributes]) -> bool:
    """Gives whether the nodes have coordinates."""
    unplaced = []
    for name, attributes in nodes.items():
        x, y = (optional_number(attributes.get(k), f"{k} of node {shown(name)}") for k in "xy")
        if x is None or y is None:
            unplaced.append(name)
        level = attributes.get("level")
        sketch.add_node(name, DrawnNode(x, y, None if level is None else str(level)))
        sketch.add_alias(attributes.get("label") or attributes.get("name"), name)
        sketch.add_stated(name, attributes.get("role"), attributes.get("capacity"))
        for block in str(attributes.get("blocks", "")).split():
            sketch.blocks.setdefault(block, []).append(name)
        if "shapetype" in attributes:
            sketch.remark("yEd's coordinates are pixels, and each is taken as a metre")
    if 0 < len(unplaced) < len(nodes):
        raise ScenarioError(f"node {shown(unplaced[0])} has no x and y, though other nodes have")
    return not unplaced


def _add_edge(
    sketch: Sketch, ends: tuple[str, str], attributes: Attributes, directed: bool, placed: bool
) -> int:
    label = " > ".join(ends)

    def amount(*keys: str) -> float | None:
        key = next((key for key in keys if key in attributes), keys[0])
        return optional_number(attributes.get(key), f"{key} of edge {shown(label)}")

    length = amount(*_LENGTHS)
    if length and not attributes.keys() & _LENGTHS[:2]:
        sketch.remark("each edge's `weight` is taken as its length in metres")
    if not length and not placed:
        sketch.remark("edges with no length, between nodes with no x and y, count as 1 m", label)
        length = 1.0
    costs = length, amount("speedlimit", "maxspeed"), amount("delay")
    shape = _shape(str(attributes.get("shape", "")), label)
    if shape and not directed and shape[0] != sketch.position(ends[0]):
        shape.reverse()
    sketch.add_edge(*ends, *costs, shape=shape)
    if not directed:
        sketch.add_edge(ends[1], ends[0], *costs, shape=shape[::-1])
    return 1 if directed else 2


def _shape(text: str, label: str) -> list[Point]:
    """Points written as `0,0 1.5,2 3,2`."""
    what = f"the shape of edge {shown(label)}"
    pairs = (pair.partition(",") for pair in text.split()) if "," in text else ()
    return [(number(x, what), number(y, what)) for x, _, y in pairs]


def _add_stations(sketch: Sketch, node: str, text: object) -> None:
    try:
        stations = {
            name_of(name, "a station"): dict(details)
            for name, details in json.loads(str(text or "{}")).items()
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise ScenarioError(
            f"expected `stations` of node {shown(node)} as JSON, such as "
            f'{{"Dock 1": {{"role": "inbound"}}}}, got {shown(text)}'
        ) from None
    for station, details in stations.items():
        if name := sketch.add_station(station, [node]):
            sketch.add_stated(name, details.get("role"), details.get("capacity"))
