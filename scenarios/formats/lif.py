"""VDMA's Layout Interchange Format 1.0, as exporters really write it."""

from __future__ import annotations

import json
import math
from collections import Counter
from dataclasses import replace
from typing import Any

from scenarios.errors import ScenarioError, listing, shown, unknown
from scenarios.formats.drawing import Counts, Drawing, DrawnNode, Role
from scenarios.formats.sketch import Sketch, is_true, name_of, number, optional_number, role_in
from scenarios.site import Point

EXTRAS = "neurohaul "  # begins a description that holds, as JSON, what LIF has no field for
_NODE_TYPES, _EDGE_TYPES = "vehicleTypeNodeProperties", "vehicleTypeEdgeProperties"
_NEAR = 0.25  # metres by which a curve's end may miss its node

Item = dict[str, Any]


def read_lif(document: object, vehicle_type: str | None) -> Drawing:
    layouts = _layouts(document)
    nodes = [(layout, node) for layout in layouts for node in _items(layout, "nodes")]
    edges = [edge for layout in layouts for edge in _items(layout, "edges")]
    stations = [station for layout in layouts for station in _items(layout, "stations")]
    sketch = Sketch("LIF")
    kinds = _vehicle_types([node for _, node in nodes], edges)
    if vehicle_type is not None and vehicle_type not in kinds:
        problem = unknown("vehicle type", vehicle_type, kinds)
        raise ScenarioError(problem, ("layout", "vehicle_type"))
    kind = vehicle_type or next(iter(kinds), None)
    actions = _add_nodes(sketch, nodes, kind)
    for edge in edges:
        _add_edge(sketch, edge, kind, known=actions)
    for station in stations:
        _add_station(sketch, station, actions)
    _add_chargers(sketch, actions)
    if any(_extras(layout, "layout").get("to_scale") is False for layout in layouts):
        sketch.nodes = {name: replace(n, x=None, y=None) for name, n in sketch.nodes.items()}
    choice = vehicle_type is None and _types_differ([node for _, node in nodes], edges, [*kinds])
    if choice:
        sketch.remark(
            f"read the network of vehicle type {shown(kind)}; "
            f"`layout.vehicle_type` chooses among {listing(kinds)}"
        )
    drawing = sketch.finish(Counts(len(nodes), len(edges), len(stations)))
    return replace(drawing, vehicle_type=kind if choice else None)


def _layouts(document: object) -> list[Item]:
    layouts = _items(document, "layouts") if isinstance(document, dict) else []
    meta = _field(document, "metaInformation")
    version = str(_field(meta, "lifVersion"))
    if version == "string":
        raise ScenarioError("this is LIF's skeleton, with type names in place of values")
    if version.startswith("2"):
        raise ScenarioError(f"LIF {shown(version)} has another structure; export version 1.0")
    if not layouts:
        raise ScenarioError("a layout in JSON must be LIF 1.0, with a list of `layouts`")
    return layouts


def _field(item: object, key: str) -> Any:
    if not isinstance(item, dict):
        return None
    if key in item:
        return item[key]
    return next((v for other, v in item.items() if other.strip().lower() == key.lower()), None)


def _items(item: object, key: str) -> list[Item]:
    found = _field(item, key) or []
    if not isinstance(found, list) or not all(isinstance(entry, dict) for entry in found):
        raise ScenarioError(f"expected a list of objects for `{key}`, got {shown(found)}")
    return found


def _name(item: Item, key: str) -> str:
    return name_of(_field(item, key), f"`{key}`")


def _extras(item: Item, kind: str) -> Item:
    text = str(_field(item, f"{kind}Description"))
    if not text.startswith(EXTRAS + "{"):
        return {}
    try:
        return dict(json.loads(text.removeprefix(EXTRAS)))
    except (ValueError, RecursionError):
        raise ScenarioError(f"the description {shown(text)} is not valid JSON") from None


def _by_type(item: Item, key: str) -> dict[str, Item]:
    return {_name(entry, "vehicleTypeId"): entry for entry in _items(item, key)}


def _for_type(item: Item, key: str, kind: str | None) -> Item | None:
    """The item's properties for this vehicle type. One that names no type is open to all."""
    by_type = _by_type(item, key)
    return by_type.get(kind or "") if by_type else {}


def _vehicle_types(nodes: list[Item], edges: list[Item]) -> dict[str, None]:
    """Those with the largest network first."""
    uses = Counter(kind for edge in edges for kind in _by_type(edge, _EDGE_TYPES))
    uses.update(kind for node in nodes for kind in _by_type(node, _NODE_TYPES))
    return dict.fromkeys(kind for kind, _ in uses.most_common())


def _types_differ(nodes: list[Item], edges: list[Item], kinds: list[str]) -> bool:
    """Whether the choice of a type changes anything that is simulated."""
    if len(kinds) < 2:
        return False
    for items, key in ((nodes, _NODE_TYPES), (edges, _EDGE_TYPES)):
        for item in items:
            entries = _by_type(item, key).values()
            used = {
                repr((_field(e, "maxSpeed"), _field(e, "trajectory"), sorted(_actions(e))))
                for e in entries
            }
            if entries and (len(entries) < len(kinds) or len(used) > 1):
                return True
    return False


def _actions(properties: Item) -> set[str]:
    return {str(_field(action, "actionType")).lower() for action in _items(properties, "actions")}


def _point(item: object, what: str) -> Point:
    return number(_field(item, "x"), f"x of {what}"), number(_field(item, "y"), f"y of {what}")


