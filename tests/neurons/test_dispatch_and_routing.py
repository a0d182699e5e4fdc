import networkx as nx
import numpy as np
import pytest

import scenarios
import sim
from analysis.validator import from_records, validate
from sim.floor import compile_floor
from sim.floor.travel import Travel
from sim.policies.q_routes import QRoutes
from tests.neurons.sites import corridor, load, racks, service_time, simulate, stores


def two_vehicles(moves):
    """Vehicle 1 parks at the west end of a hall, and vehicle 2 at the east end."""
    return {
        "layout": {"grid": "P..........P\n#..........#\n#I########O#"},
        "fleet": {"count": 2, "speed": 1, "load_time": 5, "unload_time": 5},
        "demand": {"orders": [{"time": 0, "type": "move", "from": a, "to": b} for a, b in moves]},
    }


@pytest.mark.parametrize(
    ("dispatch", "vehicle"),
    [
        ("nearest", 0),
        ("fifo", 0),
        ("neuron", 0),
        ({"name": "neuron", "weights": {"drive": -1}}, 1),
        ({"name": "neuron", "weights": {"drive": 1, "idle_remote": -2}}, 1),
    ],
)
def test_which_vehicle_goes(dispatch, vehicle):
    assert simulate(two_vehicles([("I1", "O1")]), dispatch=dispatch).orders.vehicle[0] == vehicle


@pytest.mark.parametrize(("dispatch", "first"), [("fifo", 0), ("nearest", 1)])
def test_which_order_goes_first(dispatch, first):
    mapping = two_vehicles([("O1", "I1"), ("I1", "O1")])
    mapping["fleet"]["count"] = 1
    assert simulate(mapping, dispatch=dispatch).orders.picked.argmin() == first


@pytest.mark.parametrize(
    "routing",
    [
        "neuron",
        {"name": "neuron", "weights": {"wait": -3, "bookings": 40, "aisle": -9}, "bias": 700},
        "q_learning",
        {"name": "q_learning", "episodes": 3},
        {"name": "q_learning", "gamma": 0},
    ],
)
@pytest.mark.parametrize("physics", [{}, {"acceleration": 0.5, "turn_time": 1}])
def test_any_routes_are_safe_and_arrive(routing, physics):
    mapping = racks("20min")
    mapping["fleet"] |= physics
    site = load(mapping, routing=routing, dispatch="neuron")
    records = sim.simulate(site, sim.Recording(trace=True))
    assert validate(from_records(site, records)) == []
    assert records.orders.done[0] > 0


def test_the_routing_neuron_gets_round_traffic():
    mapping = racks(storage={"access_time": 20})
    neuron, shortest = (service_time(simulate(mapping, routing=r)) for r in ("neuron", "shortest"))
    assert neuron < 0.95 * shortest


@pytest.mark.parametrize("routing", ["shortest", "neuron", "q_learning", {"gamma": 0.8}])
def test_a_lone_vehicle_takes_the_shortest_paths(routing):
    routing = routing if isinstance(routing, str) else {"name": "q_learning", **routing}
    overrides = {"policy.routing": routing, "fleet.count": 1, "duration": "1h", "warmup": 0}
    site = scenarios.load("steady", overrides)
    records = sim.simulate(site)
    orders, names = records.orders, records.places.names
    done = np.flatnonzero(orders.done > 0)
    ends = [(names[orders.origin[row]], names[orders.destination[row]]) for row in done]
    metres = [nx.shortest_path_length(site.layout.graph, *pair, "length") for pair in ends]
    assert len(done) > 30
    assert (orders.drop_start - orders.picked)[done] == pytest.approx(metres)


def test_q_learning_leaves_out_places_that_cannot_reach_the_target():
    mapping = corridor(stores("x"))
    mapping["layout"]["nodes"]["spare"] = {"x": 0, "y": 5, "role": "parking"}
    mapping["layout"]["edges"] += [["spare", "I"], ["spare", "home"]]
    site = load(mapping, routing="q_learning")
    floor = compile_floor(site, [])
    values = QRoutes(floor, Travel(floor, site.layout), None, None).values(floor.index["C"])
    assert values[np.isfinite(values)].min() > -40  # no way to C is longer than 37 m
