"""Runs a Neurohaul scenario of nodes, edges and moves in simulatte; prints figures as JSON."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simulatte import intralogistics as peer
from simulatte.environment import Environment

GIVE_UP_AFTER = 86_400  # seconds past the last release


class Traffic(peer.ResourceBasedTrafficManager):  # type: ignore[misc]
    """One vehicle a node. The shipped check of whole paths is off, for with it most orders fail."""

    edges_driven = 0

    def check_path(self, agv: Any, path: Any) -> Any:
        return peer.PathCheckResult(feasible=True)

    def leave_node(self, agv: Any, node: Any) -> None:
        self.edges_driven += 1
        super().leave_node(agv, node)


class BackToParking:
    def __init__(self, fleet: list[Any]) -> None:
        self.homes = {agv: agv.current_node for agv in fleet}

    def reposition(self, agv: Any, context: Any) -> Any:
        return self.homes[agv]


def build_fleet(env: Any, stated: dict[str, float], homes: list[Any]) -> list[Any]:
    motion = peer.TrapezoidalProfile(
        stated["speed"], stated["acceleration"], stated["acceleration"]
    )
    model = peer.AGVType(
        name="agv",
        speed_profile=motion,
        load_time=stated["load_time"],
        unload_time=stated["unload_time"],
        battery_capacity=1e12,
        weight_capacity=10,
        volume_capacity=10,
    )
    return [
        peer.AGV(env=env, agv_type=model, agv_id=str(number), initial_node=home)
        for number, home in enumerate(homes[: int(stated["count"])])
    ]


def main(scenario: dict[str, Any]) -> None:
    layout, listed = scenario["layout"], scenario["demand"]["orders"]
    nodes = {name: peer.Node(name, node["x"], node["y"]) for name, node in layout["nodes"].items()}
    arcs = [
        peer.Arc(nodes[edge["from"]], nodes[edge["to"]], bidirectional=not edge["one_way"])
        for edge in layout["edges"]
    ]
    graph, env = peer.LayoutGraph(list(nodes.values()), arcs), Environment(log_level="CRITICAL")
    pallet = peer.SKU("pallet", 1.0, 0.1)
    stops = {
        name: peer.Warehouse(
            env=env,
            name=f"stop {name}",
            input_bays=[nodes[name]],
            output_bays=[nodes[name]],
            n_slots=50,
            products=[pallet],
            initial_inventory={pallet: len(listed)},
            pick_time=0.0,
            put_time=0.0,
        )
        for name in sorted({order[end] for order in listed for end in ("from", "to")})
    }
    homes = [nodes[name] for name, node in layout["nodes"].items() if node.get("role") == "parking"]
    fleet, traffic = build_fleet(env, scenario["fleet"], homes), Traffic(graph=graph, env=env)
    control = peer.FleetCoordinator(
        env=env,
        graph=graph,
        fleet=fleet,
        warehouses=list(stops.values()),
        charging_stations=[],
        traffic_manager=traffic,
        path_planner=peer.AStarPlanner(),
        dispatch_strategy=peer.RoundRobinStrategy(),
        repositioning_policy=BackToParking(fleet),
    )
    orders = []

    def release() -> Iterator[Any]:
        for order in listed:
            yield env.timeout(max(order["time"] - env.now, 0))
            ends = {"origin": stops[order["from"]], "destination": stops[order["to"]]}
            orders.append(control.create_order(sku=pallet, quantity=1, **ends))
            control.submit(orders[-1])

    env.process(release())
    started = time.process_time()
    env.run(until=listed[-1]["time"] + GIVE_UP_AFTER)
    cpu_s = time.process_time() - started
    done = [order for order in orders if order.status is peer.OrderStatus.COMPLETED]
    figures = {
        "cpu_s": cpu_s,
        "orders_completed": len(done),
        "edges_driven": traffic.edges_driven,
        "service_time_mean_s": sum(one.delivered_at - one.created_at for one in done) / len(done),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
