import numpy as np
import pytest

import scenarios
from scenarios import ScenarioError
from scenarios.site import OrderType
from sim.demand import draw_demand, is_random

HOUR, DAY = 3600, 86_400
STORE, RETRIEVE, MOVE = OrderType
GRID = "I#SSSSS#O\n.........\nI###P###O"


def site(demand, levels=2000, storage=None, **keys):
    return scenarios.from_mapping(
        {
            "layout": {"grid": GRID},
            "storage": {"levels": levels, **(storage or {})},
            "fleet": {"count": 1, "speed": 1},
            "demand": demand,
            **keys,
        }
    )


def draw(demand, **keys):
    return draw_demand(site(demand, **keys))


def stock_levels(demand, sku=None):
    """The stock at the start, and after each order."""
    mine = np.ones(len(demand.sku), bool) if sku is None else demand.sku == sku
    first = sum(sku in (None, own) for own, _ in demand.first_stock)
    change = (demand.type == STORE) * 1 - (demand.type == RETRIEVE)
    return first + np.cumsum(np.append(0, change * mine))


def stock_at(demand, times):
    return stock_levels(demand)[np.searchsorted(demand.time, times)]


def names(table, indices):
    return [table[index] for index in indices]


def product(**keys):
    return {"products": [{"name": "tissue", "rate": "1000/h", "dwell": "4h", **keys}]}


def test_products_arrive_as_a_poisson_process_on_their_schedule():
    rates = {"0h": "2000/h", "8h": "0/h", "12h": "500/h"}
    demand = draw({**product(rate=rates, dwell="1h", skus=4), "repeat": "24h"}, duration="10d")
    stores = demand.time[demand.type == STORE]
    counts, _ = np.histogram(stores % DAY, [0, 8 * HOUR, 12 * HOUR, DAY])
    assert counts == pytest.approx([160_000, 0, 60_000], rel=0.015)
    gaps = np.diff(stores[stores < 8 * HOUR])
    assert gaps.std() == pytest.approx(gaps.mean(), rel=0.03)
    assert np.bincount(demand.sku[demand.type == STORE]) == pytest.approx([55_000] * 4, rel=0.02)
    assert np.bincount(demand.origin[demand.type == STORE]).max() == pytest.approx(
        110_000, rel=0.02
    )


@pytest.mark.parametrize(
    "dwell", ["4h", {"constant": "4h"}, {"uniform": ["1h", "7h"]}, {"lognormal": ["4h", "4h"]}]
)
def test_littles_law_holds_from_the_first_instant(dwell):
    demand = draw(product(dwell=dwell), duration="12h")
    assert stock_at(demand, np.arange(12) * HOUR) == pytest.approx([4000] * 12, abs=4 * 4000**0.5)


def test_first_stock_is_what_a_repeating_schedule_leaves_at_midnight():
    rates = {"0h": "0/h", "18h": "1000/h", "22h": "0/h"}
    demand = draw({**product(rate=rates), "repeat": "24h"}, duration="3d")
    expected = 4000 * (np.exp(-2 / 4) - np.exp(-6 / 4)) / (1 - np.exp(-24 / 4))
    assert stock_at(demand, [0, DAY, 2 * DAY]) == pytest.approx([expected] * 3, rel=0.1)


def test_a_load_keeps_the_dwell_of_the_time_when_it_came():
    dwell = {"0h": {"constant": "1h"}, "2h": {"constant": "3h"}}
    demand = draw(product(dwell=dwell), duration="8h")
    retrievals = demand.time[demand.type == RETRIEVE]
    assert not ((retrievals > 3 * HOUR) & (retrievals < 5 * HOUR)).any()
    assert demand.mean_times.tolist() == [0, 2 * HOUR]
    assert demand.mean_dwell.tolist() == [[HOUR], [3 * HOUR]]
    assert demand.mean_rate == pytest.approx(1000 / HOUR)


def test_products_never_call_for_a_load_that_has_not_come():
    demand = draw(product(skus=50, rate="100/h", dwell="30min"), duration="24h")
    assert min(stock_levels(demand, sku).min() for sku in range(50)) == 0


def test_a_share_of_the_slots_follows_rate_times_dwell_and_leaves_in_time():
    fast = {"name": "fast", "rate": "300/h", "dwell": "1h"}
    slow = {"name": "slow", "rate": "50/h", "dwell": "2h"}
    demand = draw({"products": [fast, slow]}, storage={"initial": "60%"}, duration="24h")
    assert np.bincount([sku for sku, _ in demand.first_stock]).tolist() == [4500, 1500]
    assert stock_levels(demand)[-1] == pytest.approx(400, abs=80)