def _add_nodes(
    sketch: Sketch, nodes: list[tuple[Item, Item]], kind: str | None
) -> dict[str, set[str]]:
    """Gives the actions of every node in the file, whether or not this type may use it."""
    stated = [_field(layout, "layoutLevelId") for layout, _ in nodes]
    if all(level is None for level in stated):
        stated = [_field(node, "mapId") for _, node in nodes]
    levels = ["" if level is None else str(level) for level in stated]
    several = len(set(levels) - {""}) > 1
    actions: dict[str, set[str]] = {}
    for (_, node), level in zip(nodes, levels, strict=True):
        name, properties = _name(node, "nodeId"), _for_type(node, _NODE_TYPES, kind)
        x, y = _point(_field(node, "nodePosition"), f"node {shown(name)}")
        actions[name] = _actions(properties or {})
        if properties is None:
            sketch.remark("left out nodes for other vehicle types", name)
            continue
        extras = _extras(node, "node")
        own = extras.get("level", level if several and level else None)
        sketch.add_node(name, DrawnNode(x, y, None if own is None else str(own)))
        sketch.add_alias(_field(node, "nodeName"), name)
        sketch.add_stated(name, extras.get("role"), extras.get("capacity"))
        for block in str(extras.get("blocks", "")).split():
            sketch.blocks.setdefault(block, []).append(name)
    return actions


def _add_edge(sketch: Sketch, edge: Item, kind: str | None, known: dict[str, set[str]]) -> None:
    ends = _name(edge, "startNodeId"), _name(edge, "endNodeId")
    label = str(_field(edge, "edgeId") or " > ".join(ends))
    for end in ends:
        if end not in known:
            raise ScenarioError(f"edge {shown(label)}: {unknown('node', end, known)}")
    properties = _for_type(edge, _EDGE_TYPES, kind)
    if properties is None or not all(end in sketch.nodes for end in ends):
        sketch.remark("left out edges for other vehicle types", label)
        return
    restriction = _field(properties, "loadRestriction")
    allowed = [_field(restriction, state) for state in ("loaded", "unloaded")]
    barred = sum(state is not None and not is_true(state) for state in allowed)
    if barred == 2:
        sketch.remark("left out edges that neither loaded nor empty vehicles may use", label)
        return
    if barred or _field(restriction, "loadSetNames"):
        sketch.remark("load restrictions are not modelled, so any vehicle may use", label)
    if _actions(properties):
        sketch.remark("actions on edges take no time", label)
    if sketch.nodes[ends[0]].level != sketch.nodes[ends[1]].level:
        sketch.remark("edges between levels are driven like any other, with no lift time", label)
    extras, what = _extras(edge, "edge"), f"edge {shown(label)}"
    sketch.add_edge(
        *ends,
        length=optional_number(extras.get("length"), f"the length of {what}"),
        speed_limit=optional_number(_field(properties, "maxSpeed"), f"maxSpeed of {what}"),
        delay=optional_number(extras.get("delay"), f"the delay of {what}"),
        shape=_shape(sketch, _field(properties, "trajectory"), ends, label),
    )


def _shape(
    sketch: Sketch, trajectory: object, ends: tuple[str, str], label: str
) -> list[Point] | None:
    controls, what = _items(trajectory, "controlPoints"), f"the curve of edge {shown(label)}"
    if not controls:
        return None
    from scenarios.formats.curves import nurbs

    knots = _field(trajectory, "knotVector")
    weights = (optional_number(_field(control, "weight"), what) for control in controls)
    curve = nurbs(
        [_point(control, what) for control in controls],
        [1.0 if weight is None else weight for weight in weights],
        [number(knot, what) for knot in knots] if isinstance(knots, list) else [],
        int(optional_number(_field(trajectory, "degree"), what) or 1),
    )
    if curve is None:
        sketch.remark("curves that are no valid NURBS are taken as straight", label)
        return None
    start, end = map(sketch.position, ends)
    from_start = [(x + start[0], y + start[1]) for x, y in curve]
    for points in (curve, curve[::-1], from_start):
        if math.dist(points[0], start) < _NEAR and math.dist(points[-1], end) < _NEAR:
            return [start, *points[1:-1], end]
    sketch.remark("curves that do not join their edge's nodes are taken as straight", label)
    return None


def _add_station(sketch: Sketch, station: Item, actions: dict[str, set[str]]) -> None:
    listed = _field(station, "interactionNodeIds") or []
    nodes = [name_of(n, "a node") for n in (listed if isinstance(listed, list) else [listed])]
    name = sketch.add_station(_name(station, "stationId"), nodes)
    if name is None:
        return
    node = sketch.stations[name]
    sketch.add_alias(_field(station, "stationName"), node)
    if extras := _extras(station, "station"):
        sketch.add_stated(name, extras.get("role"), extras.get("capacity"))
    elif role_in(_field(station, "stationType")) == "charger":
        sketch.add_role("charger", name)
    elif "startcharging" not in actions[node]:
        texts = (_field(station, f"station{key}") for key in ("Type", "Name", "Description"))
        guess = role_in(name, *texts) or _dock_by_actions(actions[node])
        sketch.add_role(guess, name, guessed=True)


def _dock_by_actions(actions: set[str]) -> Role | None:
    """Loads come in where vehicles may only pick, and go out where they may only drop."""
    if ("pick" in actions) == ("drop" in actions):
        return None
    return "inbound" if "pick" in actions else "outbound"


def _add_chargers(sketch: Sketch, actions: dict[str, set[str]]) -> None:
    named = {sketch.stations.get(name, name) for name in sketch.with_role("charger")}
    for node in sketch.nodes:
        if "startcharging" in actions[node] and node not in named:
            sketch.add_role("charger", node)
