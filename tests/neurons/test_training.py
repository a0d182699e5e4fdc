import json
from pathlib import Path

import pytest

import analysis
import scenarios
import sim
from analysis.experiments.runner import Runner
from analysis.training.cases import Bench, policy_of, split_demand
from run_sim import main
from tests.neurons.sites import corridor, load, racks, service_time, stores

QUICK = {"generations": 1, "replications": 2, "jobs": 1, "plots": False}


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return ended.value.code, *capsys.readouterr()


@pytest.fixture
def site_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("site.yaml").write_text(json.dumps(racks("20min")))
    return "site.yaml"


def test_training_mends_bad_weights():
    site = load(racks("1h"), storage={"name": "neuron", "weights": {"travel_out": -0.3}})
    result = analysis.train(site, **(QUICK | {"generations": 5, "replications": 4}))
    trained, start, baseline = result.judgement.contenders
    assert start.finding == "better"
    assert trained.figure.mean < 0.9 * start.figure.mean
    assert baseline.policy.split()[0] in ("abc", "duration_of_stay")


def test_the_command_writes_a_policy_that_runs_and_resumes(site_file, capsys):
    arguments = ["train", site_file, "--part", "storage,dispatch,routing", "--out", "p.yaml"]
    arguments += ["--generations", 1, "--replications", 2, "--jobs", 1]
    status, out, _ = command(capsys, *arguments)
    text = Path("p.yaml").read_text()
    assert status == 0
    assert "best baseline" in out
    assert Path("p-training/learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert service_time(sim.simulate(scenarios.load(site_file, {"policy": "p.yaml"}))) > 0

    again = json.loads(command(capsys, *arguments, "--json", "--no-plots")[1])
    assert again["simulated"] == 0
    assert {keys["name"] for keys in again["learnt"].values()} == {"neuron"}
    assert Path("p.yaml").read_text() == text

    Path("p.yaml").write_text(text + "# mine now\n")
    status, _, err = command(capsys, *arguments)
    assert (status, "will not replace" in err) == (2, True)


def test_it_says_when_it_did_not_win_and_leaves_idle_weights_alone():
    site = load(corridor(stores("xxxx")), dispatch={"name": "neuron", "weights": {"drive": 1}})
    result = analysis.train(site, "dispatch", **QUICK)
    assert not result.won
    assert "did not win" in result.text
    assert {name for name, w in result.policy["dispatch"]["weights"].items() if w} == {"drive"}


def test_open_orders_count_at_their_age():
    # One load is stored in 25 s, and a retrieval that has no stock waits for the whole 1,000 s.
    orders = [*stores("x"), {"time": 0, "type": "retrieve", "sku": "y"}]
    site = load(corridor(orders, duration=1000), storage="closest")
    with Runner(jobs=1) as runner:
        bench = Bench(runner, site, "service_time_mean_s")
        assert bench.losses({"": policy_of(site)}, [1], "")[0] == (25 + 1000) / 2


@pytest.mark.parametrize(
    ("window", "judge_on", "training", "held_out"),
    [
        (None, None, (0, 1000), (1000, float("inf"))),
        ("0..600", None, (0, 600), (600, float("inf"))),
        ("1000..", None, (1000, 1500), (1500, float("inf"))),
        (None, "1200..1800", (0, 1200), (1200, 1800)),
        ("1000..", "0..1000", (1000, float("inf")), (0, 1000)),
    ],
)
def test_listed_orders_are_split_in_time(window, judge_on, training, held_out):
    site = scenarios.vary(load(corridor(stores("x" * 11), capacity=9)), {"demand.window": window})
    split = split_demand(site, judge_on)
    assert split.training.scenario.demand.window == training
    assert split.held_out.scenario.demand.window == held_out


@pytest.mark.parametrize("unit", ["threshold", "perceptron"])
def test_a_classifier_is_fitted_and_beats_closest(unit, tmp_path):
    site, out = load(racks("2h"), storage=unit), tmp_path / "p.yaml"
    result = analysis.train(site, out=out, **(QUICK | {"plots": True}))
    score = result.summary["classifier"]["held_out"]
    assert score["accuracy"] > max(0.85, 1 - score["saturated_share"])
    assert score["loss"] == round((1 - score["accuracy"]) * score["examples"])
    assert (tmp_path / "p-training/decision_boundary.png").exists()
    trained, closest = (
        service_time(sim.simulate(scenarios.vary(site, {"policy": policy})))
        for policy in (str(out), {"storage": "closest"})
    )
    assert trained < closest


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--part", "storge"], "did you mean 'storage'"),
        (["--figure", "on_time"], "no order has a `due` time"),
        (["--generations", "0"], "--generations"),
        (["--judge-on", "1d..2d"], "no log"),
        (["--out", "site.yaml"], "it is an input"),
        (["--out", "."], "not a folder"),
        (["--set", "policy.storage.weights.fil=1"], "did you mean 'fill'"),
    ],
)
def test_bad_input_is_refused_before_any_run(site_file, capsys, arguments, words):
    status, _, err = command(capsys, "train", site_file, "--out", "p.yaml", *arguments)
    assert (status, words in err) == (2, True), err
    assert not Path("p-training").exists()


def test_explain_shows_shares_and_draws_the_floor(site_file, capsys):
    status, out, _ = command(capsys, "explain", "six_locations", "--order", 1, "--out", "why")
    assert status == 0
    assert "0.9997113" in out
    assert "Share of the sum" in out
    assert Path("why/availability.png").read_bytes().startswith(b"\x89PNG")