def test_a_share_of_the_slots_fills_each_zone_with_its_own_skus():
    zones = {"cold": {"cells": "r0c2:r0c2", "only": ["juice"]}}
    flow = {"from": "storage", "to": "O1", "sku": ["juice", "water"], "rate": "1/h"}
    demand = draw(
        {"flows": [flow]}, levels=10, storage={"initial": "50%", "zones": zones}, duration="1h"
    )
    stock = names(demand.skus, [sku for sku, _ in demand.first_stock])
    assert (stock.count("juice"), stock.count("water")) == (5, 20)


def test_a_share_of_the_slots_covers_what_the_list_retrieves():
    orders = [{"time": 0, "type": "retrieve", "sku": "rare", "quantity": 4}]
    orders += [{"time": 9, "type": "store", "sku": "common", "quantity": 900}]
    demand = draw({"orders": orders}, levels=2, storage={"initial": "50%"})
    assert stock_levels(demand, demand.skus.index("rare")).min() == 0


def test_steady_stock_is_refused_only_if_its_mean_does_not_fit():
    sizes = [
        len(draw(product(rate="10/h", dwell="1h"), levels=2, duration="1h", seed=seed).first_stock)
        for seed in range(10)
    ]
    assert max(sizes) == 10 > min(sizes)
    with pytest.raises(ScenarioError, match="20 loads, and 10 slots"):
        draw(product(rate="10/h", dwell="2h"), levels=2, duration="1h")


def test_listed_stock_with_a_location_is_placed_first(tmp_path):
    (tmp_path / "stock.csv").write_text("sku,quantity,location\na,3,\nb,2,r0c3\n")
    orders = [{"time": 0, "type": "retrieve", "sku": "a"}]
    demand = draw({"orders": orders}, storage={"initial": str(tmp_path / "stock.csv")})
    stock = [(demand.skus[sku], location) for sku, location in demand.first_stock]
    assert stock == [("b", "r0c3")] * 2 + [("a", None)] * 3


def test_each_source_has_chance_of_its_own_and_a_longer_run_begins_alike():
    alone = draw(product(skus=3), duration="2h")
    other = {"name": "other", "rate": "50/h", "dwell": "1h"}
    flow = {"from": "I1", "to": "O1", "rate": "50/h"}
    mixed = draw(
        {"products": [other, *product(skus=3)["products"]], "flows": [flow]}, duration="5h"
    )
    same = (mixed.flow == mixed.flows.index("tissue")) & (mixed.time < 2 * HOUR)
    assert mixed.time[same].tolist() == alone.time.tolist()
    assert names(mixed.skus, mixed.sku[same]) == names(alone.skus, alone.sku)


def test_a_takt_works_its_shifts_in_runs():
    shifts = {"0h": "off", "6h": "90s", "14h": "off"}
    line = {"from": "I1", "to": "storage", "sku": ["still", "juice"], "run": 40, "every": shifts}
    demand = draw({"flows": [line], "repeat": "24h"}, duration="2d")
    shift = 6 * HOUR + 90 * np.arange(320)
    assert demand.time.tolist() == [*shift, *(shift + DAY)]
    assert names(demand.skus, demand.sku) == (["still"] * 40 + ["juice"] * 40) * 8
    assert demand.from_line.all()


def test_a_batch_is_a_truck_that_may_take_any_of_its_doors():
    trucks = {"from": "storage", "to": ["O1", "O2"], "sku": "a", "batch": 33, "every": "1h"}
    demand = draw({"flows": [{**trucks, "due": "45min", "priority": 2}]}, duration="3h")
    assert demand.group.tolist() == [0] * 33 + [1] * 33 + [2] * 33
    assert [names(demand.nodes, doors) for doors in demand.doors] == [["r0c8", "r2c8"]] * 3
    assert (demand.due - demand.time).tolist() == [45 * 60] * 99
    assert set(demand.destination) == {-1}
    assert set(demand.priority) == {2}
    assert not demand.from_line.any()


