"""Cases with a known answer: queues, Little's law, trips and the hand formula for a fleet."""

from itertools import pairwise
from math import factorial, sqrt

import numpy as np
import pytest

import scenarios
import sim
from sim.records import TimeUse


def waits_at_one_spot(count, rate, handling, duration, routing):
    """Travel takes microseconds, so that an order's service time is its handling."""
    nodes = {"A": [0, 0], "B": [1, 0]}
    nodes |= {f"P{n}": {"x": 0, "y": n + 1, "role": "parking"} for n in range(count)}
    edges = [{"from": "A", "to": name, "length": 0.01} for name in nodes if name != "A"]
    scenario = {
        "duration": duration,
        "layout": {"nodes": nodes, "edges": edges},
        "fleet": {"count": count, "speed": 10, "load_time": handling, "spacing": "tight"},
        "demand": {"flows": [{"from": "A", "to": "B", "rate": f"{rate}/s"}]},
        "policy": {"dispatch": "fifo", "routing": routing},
    }
    orders = sim.simulate(scenarios.from_mapping(scenario)).orders
    served = np.isfinite(orders.done)
    return orders.released[served], orders.pick_start[served], orders.done[served]


def assert_within_chance(samples, expected):
    """Within three standard errors by batch means, and those errors are small enough to tell."""
    means = [batch.mean() for batch in np.array_split(samples, 20)]
    error = np.std(means, ddof=1) / sqrt(len(means))
    assert error < 0.07 * expected
    assert samples.mean() == pytest.approx(expected, abs=3 * error)


@pytest.mark.parametrize(
    ("handling", "second_moment"), [(50, 2500), ({"uniform": [0, 100]}, 10_000 / 3)]
)
def test_pollaczek_khinchine(handling, second_moment):
    released, began, done = waits_at_one_spot(1, 0.01, handling, "8d", "fastest")
    assert_within_chance(began - released, 0.01 * second_moment / (2 * (1 - 0.01 * 50)))
    assert began[1:] == pytest.approx(np.maximum(released[1:], done[:-1]), abs=0.01)  # Lindley


def test_erlang_c():
    servers, rate, mean = 3, 0.03, 60
    offered = rate * mean
    queued = offered**servers / factorial(servers) / (1 - offered / servers)
    chance = queued / (queued + sum(offered**n / factorial(n) for n in range(servers)))
    released, began, _ = waits_at_one_spot(servers, rate, {"exponential": mean}, "8d", "free_flow")
    assert_within_chance(began - released, chance * mean / (servers - offered))
    assert_within_chance(began - released > 0.01, chance)


def test_littles_law_for_stock(run):
    records = run(
        {
            "duration": "48h",
            "layout": {"grid": "#SSSSSSSS#\nI........O\n..........\n#P#P#P#P##"},
            "storage": {"levels": 30},
            "fleet": {"count": 3, "speed": 1, "load_time": 2, "unload_time": 2},
            "demand": {"products": [{"name": "box", "skus": 3, "rate": "60/h", "dwell": "1h"}]},
        }
    )
    orders, times = records.orders, np.arange(0, 48 * 3600, 60)
    came = np.searchsorted(np.sort(orders.done[orders.type == 0]), times)
    left = np.searchsorted(np.sort(orders.picked[orders.type == 1]), times)
    assert_within_chance(records.stock_start.sum() + came - left, 60)


def rest_to_rest(metres, speed, acceleration, braking):
    ramps = (1 / acceleration + 1 / braking) / 2
    if metres < speed**2 * ramps:
        return 2 * sqrt(metres * ramps)
    return metres / speed + speed * ramps


def trip(points, edge=None, **fleet):
    """One vehicle parks 10 m behind the first point, and carries a load to the last."""
    nodes = {"home": {"x": -10, "y": 0, "role": "parking"}}
    nodes |= {f"n{index}": list(point) for index, point in enumerate(points)}
    edges = [{"from": tail, "to": head} for tail, head in pairwise(nodes)]
    edges[-1] |= edge or {}
    return {
        "layout": {"nodes": nodes, "edges": edges},
        "fleet": {"count": 1, "speed": 2, "load_time": 1, "unload_time": 1, **fleet},
        "demand": {"orders": [{"time": 0, "type": "move", "from": "n0", "to": list(nodes)[-1]}]},
    }


def carrying_time(records):
    return records.orders.done[0] - 1 - records.orders.picked[0]


