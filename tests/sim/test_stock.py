"""The stock's bookkeeping, against a plain search through every stack."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scenarios
from sim.stock import Fate, Stock

METRES = np.array([30.0, 10.0, 20.0])
SHIFT_METRES = 7


def three_lanes(rule, **storage):
    return scenarios.from_mapping(
        {
            "layout": {"grid": ["#SSS#", "#SSS#", "I...O"]},
            "storage": {"lanes": "columns", "levels": 3, "shift_time": 7, "retrieval": rule}
            | storage,
            "fleet": {"count": 1, "speed": 1},
            "demand": {"orders": [{"time": 0, "type": "store", "sku": "a"}]},
        }
    )


def best_by_search(stock, sku, rule):
    ranked = []
    for location, stack in enumerate(stock.stacks):
        for i, load in enumerate(stack):
            if load.sku == sku and load.fate == Fate.STORED:
                to_shift = sum(other.fate == Fate.STORED for other in stack[i + 1 :])
                claimed = len(stack) - i - 1 - to_shift
                key = {
                    "least_buried": (to_shift, claimed),
                    "oldest": (),
                    "nearest": (METRES[location] + SHIFT_METRES * to_shift, claimed),
                }[rule]
                ranked.append((*key, load.number, load))
    return min(ranked)[-1] if ranked else None


@pytest.mark.parametrize("rule", ["least_buried", "oldest", "nearest"])
@given(st.lists(st.tuples(st.sampled_from("ppct"), *[st.integers(0, 2)] * 2), max_size=60))
def test_a_retrieval_claims_the_load_that_its_rule_names(rule, actions):
    stock = Stock(three_lanes(rule), ["a", "b", "c"], lambda _: METRES)
    claimed = []
    for action, sku, location in actions:
        if action == "p" and stock.room_for(sku)[location]:
            stock.reserve(location, sku)
            stock.put(location, sku, 0)
        elif action == "c":
            expected = best_by_search(stock, sku, rule)
            assert stock.claim(sku, 0) is expected
            claimed += [expected] if expected else []
        elif action == "t" and claimed:
            load = claimed.pop(location % len(claimed))
            stock.locate(load, Fate.LEAVING)
            stock.take(load)
        assert stock.slots_for(sku) == 18 - sum(map(len, stock.stacks))


def test_loads_in_front_are_counted_and_a_like_load_is_taken_first():
    stock = Stock(three_lanes("least_buried"), ["a", "b"], lambda _: METRES)

    def put(*skus):
        for sku in skus:
            stock.reserve(0, sku)
            stock.put(0, sku, 0)

    put(0, 1, 1)
    load = stock.claim(0, 0)
    assert stock.locate(load, Fate.BOOKED) == (0, 2)
    put(0, 1)
    assert stock.locate(load, Fate.LEAVING) == (3, 1)


def test_a_single_sku_lane_is_shut_to_others_from_the_first_promise():
    stock = Stock(three_lanes("oldest", single_sku=True), ["a", "b"], lambda _: METRES)
    stock.reserve(1, 0)
    assert stock.room_for(0).tolist() == [True, True, True]
    assert stock.room_for(1).tolist() == [True, False, True]
    assert (stock.slots_for(0), stock.slots_for(1)) == (17, 12)