def test_listed_orders_take_the_docks_in_turn_and_groups_take_doors():
    order = {"time": 0, "type": "store", "sku": "a"}
    orders = [order, {**order, "dock": "I1"}, order, order]
    orders += [{**order, "group": "any"}, {**order, "group": "second", "dock": "I2"}]
    demand = draw({"orders": orders})
    assert names(demand.nodes, demand.origin[:4]) == ["r0c0", "r0c0", "r2c0", "r0c0"]
    doors = [names(demand.nodes, demand.doors[group]) for group in demand.group[4:]]
    assert doors == [["r0c0", "r2c0"], ["r2c0"]]


def test_a_window_starts_with_the_stock_of_its_time():
    orders = [
        {"time": 0, "type": "store", "sku": "a", "quantity": 5},
        {"time": 50, "type": "retrieve", "sku": "a", "quantity": 2},
        {"time": 130, "type": "retrieve", "sku": "a", "due": 190},
        {"time": 200, "type": "retrieve", "sku": "a"},
    ]
    demand = draw({"orders": orders, "window": "100s..200s"})
    assert len(demand.first_stock) == 3
    assert (demand.time.tolist(), demand.due.tolist()) == ([30], [90])


@pytest.fixture(scope="module")
def daily_log(tmp_path_factory):
    """Goods come in the morning and leave in the evening, and the stock grows."""
    rng = np.random.default_rng(1)
    lines = ["id,time,type,sku"]
    for load in range(3000):
        day, sku = rng.integers(10) * DAY, rng.integers(30)
        lines.append(f"in{load},{day + rng.uniform(6, 12) * HOUR:.0f},store,s{sku}")
        if load % 10:
            lines.append(f"out{load},{day + rng.uniform(15, 18) * HOUR:.0f},retrieve,s{sku}")
    path = tmp_path_factory.mktemp("log") / "orders.csv"
    path.write_text("\n".join(lines))
    return site({"log": str(path)}, levels=400)


@pytest.mark.parametrize("scale", [0.3, 0.9, 1.1, 1.5, 2, 3.7])
def test_a_scaled_log_keeps_its_daily_shape_and_its_stock(daily_log, scale):
    plain = draw_demand(daily_log)
    demand = draw_demand(scenarios.vary(daily_log, {"demand.scale": scale}))
    hours = [
        np.histogram(each.time % DAY, np.array([0, 5, 9, 13, 14, 16, 19, 24]) * HOUR)[0]
        for each in (plain, demand)
    ]
    assert hours[1] == pytest.approx(hours[0] * scale, rel=0.04, abs=5)
    assert min(stock_levels(demand, sku).min() for sku in range(30)) == 0
    assert stock_levels(demand).max() <= 2000
    assert len(set(demand.ids)) == len(demand.time)


def test_a_scaled_log_leaves_room_for_its_own_loads(daily_log):
    peak = stock_levels(draw_demand(daily_log)).max()
    levels = int(peak) // 5 + 1
    tight = scenarios.vary(daily_log, {"demand.scale": 2, "storage.levels": levels})
    assert stock_levels(draw_demand(tight)).max() <= 5 * levels + 1


def test_scale_multiplies_rates_takts_and_steady_stock():
    flow = {"name": "takt", "from": "I1", "to": "O1", "every": "60s"}
    demand = draw({**product(), "flows": [flow], "scale": "150%"}, duration="4h")
    assert (demand.type == MOVE).sum() == 360
    assert (demand.type == STORE).sum() == pytest.approx(6000, rel=0.05)
    assert len(demand.first_stock) == pytest.approx(6000, rel=0.05)


def test_too_many_orders_are_refused():
    with pytest.raises(ScenarioError, match="over the limit"):
        draw({"flows": [{"from": "I1", "to": "O1", "every": "0.01s"}]}, duration="300d")


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, False),
        ({"storage.initial": "50%"}, False),
        ({"demand.flows.0.to": ["O1", "O2"]}, True),
        ({"fleet.load_time": {"uniform": [1, 2]}}, True),
        ({"stations": {"O1": {"unload_time": {"exponential": 5}}}}, True),
        ({"fleet.breakdowns": {"every": "1h", "repair": "1min"}}, True),
        ({"policy.storage": "random"}, True),
        ({"demand.products": product()["products"]}, True),
    ],
)
def test_is_random(overrides, expected):
    takt = site({"flows": [{"from": "I1", "to": "O1", "every": "60s"}]}, duration="1h")
    assert is_random(scenarios.vary(takt, overrides)) is expected
