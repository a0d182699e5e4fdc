import pickle
import subprocess
import sys

import pytest

import scenarios
from scenarios import ScenarioError

WEIGHTS = "policy: {storage: {name: neuron, weights: {fill: 2}}}\ndemand:"


def test_vary_shares_what_is_untouched_and_leaves_the_original(written):
    site = scenarios.load(written())
    varied = scenarios.vary(site, {"fleet.count": 5, "demand.products.tea.rate": "2/h"})
    assert (varied.scenario.fleet.count, site.scenario.fleet.count) == (5, 2)
    assert varied.layout is site.layout
    assert varied.listed is site.listed
    assert scenarios.vary(site, {"storage.levels": 3}).layout.locations[0].capacity == 3
    assert scenarios.vary(site, {}).scenario == site.scenario


def test_a_pickled_site_varies_without_its_files(written, tmp_path):
    files = {
        "floor.txt": "SSS\nI.O",
        "log.csv": "time,type,sku\n0,store,a\n",
        "stock.csv": "sku,quantity\na,1\n",
        "mine.py": "raise SystemExit",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    keys = ["layout.file", "demand.log", "storage.initial", "policy.storage"]
    names = [str(tmp_path / name).replace(".py", ".py:Mine") for name in files]
    site = scenarios.load(
        written("#SSSS", "#SSS#"),
        dict(zip(keys, names, strict=True))
        | {"storage.lanes": "columns", "layout.roles.storage": "r1c1"},
    )
    assert {path.name for path in site.inputs} == {*files, "hall.yaml"}
    for path in site.inputs:
        path.unlink()
    varied = scenarios.vary(pickle.loads(pickle.dumps(site)), {"seed": 9, "storage.levels": 3})
    assert varied.policy_sources == {varied.scenario.policy.storage.name: "raise SystemExit"}
    assert (varied.listed.skus, varied.stock) == (("a",), site.stock)


def test_vary_finds_a_need_in_a_part_that_was_dropped(site_with):
    site = site_with("I.O#..")
    order = {"time": 0, "type": "move", "from": "r0c4", "to": "r0c5"}
    assert set(scenarios.vary(site, {"demand.orders": [order]}).layout.graph) == {"r0c4", "r0c5"}


def test_naming_the_scenarios_own_policy_keeps_its_settings(written):
    site = scenarios.load(written("demand:", WEIGHTS))
    same, other = (scenarios.vary(site, {"policy.storage": name}) for name in ("neuron", "closest"))
    assert same.scenario.policy.storage.weights == {"fill": 2}
    assert other.scenario.policy.storage.weights is None


def test_keys_reach_under_a_bare_name_and_into_names_with_dots(written):
    overrides = {"policy.routing": "q_learning", "policy.routing.gamma": "0.8"}
    overrides["policy.storage.weights.stock.tea"] = 3
    policy = scenarios.load(written(), overrides).scenario.policy
    assert (policy.routing.name, policy.routing.gamma) == ("q_learning", 0.8)
    assert policy.storage.weights == {"stock.tea": 3}


def test_a_path_counts_from_where_it_was_given(written, tmp_path, monkeypatch):
    path = written("demand:", "policy: tuned.yaml\ndemand:")
    (tmp_path / "tuned.yaml").write_text("dispatch: fifo")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "tuned.yaml").write_text("routing: shortest\ndispatch: nerest")
    monkeypatch.chdir(elsewhere)
    assert scenarios.load(path, {"policy.storage": "abc"}).scenario.policy.dispatch.name == "fifo"
    with pytest.raises(ScenarioError, match=r"tuned\.yaml, line 2: policy\.dispatch: .*'nearest'"):
        scenarios.load(path, {"policy": "tuned.yaml"})


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("fleet.cuont", "did you mean 'count'"),
        ("fleet.count.x", "single value"),
        ("demand.products.tee.rate", "did you mean 'tea'"),
        ("fleet..count", "expected a key"),
    ],
)
def test_a_bad_override_is_not_blamed_on_the_file(written, key, words):
    with pytest.raises(ScenarioError, match=f"^override: .*{words}"):
        scenarios.load(written(), {key: 1})


def test_values_from_the_command_line():
    assert scenarios.parse_value("{sku: [007, no], due: null}") == {
        "sku": ["007", "no"],
        "due": None,
    }


def test_options_of_a_policy_get_their_natural_types(written, tmp_path):
    options = "{a: 3, b: 1e3, c: true, d: '3', e: 007, f: [0.5], g: '1e3'}"
    site = scenarios.load(
        written("demand:", f"policy: {{storage: {{options: {options}}}}}\ndemand:")
    )
    expected = {"a": 3, "b": 1000, "c": True, "d": "3", "e": "007", "f": [0.5], "g": "1e3"}
    assert site.scenario.policy.storage.options == expected
    (tmp_path / "again.yaml").write_text(scenarios.dump(site))
    assert scenarios.load(tmp_path / "again.yaml").scenario == site.scenario


@pytest.mark.parametrize("name", scenarios.bundled())
def test_bundled_scenarios_are_clean_and_their_dumps_repeat_them(name, tmp_path):
    site = scenarios.load(name, {"seed": 5, "demand.scale": 2 / 3})
    (tmp_path / "again.yaml").write_text(scenarios.dump(site, tmp_path), encoding="utf-8")
    assert scenarios.load(tmp_path / "again.yaml").scenario == site.scenario
    assert scenarios.load(name).notes == ()


def test_a_dump_moves_with_its_project(site_with, tmp_path):
    project = tmp_path / "project"
    (project / "out").mkdir(parents=True)
    (project / "floor.txt").write_text("I.O")
    site = site_with({"file": "project/floor.txt"})
    (project / "out/scenario.yaml").write_text(scenarios.dump(site, project / "out"))
    moved = project.rename(tmp_path / "moved")
    assert len(scenarios.load(moved / "out/scenario.yaml").layout.graph) == 3


def test_a_dump_keeps_a_grid_that_starts_with_spaces(site_with, tmp_path):
    site = site_with("  I \n..O.")
    (tmp_path / "again.yaml").write_text(scenarios.dump(site))
    assert scenarios.load(tmp_path / "again.yaml").layout.aliases == {"I1": "r0c2", "O1": "r1c2"}


def test_a_small_scenario_imports_no_table_or_plot_library():
    code = "import sys, scenarios; scenarios.load('demo'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "scipy", "matplotlib", "numba"} & set(modules)
