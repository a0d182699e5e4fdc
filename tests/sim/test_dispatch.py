from pathlib import Path

import numpy as np
import pytest

import scenarios
import sim
from analysis.validator import from_records, validate
from benchmarks.mapd import service_time
from sim.records import Recording

MAPD = Path(__file__).parents[3] / "shared/data/mapd"
LINE = {"grid": ["P" + "#" * 39, "." * 40]}


def move(time, origin, destination, **more):
    return {"time": time, "type": "move", "from": origin, "to": destination, **more}


def run(layout, orders, count=1, **fleet):
    fleet = {"count": count, "speed": 1, **fleet}
    site = scenarios.from_mapping({"layout": layout, "fleet": fleet, "demand": {"orders": orders}})
    records = sim.simulate(site, Recording(trace=True))
    assert validate(from_records(site, records)) == []
    return records


@pytest.mark.parametrize("urgency", [{"priority": 1}, {"due": "20min"}])
def test_an_urgent_order_goes_before_a_nearer_one(urgency):
    done = run(LINE, [move(0, "r1c1", "r1c2"), move(0, "r1c38", "r1c39", **urgency)]).orders.done
    assert done[1] == 40 < done[0]


def test_the_earlier_deadline_goes_first():
    orders = [move(0, "r1c1", "r1c2", due="10min"), move(0, "r1c38", "r1c39", due="5min")]
    assert run(LINE, orders).orders.done[1] == 40


def test_a_busy_vehicle_that_ends_nearby_is_preferred_to_a_far_free_one():
    layout = {"grid": ["P" + "#" * 38 + "P", "." * 40]}
    orders = run(layout, [move(0, "r1c1", "r1c4"), move(1, "r1c5", "r1c6")], count=2).orders
    assert orders.vehicle.tolist() == [0, 0]
    assert orders.done.tolist() == [5, 7]


def test_a_burst_at_one_dock_is_served_at_the_dock_s_own_pace():
    layout = {"grid": ["P" * 20, *["." * 20] * 3, "#" * 10 + "O" + "#" * 9]}
    orders = [move(0, f"r2c{n % 20}", "O1") for n in range(60)]
    done = np.sort(run(layout, orders, count=12, load_time=5, unload_time=20).orders.done)
    # A set-down, a step out, a step aside, and two steps in for the next vehicle.
    assert np.diff(done).mean() <= 20 + 4 + 1


def test_an_idle_vehicle_waits_on_open_floor_and_makes_way_for_a_job():
    layout = {"grid": ["P" + "#" * 18 + "P", *["." * 20] * 5]}
    first = move(0, "r3c2", "r3c9")
    waited = run(layout, [first, move(60, "r3c10", "r3c11")], count=2).orders
    assert waited.done[1] == 62
    displaced = run(layout, [first, move(30, "r1c19", "r3c9")], count=2).orders
    assert displaced.done[1] == 30 + 1 + 12


@pytest.mark.skipif(not MAPD.exists(), reason="the pickup-and-delivery data is not here")
@pytest.mark.parametrize(
    ("rate", "vehicles", "published"),
    [("0.2", "50", 23.11), ("2", "30", 88.45), ("10", "10", 431.76)],
)
def test_pickup_and_delivery_beats_published_results(rate, vehicles, published):
    assert 18.152 < service_time(MAPD, rate, vehicles) < published


def test_orders_behind_a_closed_corridor_leave_the_fleet_to_other_work():
    scenario = {
        "layout": LINE,
        "fleet": {"count": 1, "speed": 1},
        "closures": {"nodes": ["r1c20"], "to": "1h"},
        "demand": {"orders": [move(0, "r1c1", "r1c31"), move(60, "r1c2", "r1c3")]},
    }
    done = sim.simulate(scenarios.from_mapping(scenario)).orders.done
    assert done.tolist() == [3600 + 12, 60 + 4]
