"""A floor of named nodes and edges, from a scenario's own keys or from a file."""

from __future__ import annotations

import math
from collections.abc import Iterable

import networkx as nx

from scenarios.errors import Key, ScenarioError
from scenarios.floor.names import NameBook
from scenarios.floor.plan import Plan, rules_by_place
from scenarios.formats.drawing import ROLES, Counts, Drawing, DrawnEdge, DrawnNode
from scenarios.schema import LayoutSettings, Storage
from scenarios.schema.floor import Edge, Node
from scenarios.site import Layout, Location

INLINE = "nodes and edges"


def draw_nodes(nodes: dict[str, Node], edges: Iterable[Edge]) -> Drawing:
    """`layout.nodes` and `layout.edges`, in the form that the file readers give."""
    is_placed = any(node.x is not None or node.y is not None for node in nodes.values())
    for name, node in nodes.items():
        if is_placed and (node.x is None or node.y is None):
            raise ScenarioError("expected both x and y", ("layout", "nodes", name))
    book = NameBook("node", nodes)
    drawn: dict[tuple[str, str], DrawnEdge] = {}
    for index, edge in enumerate(edges):
        key = ("layout", "edges", index)
        ends = book.one(edge.origin, key), book.one(edge.destination, key)
        length = _length(edge, ends, nodes, key)
        for way in [ends] if edge.one_way else [ends, (ends[1], ends[0])]:
            arc = DrawnEdge(*way, length, edge.speed_limit, edge.delay or None)
            if drawn.setdefault(way, arc) != arc:
                message = f"the way from {way[0]} to {way[1]} is given twice, with other values"
                raise ScenarioError(message, key)
    return Drawing(
        INLINE,
        nodes={
            name: DrawnNode(n.x, n.y, None if n.level is None else str(n.level), n.capacity)
            for name, n in nodes.items()
        },
        edges=tuple(drawn.values()),
        roles={role: tuple(n for n, node in nodes.items() if role in node.role) for role in ROLES},
    )


def _length(edge: Edge, ends: tuple[str, str], nodes: dict[str, Node], key: Key) -> float:
    if ends[0] == ends[1]:
        raise ScenarioError(f"an edge joins two nodes, but both ends are {ends[0]}", key)
    points = [(nodes[end].x or 0.0, nodes[end].y or 0.0) for end in ends]
    length = edge.length or math.dist(*points)
    if not length:
        message = f"{ends[0]} and {ends[1]} are not apart; give them positions or the edge a length"
        raise ScenarioError(message, key)
    return length


def plan_network(drawing: Drawing, settings: LayoutSettings, storage: Storage) -> Plan:
    _refuse_lanes(storage)
    graph = _graph(drawing)
    to_scale = all(node.x is not None for node in drawing.nodes.values())
    if not to_scale:
        _invent_positions(graph)
    aliases = {**drawing.aliases, **drawing.stations}
    named = _roles(drawing, settings, NameBook("node or station", {**aliases, **drawing.nodes}))
    nodes = {
        role: tuple(dict.fromkeys(aliases.get(name, name) for name in names))
        for role, names in named.items()
    }
    for name in sorted(set(settings.nodes or ()).difference(named["storage"])):
        if drawing.nodes[name].capacity:
            message = "only a node with `role: storage` has a capacity"
            raise ScenarioError(message, ("layout", "nodes", name, "capacity"))
    locations = []
    for name, rules in rules_by_place(storage, _distinct(named["storage"], drawing)).items():
        node = aliases.get(name, name)
        slots = drawing.capacities.get(name) or drawing.nodes[node].capacity or rules.levels
        point = graph.nodes[node]["x"], graph.nodes[node]["y"]
        locations.append(Location(name, node, slots, (point,), (), rules.zone, rules.single_sku))
    layout = Layout(
        graph,
        tuple(locations),
        nodes["inbound"],
        nodes["outbound"],
        nodes["parking"],
        nodes["charger"],
        aliases,
        drawing.blocks,
        to_scale=to_scale,
    )
    counts = drawing.counts or Counts(len(graph), graph.size())
    return Plan(
        layout,
        drawing.format,
        counts.nodes,
        counts.edges,
        counts.stations,
        vehicle_type=drawing.vehicle_type,
    )


def _refuse_lanes(storage: Storage) -> None:
    rules: dict[Key, str | None] = {("lanes",): storage.lanes}
    rules |= {("zones", name, "lanes"): zone.lanes for name, zone in storage.zones.items()}
    for key, rule in rules.items():
        if rule not in (None, "none"):
            raise ScenarioError("lanes are runs of cells, so they need a grid", ("storage", *key))


def _graph(drawing: Drawing) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from(
        (name, _given(x=node.x, y=node.y, level=node.level)) for name, node in drawing.nodes.items()
    )
    graph.add_edges_from(
        (
            edge.origin,
            edge.destination,
            _given(
                length=edge.length, speed_limit=edge.speed_limit, delay=edge.delay, shape=edge.shape
            ),
        )
        for edge in drawing.edges
    )
    return graph


def _given(**attributes: object) -> dict[str, object]:
    return {name: value for name, value in attributes.items() if value is not None}


def _invent_positions(graph: nx.DiGraph) -> None:
    """Positions that serve only for drawing. Springs look best, but take quadratic time."""
    scale = graph.size(weight="length") / max(1, graph.size()) * math.sqrt(len(graph)) or 1.0
    if len(graph) < 500:
        points = nx.spring_layout(graph.to_undirected(), seed=0, weight=None, scale=scale)
    else:
        roots = [min(part) for part in nx.weakly_connected_components(graph)]
        layers = nx.bfs_layers(graph.to_undirected(as_view=True), roots)
        points = nx.multipartite_layout(graph, dict(enumerate(layers)), scale=scale)
    for node, (x, y) in points.items():
        graph.nodes[node].update(x=float(x), y=float(y))


def _roles(drawing: Drawing, settings: LayoutSettings, book: NameBook) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role in ROLES:
        patterns = getattr(settings.roles, role)
        keeps_stated = patterns is None or drawing.format == INLINE
        stated = drawing.roles.get(role, ()) if keeps_stated else ()
        roles[role] = [*stated, *book.matching(patterns or (), ("layout", "roles", role))]
    return roles


def _distinct(names: list[str], drawing: Drawing) -> list[str]:
    """Stations can share a node, but a pattern that also matches their other names adds nothing."""
    taken = {drawing.stations[name] for name in names if name in drawing.stations}
    distinct = []
    for name in dict.fromkeys(names):
        node = drawing.aliases.get(name, name)
        if name in drawing.stations or node not in taken:
            distinct.append(name)
            taken.add(drawing.stations.get(name, node))
    return distinct
