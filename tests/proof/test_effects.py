"""Energy, disruption, queueing and accounting, each on a floor small enough to work out by hand."""

import numpy as np
import pytest

from sim.records import Activity, TimeUse

RING = "P#P#P#P#C#\n..........\nI########O\n.........."
BATTERY = {"capacity_kwh": 0.1, "drive_kw": 0.9, "idle_kw": 0.1, "charge_kw": 3}


def ring(count=1, *, every=30, duration="2h", **fleet):
    return {
        "duration": duration,
        "layout": {"grid": RING},
        "fleet": {"count": count, "speed": 1, "load_time": 5, "unload_time": 5, **fleet},
        "demand": {"flows": [{"from": "I1", "to": "O1", "every": every}]},
    }


def moves_of(*ends, time=0):
    return {"orders": [{"time": time, "type": "move", "from": a, "to": b} for a, b in ends]}


def spells(records, activity):
    """Vehicle, start and end of each spell of an activity."""
    rows = records.trace.activities
    for vehicle in np.unique(rows.vehicle):
        mine = rows.vehicle == vehicle
        starts = rows.start[mine]
        chosen = rows.activity[mine] == activity
        for start, end in zip(
            starts[chosen], np.append(starts[1:], records.end)[chosen], strict=True
        ):
            yield vehicle, start, end


def entered(records):
    return [records.places.names[place] for place in records.places.arc_to[records.trace.moves.arc]]


def test_a_trip_is_accounted_for_second_by_second(run):
    records = run(ring(duration=100) | {"demand": moves_of(("I1", "O1"), time=10)})
    use = dict(zip(TimeUse, records.time_use[0], strict=True))
    assert (use[TimeUse.DRIVING_LOADED], use[TimeUse.HANDLING], use[TimeUse.BLOCKED]) == (11, 10, 0)
    assert use[TimeUse.DRIVING_EMPTY] == records.distance[0] - 11
    assert sum(use.values()) == pytest.approx(100)
    assert records.time_on_orders[0] == records.orders.done[0] - 10


def test_the_accounts_agree_with_the_trace_and_with_the_places(run):
    effects = {"battery": BATTERY, "breakdowns": {"every": "20min", "repair": 30}}
    scenario = ring(4, every=20, load_time={"exponential": 8}, **effects)
    records = run(scenario, {"warmup": "30min"})
    use, moves = records.time_use, records.trace.moves
    assert use.sum(axis=1) == pytest.approx([5400] * 4)
    assert (use.sum(axis=0)[: TimeUse.IDLE] > 0).all()
    driven = moves.arrive.clip(1800, 7200) - moves.depart.clip(1800, 7200)
    assert use[:, :2].sum(axis=1) == pytest.approx(np.bincount(moves.vehicle, driven), rel=1e-3)
    assert records.distance.sum() == pytest.approx(driven.sum(), rel=1e-3)
    assert records.blocked.sum() == pytest.approx(use[:, TimeUse.BLOCKED].sum())


def test_energy_drawn_equals_energy_charged(run):
    records = run(ring(every=60, duration="12h", battery=BATTERY))
    use = records.time_use[0] / 3600
    driving, charging = use[:2].sum(), use[TimeUse.CHARGING]
    drawn = 0.9 * driving + 0.1 * (12 - driving - charging)
    assert 3 * charging == pytest.approx(drawn, abs=0.1 + 0.1 * charging)
    assert records.battery_min > 0


def test_a_charger_serves_one_vehicle_at_a_time_and_all_in_turn(run):
    records = run(ring(4, every=25, duration="4h", battery=BATTERY))
    vehicles, starts, ends = np.array(
        sorted(spells(records, Activity.CHARGING), key=lambda s: s[1])
    ).T
    assert (starts[1:] >= ends[:-1]).all()
    assert set(vehicles) == {0, 1, 2, 3}
    assert records.batteries_emptied == 0


def test_idle_vehicles_charge_unasked_and_give_the_charger_up(run):
    records = run(ring(3, every="1d", duration="8h", battery=BATTERY))
    assert (records.time_use[:, TimeUse.CHARGING] > 0).all()
    assert records.battery_min > 0.1


def test_no_job_starts_that_the_battery_cannot_finish(run):
    """A lap takes a third of the battery, so the threshold alone would strand the vehicle."""
    battery = {**BATTERY, "capacity_kwh": 0.02, "charge_below": "1%"}
    records = run(ring(battery=battery))
    assert np.isfinite(records.orders.done).sum() > 80
    assert records.battery_min > 0


def test_a_battery_emptied_by_delays_is_reported_and_work_goes_on(run):
    battery = {**BATTERY, "idle_kw": 0.5, "recovery": 60}
    slow = {"empirical": [*[5] * 19, 1000]}
    records = run(ring(every=300, duration="12h", battery=battery, load_time=slow))
    assert records.batteries_emptied > 0
    assert records.battery_min == 0
    assert np.isfinite(records.orders.done[:-10]).all()


