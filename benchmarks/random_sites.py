"""Random, awkward but lawful scenarios: one-way loops, dead ends, uneven edges and crowds."""

from __future__ import annotations

import math
from random import Random
from typing import Any

import networkx as nx

from scenarios import POLICY_NAMES

Mapping = dict[str, Any]
SKUS = ("a", "b", "c")


def random_site(rng: Random, *, effects: float = 1.0) -> Mapping:
    """Every order can be done. `effects` is the chance of each physical effect."""
    layout, stops, slots = _grid(rng) if rng.random() < 0.4 else _network(rng)
    floor = len(layout["nodes"]) if "nodes" in layout else len(stops)
    scenario: Mapping = {
        "seed": rng.randint(0, 10**6),
        "layout": layout,
        "storage": {
            "levels": 2,
            "access_time": rng.choice([0, 3]),
            "retrieval": rng.choice(["least_buried", "oldest", "nearest"]),
        },
        "fleet": {
            "count": rng.randint(max(floor // 8, 1), max(floor // 4, 1)),
            "speed": rng.choice([0.7, 1, 2]),
            "load_time": rng.choice([0, 2, 15]),
            "unload_time": rng.choice([0, 2, 15]),
            "spacing": rng.choice(["safe", "safe", "tight"]),
        },
        "demand": {"orders": _orders(rng, stops, slots)},
        "policy": {part: _policy(rng, names) for part, names in POLICY_NAMES.items()},
    }
    if "grid" in layout and (layout["grid"].count("\nS") or rng.random() < 0.3):
        scenario["storage"] |= {"lanes": "columns", "shift_time": 4}
    for key, value in _fleet_effects(rng, scenario["fleet"]["speed"]).items():
        if rng.random() < effects:
            scenario["fleet"] |= value
            scenario["name"] = f"{scenario.get('name', 'with')} {key}"
    if rng.random() < effects:
        starts = [rng.randint(0, 400) for _ in range(rng.randint(1, 3))]
        scenario["closures"] = [
            {"nodes": rng.sample(stops, 2), "from": start, "to": start + rng.randint(1, 200)}
            for start in starts
        ]
    return scenario


def _policy(rng: Random, names: tuple[str, ...]) -> str:
    """The default half of the time, and never the one that ignores traffic."""
    return rng.choice([names[0], rng.choice([name for name in names if name != "free_flow"])])


def _fleet_effects(rng: Random, speed: float) -> dict[str, Mapping]:
    battery = {
        "capacity_kwh": rng.choice([0.1, 0.15, 0.3]),
        "drive_kw": 0.8,
        "idle_kw": 0.05,
        "charge_kw": 6,
    }
    return {
        "bodies": {"length": rng.choice([0.6, 1, 1.7, 2.8]), "width": rng.choice([0.5, 1, 1.3])},
        "inertia": {"acceleration": rng.choice([0.3, 1]), "deceleration": rng.choice([0.3, 1.5])},
        "turning": {"turn_time": rng.choice([0.5, 3])},
        "weight": {"loaded_speed": speed * 0.7},
        "overruns": {"load_time": {"exponential": 6}, "unload_time": {"uniform": [0, 20]}},
        "batteries": {"battery": battery | {"recovery": 120}},
        "breakdowns": {"breakdowns": {"every": rng.choice([300, 2000]), "repair": 40}},
    }


def _orders(rng: Random, stops: list[str], slots: int) -> list[Mapping]:
    """Stores and retrievals never outrun the slots or the stock."""
    orders: list[Mapping] = []
    stock: list[str] = []
    time, mean_gap = 0.0, rng.choice([0.5, 5, 30])
    for _ in range(rng.randint(5, 60)):
        time += rng.choice([0, round(rng.uniform(0, 2 * mean_gap), 1)])
        order: Mapping = {"time": time, "type": rng.choice(["store", "retrieve", "move"])}
        if order["type"] == "store" and len(stock) < slots:
            stock.append(rng.choice(SKUS))
            order["sku"] = stock[-1]
        elif order["type"] == "retrieve" and stock:
            order["sku"] = stock.pop(rng.randrange(len(stock)))
        else:
            order |= dict(zip(("type", "from", "to"), ["move", *rng.sample(stops, 2)], strict=True))
        orders.append(order)
    return orders


def _maze(rng: Random, rows: int, columns: int) -> nx.DiGraph:
    """A spanning tree of a lattice with some loops closed, and partly one-way."""
    lattice = nx.grid_2d_graph(rows, columns)
    for _, _, edge in lattice.edges(data=True):
        edge["weight"] = rng.random()
    ways, loops, one_way = nx.minimum_spanning_tree(lattice), rng.random(), rng.random()
    ways.add_edges_from(edge for edge in lattice.edges if rng.random() < loops)
    maze = nx.DiGraph(ways)
    for ends in ways.edges:
        tail, head = rng.sample(ends, 2)
        if rng.random() < one_way:
            maze.remove_edge(tail, head)
            if not nx.has_path(maze, tail, head):
                maze.add_edge(tail, head)
    return maze


def _network(rng: Random) -> tuple[Mapping, list[str], int]:
    rows, columns, pitch = rng.randint(2, 6), rng.randint(4, 7), rng.choice([1.2, 2, 4.5])
    maze, jitter = _maze(rng, rows, columns), rng.choice([0, 0.3]) * pitch
    for _ in range(rng.randint(0, 3)):  # diagonals, which may cross without a node
        row, column, lean = rng.randrange(rows - 1), rng.randrange(columns - 1), rng.randrange(2)
        maze.add_edge((row, column + lean), (row + 1, column + 1 - lean))
    names = {cell: f"n{cell[0]}_{cell[1]}" for cell in maze}
    nodes: Mapping = {
        name: {
            axis: round(index * pitch + rng.uniform(-jitter, jitter), 2)
            for axis, index in zip("yx", cell, strict=True)
        }
        for cell, name in names.items()
    }
    edges = [
        _edge(rng, nodes, names[tail], names[head], one_way=not maze.has_edge(head, tail))
        for tail, head in maze.edges
        if tail < head or not maze.has_edge(head, tail)
    ]
    roles = ["inbound", "outbound", "charger", "storage", "storage"]
    roles += rng.choices(
        ["inbound", "outbound", "charger", "storage", "parking", "parking"], k=len(nodes) // 4
    )
    for name, role in zip(rng.sample(sorted(nodes), len(roles)), roles, strict=True):
        nodes[name]["role"] = role
    stops = [name for name, node in nodes.items() if node.get("role") not in ("parking", "charger")]
    return {"nodes": nodes, "edges": edges}, stops, 2 * roles.count("storage")


def _edge(rng: Random, nodes: Mapping, tail: str, head: str, *, one_way: bool) -> Mapping:
    straight = math.hypot(*(nodes[tail][axis] - nodes[head][axis] for axis in "xy"))
    extras = {"length": round(straight * rng.uniform(1, 3), 2), "speed_limit": 0.4, "delay": 2.5}
    chosen = {key: value for key, value in extras.items() if rng.random() < 0.1}
    return {"from": tail, "to": head, "one_way": one_way, **chosen}


def _grid(rng: Random) -> tuple[Mapping, list[str], int]:
    """A ragged floor under a block of storage, with docks, chargers and parking in its last row."""
    depth, height, width = rng.randint(1, 3), rng.randint(2, 5), rng.randint(6, 10)
    floor = nx.grid_2d_graph(range(depth, depth + height), range(width))
    for row, column in rng.sample(sorted(floor), len(floor) // 3):
        inner = depth < row < depth + height - 1
        if inner and nx.is_connected(nx.restricted_view(floor, [(row, column)], [])):
            floor.remove_node((row, column))
    rows = ["".join("S#"[column % 3 == 2] for column in range(width))] * depth
    rows += [
        "".join("#."[(row, column) in floor] for column in range(width))
        for row in range(depth, depth + height)
    ]
    last = [*"IOC", *rng.choices("IOCPPP###", k=width - 3)]
    rows.append("".join(rng.sample(last, width)))
    layout = {"grid": "\n".join(rows), "cell_size": rng.choice([1, 1.4])}
    return layout, [f"r{row}c{column}" for row, column in floor], 2 * rows[0].count("S")
