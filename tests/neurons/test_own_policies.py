import re
from pathlib import Path

import numpy as np
import pytest

import scenarios
import sim
from analysis.validator import from_records, validate
from tests.neurons.sites import chosen, corridor, load, racks, service_time, simulate, stores

MANUAL = Path(__file__).parents[2] / "docs/policies.md"
METHODS = {
    "storage": "choose_location(self, load, locations, warehouse)",
    "dispatch": "choose_pair(self, orders, vehicles, warehouse)",
    "routing": "choose_path(self, origin, target, warehouse)",
}


def from_manual(name):
    return re.search(rf"```python\n# {name}\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(from_manual("mine.py"))
    return str(tmp_path / "mine.py")


@pytest.fixture
def answering(tmp_path):
    def policy(part, answer):
        text = f"class Mine:\n    def {METHODS[part]}:\n        return {answer}\n"
        (tmp_path / "mine.py").write_text(text)
        return {part: f"{tmp_path / 'mine.py'}:Mine"}

    return policy


@pytest.mark.parametrize(("soon", "expected"), [(1e9, "CCB"), (0, "AAB")])
def test_the_storage_example(mine, soon, expected):
    storage = {"name": f"{mine}:FastToTheFront", "options": {"soon": soon}}
    assert "".join(chosen(corridor(stores("xxx")), storage=storage)) == expected


def test_the_dispatch_example(mine):
    orders = [*stores("xx", gap=1), {"time": 2, "type": "retrieve", "sku": "x"}]
    done = simulate(corridor(orders), dispatch=f"{mine}:RetrievalsFirst").orders.done
    assert done.argsort().tolist() == [0, 2, 1]


def test_the_routing_example(mine):
    site = load(racks("20min"), routing=f"{mine}:KeepApart")
    records = sim.simulate(site, sim.Recording(trace=True))
    assert validate(from_records(site, records)) == []
    assert np.count_nonzero(records.orders.done > 0) > 20


def test_the_view_is_in_names_and_metres(answering):
    facts = (
        "(load.sku, load.origin, load.metres_to(locations[1]), load.metres_out(locations[0]), "
        "locations[0].stock, locations[0].free_slots, warehouse.metres('C', 'I'), warehouse.time)"
    )
    answer = (
        f"'A' if load.sku == 'x' or {facts} != ('y', 'I', 20, 30, {{'x': 1}}, 1, 30, 200) else 'C'"
    )
    assert chosen(corridor(stores("xy")), **answering("storage", answer)) == ["A", "C"]


def test_own_randomness_follows_the_seed(answering):
    policy = answering("storage", "warehouse.rng.choice(locations)")
    assert len({service_time(simulate(racks("20min"), **policy)) for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("part", "answer", "words"),
    [
        ("storage", "1 / 0", "raised ZeroDivisionError in line 3"),
        ("storage", "__import__('sys').exit(0)", "raised SystemExit"),
        ("storage", "None", "chose None, which is not a location"),
        ("storage", "'A'", "chose 'A', which was not on offer"),
        ("dispatch", "vehicles[0], orders[0]", r"expected is \(order, vehicle\)"),
        ("dispatch", "vars(self).setdefault('pair', (orders[0], vehicles[0]))", "not on offer"),
        ("dispatch", "None", "every vehicle free"),
        ("routing", "'A'", "a list of the names"),
        ("routing", "[origin]", "it leads from 'home' to 'home'"),
        ("routing", "[origin, 'C', target]", "no edge leads from 'home' to 'C'"),
        ("routing", "(1 / 0 for _ in 'x')", "raised ZeroDivisionError"),
    ],
)
def test_a_failing_policy_is_named(answering, part, answer, words):
    with pytest.raises(sim.PolicyError, match=f"the {part} policy mine.py:Mine .*{words}"):
        simulate(corridor(stores("xxx")), **answering(part, answer))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("r0c0 r0c1 r1c1 r2c1 r2c2", "crosses the parking place r1c1"),
        ("r0c0 r0c1 r0c2 r0c1 r0c2 r1c2 r2c2", "passes r0c1 twice"),
    ],
)
def test_a_path_must_be_simple_and_keep_off_parking(answering, path, words):
    mapping = corridor(
        [{"time": 0, "type": "move", "from": "r0c0", "to": "r2c2"}],
        layout={"grid": "...\n.P.\n..."},
    )
    answer = f"'{path}'.split() if origin == 'r0c0' else [origin, 'r0c1', 'r0c0']"
    with pytest.raises(sim.PolicyError, match=words):
        simulate(mapping, **answering("routing", answer))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("class Mine:\n  def (", "line 2"),
        ("class Mien: ...", "did you mean 'Mien'"),
        ("class Mine: ...", "needs the method choose_location"),
    ],
)
def test_a_file_that_holds_no_policy_is_bad_input(tmp_path, text, words):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(scenarios.ScenarioError, match=words):
        sim.survey(load(corridor(stores("x")), storage=f"{tmp_path / 'mine.py'}:Mine"))
