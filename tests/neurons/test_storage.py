import math
import re
from pathlib import Path

import numpy as np
import pytest

import analysis
import scenarios
import sim
from sim.policies import BUILT_IN, inputs
from tests.neurons.sites import chosen, corridor, lanes, load, racks, service_time, simulate, stores


def neuron(**keys):
    return {"name": "neuron", **keys}


def inputs_of(mapping, order, *names):
    site = load(mapping, storage=neuron(weights={"travel_in": 1} | dict.fromkeys(names, 0)))
    candidates = analysis.explain(site, order).candidates
    return [[candidate.inputs[name] for candidate in candidates] for name in names]


def test_every_name_has_a_policy():
    assert {part: tuple(kinds) for part, kinds in BUILT_IN.items()} == scenarios.POLICY_NAMES


def test_the_worked_example():
    explanation = analysis.explain("six_locations", 1)
    first = explanation.candidates[0]
    assert (round(first.load, 7), round(first.availability, 7)) == (0.9997113, 0.0002887)
    assert first.shares["stock.rice"] == pytest.approx(3.6 / 7.15)
    assert explanation.chosen == max(explanation.candidates, key=lambda c: c.availability).location


@pytest.mark.parametrize(
    ("storage", "expected"),
    [
        ("closest", "AABB"),
        ("least_loaded", "ABCA"),
        (neuron(weights={}), "AABB"),
        (neuron(weights={"travel_out": 1}), "CCBB"),
        (neuron(weights={"fill": 1}), "ABCA"),
        (neuron(weights={"stock.x": 1}), "ABCC"),
        (neuron(weights={"travel_out": 100}, bias=100), "CCBB"),  # every load rounds to 1
        (neuron(weights={}, locations={"B": {"bias": -1}}), "BBAA"),
        (neuron(weights={"fill": 1}, locations={"A": {"weights": {"fill": -1}}}), "AABC"),
        # travel_out is 1.5, 1 and 0.5, so the availabilities are 0.18, 0.27 and 0.38.
        (neuron(weights={"travel_out": 1}, min_availability=0.25), "BBCC"),
        (neuron(weights={"travel_out": 1}, min_availability=0.9), "CCBB"),
        ({"name": "threshold", "options": {"excitatory": {"fill": 0.4}}}, "ABCA"),
        (
            {
                "name": "threshold",
                "options": {"excitatory": {"fill": 0.4}, "inhibitory": {"travel_out": 1.2}},
            },
            "AABC",
        ),
        ({"name": "perceptron", "weights": {"travel_out": 1}, "bias": -1.2}, "BBCC"),
        (
            {
                "name": "perceptron",
                "weights": {"travel_out": 1},
                "bias": -0.2,
                "options": {"ranges": {"travel_out": [0.5, 1.5]}},
            },
            "CCBB",
        ),
    ],
)
def test_choices_along_a_corridor(storage, expected):
    assert "".join(chosen(corridor(stores("xxyx")), storage=storage)) == expected


def test_distances_are_in_typical_trips():
    assert inputs_of(corridor(stores("x")), 1, "travel_out") == [pytest.approx([1.5, 1, 0.5])]


def test_lane_inputs():
    buries, shifts, opens = inputs_of(lanes(stores("xy")), 2, "buries", "shifts", "opens_lane")
    # The only x has to be dug out: one shift of 20 s, where a typical trip is 2 m at 1 m/s.
    assert (buries, shifts, opens) == ([1, 0, 0], [10, 0, 0], [0, 1, 1])


def test_a_booked_visit_blocks_the_aisle_behind_it():
    mapping = racks(demand={"orders": stores("xx", gap=1)}, storage={"access_time": 60})
    site = load(mapping, storage=neuron(weights={"travel_in": 1, "blocked": 5}))
    blocked = {c.location for c in analysis.explain(site, 2).candidates if c.inputs["blocked"]}
    assert blocked == {f"r{row}c{column}" for row in range(3, 13) for column in (0, 2)}


@pytest.mark.parametrize("name", ["neuron", "closest", "least_loaded", "abc", "duration_of_stay"])
def test_no_sku_is_buried_while_a_lane_is_free(name):
    places = chosen(lanes(stores("xyzzyx")), storage=name)
    assert len(set(places)) == 3
    assert places[:3] == places[:2:-1]