def test_breakdowns_come_at_the_stated_rate_and_hold_the_vehicle_still(run):
    records = run(
        ring(2, duration="12h", breakdowns={"every": "10min", "repair": {"constant": 20}})
    )
    assert records.breakdowns == pytest.approx(2 * 12 * 3600 / 620, rel=0.25)
    broken = records.time_use[:, TimeUse.BROKEN].sum()
    assert broken == pytest.approx(20 * records.breakdowns, abs=40)
    moves = records.trace.moves
    for vehicle, start, end in spells(records, Activity.BROKEN):
        assert not (
            (moves.vehicle == vehicle) & (moves.arrive > start) & (moves.depart < end)
        ).any()


def test_others_go_round_a_broken_vehicle(run):
    """With two ways between the docks, a long repair on one of them delays no other order."""
    scenario = ring(3, every=30, duration="12h", load_time=0, unload_time=0)
    records = run(scenario, {"fleet.breakdowns": {"every": "2h", "repair": {"constant": 600}}})
    moves, orders, checked = records.trace.moves, records.orders, 0
    repairs, places = list(spells(records, Activity.BROKEN)), entered(records)
    between_the_docks = [f"r{row}c{column}" for row in (1, 3) for column in range(1, 9)]
    for vehicle, start, end in repairs:
        driven = np.flatnonzero((moves.vehicle == vehicle) & (moves.arrive <= start))
        alone = sum(since < end and until > start for _, since, until in repairs) == 1
        if alone and len(driven) and places[driven[-1]] in between_the_docks:
            during = (orders.released > start) & (orders.released < end - 300)
            assert (orders.done - orders.released)[during].max() < 200
            checked += 1
    assert checked


def test_the_planner_does_not_know_a_handling_time_in_advance(run):
    """Two runs that differ only in how long the first pick-up takes are alike until one ends."""
    scenario = ring(2, load_time={"uniform": [30, 90]}) | {"demand": moves_of(*[("I1", "O1")] * 2)}
    runs = [run(scenario, {"seed": seed}) for seed in (1, 2)]
    first_ends = [records.orders.picked.min() for records in runs]
    assert first_ends[0] != first_ends[1]
    early = [
        records.trace.moves.depart[records.trace.moves.depart < min(first_ends)] for records in runs
    ]
    assert sorted(early[0]) == sorted(early[1])


@pytest.mark.parametrize(("until", "detour"), [(9, False), (500, True)])
def test_a_closure_is_waited_out_or_driven_round_whichever_is_faster(run, until, detour):
    closure = {"nodes": ["r1c3"], "from": 0, "to": until}
    records = run(ring() | {"demand": moves_of(("r1c0", "r1c4")), "closures": [closure]})
    assert ("r3c5" in entered(records)) is detour
    assert records.orders.done[0] == pytest.approx(29 if detour else 16, abs=1)


def test_an_order_for_a_closed_dock_waits_without_a_vehicle(run):
    closure = {"nodes": ["O1"], "from": 0, "to": 600}
    demand = moves_of(("I1", "O1"), ("r3c2", "r3c7"))
    done = run(ring() | {"demand": demand, "closures": [closure]}).orders.done
    assert done[1] < 60
    assert 600 < done[0] < 660


def test_idle_vehicles_park_near_the_work(run):
    scenario = ring(every=300) | {"layout": {"grid": f"P{'#' * 38}P\n{'.' * 40}\n{'#' * 36}O##I"}}
    orders = run(scenario).orders
    assert (orders.picked - orders.released)[5:].max() <= 2 + 5


@pytest.mark.parametrize("dispatch", ["assignment", "fifo"])
def test_a_far_order_of_low_priority_does_not_starve_under_overload(run, dispatch):
    near = {"name": "near", "from": "r1c0", "to": "r1c2", "every": 10, "priority": 1}
    demand = {"flows": [near], **moves_of(("r1c55", "r1c59"), time=60)}
    scenario = ring(duration="6h") | {
        "layout": {"grid": f"P{'#' * 59}\n{'.' * 60}"},
        "demand": demand,
    }
    orders = run(scenario, {"policy.dispatch": dispatch}).orders
    assert np.isnan(orders.done).sum() > 500
    assert np.isfinite(orders.done[orders.released == 60]).all()


def test_long_narrow_vehicles_pass_in_an_aisle_two_cells_wide(run):
    layout = {"grid": f"P{'#' * 28}P\n{'.' * 30}\n{'.' * 30}", "cell_size": 1.4}
    demand = moves_of(("r1c0", "r1c25"), ("r2c29", "r2c4"))
    scenario = ring(2, length=2.8, width=1.1) | {"layout": layout, "demand": demand}
    assert run(scenario).orders.done == pytest.approx([10 + 26 * 1.4, 10 + 27 * 1.4])
    assert run(scenario, {"fleet.width": 1.5}).orders.done.max() > 60