@pytest.mark.parametrize("stops", [[0.4], [3], [1, 2, 3], [50], [0.3, 7, 7.9, 31.4], range(1, 120)])
@pytest.mark.parametrize(("acceleration", "braking"), [(0.5, 0.5), (0.3, 1.1)])
def test_a_straight_run_takes_the_closed_form_time(run, stops, acceleration, braking):
    points = [(0, 0), *((x, 0) for x in stops)]
    records = run(trip(points, acceleration=acceleration, deceleration=braking, loaded_speed=1.5))
    fetching = rest_to_rest(10, 2, acceleration, braking)
    assert records.orders.picked[0] - 1 == pytest.approx(fetching, abs=1e-3)
    carrying = rest_to_rest(stops[-1], 1.5, acceleration, braking)
    assert carrying_time(records) == pytest.approx(carrying, abs=1e-3)


@pytest.mark.parametrize(("corner", "degrees"), [((20, 5), 90), ((23, 3), 45), ((17, -3), 135)])
def test_a_corner_costs_a_stop_and_its_share_of_the_turn_time(run, corner, degrees):
    records = run(trip([(0, 0), (20, 0), corner], acceleration=0.5, turn_time=3))
    legs = [20, np.hypot(corner[0] - 20, corner[1])]
    expected = sum(rest_to_rest(leg, 2, 0.5, 0.5) for leg in legs) + 3 * degrees / 90
    assert carrying_time(records) == pytest.approx(expected, abs=1e-3)


def test_reversing_out_of_a_dead_end_is_two_right_angles(run):
    scenario = trip([(0, 0), (8, 0)], turn_time=3)
    scenario["demand"]["orders"][0] |= {"from": "n1", "to": "n0"}
    assert carrying_time(run(scenario)) == pytest.approx(2 * 3 + 8 / 2, abs=1e-3)


def test_a_vehicle_slows_for_a_speed_limit_without_stopping(run):
    records = run(trip([(0, 0), (30, 0), (40, 0)], {"speed_limit": 0.5}, acceleration=0.5))
    up, down, cruise = 2 / 0.5, 1.5 / 0.5, (30 - 4 - 3.75) / 2
    expected = up + cruise + down + (10 - 0.25) / 0.5 + 0.5 / 0.5
    assert carrying_time(records) == pytest.approx(expected, abs=1e-3)


def test_a_door_adds_its_delay_once(run):
    assert carrying_time(run(trip([(0, 0), (30, 0)], {"delay": 7}))) == pytest.approx(22, abs=1e-3)


def test_vehicles_follow_each_other_along_a_long_edge(run):
    scenario = trip([(0, 0), (200, 0)], count=2)
    scenario["layout"]["nodes"]["second"] = {"x": 0, "y": 10, "role": "parking"}
    scenario["layout"]["edges"] += [["second", "n0"], ["n1", "out"]]
    scenario["layout"]["nodes"]["out"] = {"x": 200, "y": 5, "role": "parking"}
    scenario["demand"]["orders"][0]["quantity"] = 2
    assert np.ptp(run(scenario).orders.done) < 15


@pytest.mark.parametrize(("count", "served_per_h"), [(3, 3 * 3600 / 140), (4, 90), (5, 90)])
def test_a_takt_on_a_loop_needs_cycle_time_x_rate_vehicles(run, count, served_per_h):
    """A lap is 120 m and 20 s of handling, so a load every 40 s needs 3.5 vehicles."""
    corners = {"A": [0, 0], "b": [40, 0], "B": [40, 20], "c": [0, 20], "gate": [0, 4]}
    edges = [{"from": a, "to": b, "one_way": True} for a, b in pairwise([*corners, "A"])]
    bays = {f"P{n}": {"x": -2, "y": 2 * n, "role": "parking"} for n in range(count)}
    edges += [{"from": "gate", "to": bay, "length": 0.5} for bay in bays]
    records = run(
        {
            "duration": "7h",
            "warmup": "1h",
            "layout": {"nodes": corners | bays, "edges": edges},
            "fleet": {"count": count, "speed": 1, "load_time": 10, "unload_time": 10},
            "demand": {"flows": [{"from": "A", "to": "B", "every": 40}]},
        }
    )
    assert (records.orders.done > 3600).sum() / 6 == pytest.approx(served_per_h, rel=0.01)
    handling = records.time_use[:, TimeUse.HANDLING].sum() / 6
    assert handling == pytest.approx(20 * served_per_h, rel=0.01)