@pytest.mark.parametrize("name", ["neuron", "abc", "duration_of_stay"])
def test_turnover_beats_closest(name):
    assert service_time(simulate(racks("4h"), storage=name)) < 0.95 * service_time(
        simulate(racks("4h"), storage="closest")
    )


@pytest.mark.parametrize("name", ["neuron", "abc", "duration_of_stay"])
def test_turnover_is_learnt_when_nothing_is_stated(name):
    flows = [
        {"from": "I1", "to": "storage", "sku": "fast", "every": 60},
        {"from": "storage", "to": "O1", "sku": "fast", "every": 60},
        {"from": "I1", "to": "storage", "sku": "slow", "every": 400},
    ]
    records = simulate(racks("5h", demand={"flows": flows}), storage=name)
    orders = records.orders
    late = (orders.type == 0) & (orders.done > 4 * 3600)
    depth = records.places.y[orders.destination]
    fast, slow = (depth[late & (orders.sku == records.skus.index(sku))] for sku in ("fast", "slow"))
    assert fast.max() < slow.min()


@pytest.mark.parametrize("name", scenarios.POLICY_NAMES["storage"])
def test_the_future_changes_no_decision(name):
    orders = stores("xyxyzx" * 5, gap=20)
    later = [{"time": 5000 + i, "type": "retrieve", "sku": "x"} for i in range(15)]
    first, second = (
        chosen(racks(demand={"orders": listed}), storage=name)[: len(orders)]
        for listed in (orders, orders + later)
    )
    assert first == second


def test_explaining_and_sampling_leave_the_run_alone():
    site = load(racks())
    plain = sim.simulate(site).orders
    sampled = sim.simulate(site, sim.Recording(replay=True))
    assert np.array_equal(sampled.orders.location, plain.location)
    assert sampled.samples.availability.shape[1] == len(site.layout.locations)
    row = np.flatnonzero(plain.type == 0)[50]
    explanation = analysis.explain(site, row + 1)
    assert explanation.chosen == site.layout.locations[plain.location[row]].name
    for candidate in explanation.candidates:
        assert candidate.load == pytest.approx(1 / (1 + math.exp(-candidate.weighted_sum)))


@pytest.mark.parametrize(
    ("policy", "key", "words"),
    [
        ({"storage": neuron(weights={"fil": 1})}, "storage.weights.fil", "'fill'.*travel_in"),
        ({"storage": neuron(weights={"stock.z": 1})}, "storage.weights.stock.z", "stock.x"),
        ({"storage": neuron(weights={"fill": math.inf})}, "storage.weights.fill", "inf"),
        (
            {"storage": neuron(locations={"A": {"weights": {"x": 1}}})},
            "storage.locations.A.weights.x",
            "travel_in",
        ),
        ({"dispatch": neuron(weights={"fill": 1})}, "dispatch.weights.fill", "drive, wait"),
        ({"routing": neuron(weights={"fill": 1})}, "routing.weights.fill", "oncoming"),
        ({"storage": {"name": "closest", "bias": 1}}, "storage.bias", "no use"),
        ({"routing": {"name": "shortest", "gamma": 0}}, "routing.gamma", "no use"),
        ({"storage": {"name": "threshold", "options": {"treshold": 1}}}, "treshold", "mean"),
        ({"storage": {"name": "threshold", "options": {"threshold": -1}}}, "threshold", "count"),
    ],
)
def test_bad_settings_are_refused(policy, key, words):
    with pytest.raises(scenarios.ScenarioError, match=words) as refusal:
        sim.survey(load(corridor(stores("x")), **policy))
    assert ".".join(refusal.value.key).endswith(key)


def test_the_manual_has_every_input_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/policies.md").read_text(encoding="utf-8")
    rows = set(re.findall(r"^\| `(\w+)` \| ([-\d.]+) \| (.+) \|$", manual, re.MULTILINE))
    assert rows == {
        (name, f"{each.weight:g}", each.meaning)
        for known in inputs.BY_PART.values()
        for name, each in known.items()
    }
