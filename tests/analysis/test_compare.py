import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import analysis
import scenarios
from analysis.cli.studies import parse_vary
from analysis.experiments.trials import replication_seeds
from analysis.studies.statistics import around, estimate, paired_difference
from analysis.studies.variants import combinations
from tests.analysis.support import hall, line

MEAN = "service_time_mean_s"


def findings(result):
    return {d.variant: d.finding for d in result.contrasts if d.figure == result.figure}


def log(days):
    """Pairs of orders, so that the second waits, and more of them from day to day."""
    times = [day * 86_400 + hour * 3_600 for day in range(days) for hour in range(0, 24, 6)]
    times = [time for time in times for _ in range(2 + time // 86_400)]
    orders = [{"time": time, "type": "move", "from": "A", "to": "B"} for time in times]
    return line() | {"duration": None, "demand": {"orders": orders}}


def test_intervals_follow_students_table():
    values = np.array([1.0, 2, 3, 4, 5, np.nan])
    error = np.sqrt(2.5 / 5)
    assert estimate(values).half_width == pytest.approx(2.776 * error, rel=1e-3)
    # Five comparisons share the 5%, which is the table's column for 1%.
    assert paired_difference(values + 10, np.full(6, 10), 5).high == pytest.approx(
        3 + 4.604 * error, rel=1e-3
    )


def test_a_busy_week_counts_for_more_than_a_quiet_one():
    values = around(12.5, np.array([10.0, 20, np.nan]), np.array([300.0, 100, 0]))
    assert values[:2].tolist() == [12.5 - 2.5 * 1.5, 12.5 + 7.5 * 0.5]
    assert np.isnan(values[2])


def test_studies_with_neighbouring_seeds_share_no_run():
    series = [replication_seeds(1, 50), replication_seeds(2, 50), replication_seeds(1, 50, "fresh")]
    assert len({seed for seeds in series for seed in seeds}) == 150
    assert series[0][:5] == replication_seeds(1, 5)
    assert series[0][0] == 1


def test_variants_meet_the_same_demand_and_get_a_verdict():
    result = analysis.compare(
        line("40/h", "1h"), {"fleet.speed": [1, 2, 0.8]}, replications=6, jobs=1
    )
    released = result.runs.group_by("replication").agg(pl.col("orders_released").n_unique())
    assert released["orders_released"].to_list() == [1] * 6
    assert result.runs["orders_released"].n_unique() > 1
    assert findings(result) == {"fleet.speed=2": "better", "fleet.speed=0.8": "worse"}
    assert result.best == "fleet.speed=2"
    assert result.runs[MEAN][0] == analysis.run(line("40/h", "1h")).summary[MEAN]
    assert result.means.filter(figure=MEAN)["mean"][0] == pytest.approx(
        result.runs[MEAN][:6].mean()
    )
    assert result.differences.filter(figure=MEAN)["high"][0] < 0


def test_chance_alone_is_no_clear_difference():
    result = analysis.compare(line("40/h", "1h"), {"seed": [1, 2]}, replications=5, jobs=1)
    assert result.best is None
    assert "no clear difference" in result.verdict[0]


def test_a_bound_never_wins_and_the_same_routes_are_identical():
    vary = {"policy.routing": ["free_flow", "fastest"], "name": ["a", "b"]}
    result = analysis.compare(hall(duration="20min"), vary, replications=3, jobs=1)
    assert result.baseline == "routing=fastest, name=a"
    assert list(findings(result).values()) == ["lower bound", "lower bound", "identical"]
    assert result.best is None


def test_overload_cannot_win_on_service_time():
    """Most of the overloaded variant's orders never finish, and a few short ones flatter it."""
    scenario = line("60/h", "30min", load_time=5, unload_time=5)
    result = analysis.compare(scenario, {"demand.scale": [9, 4]}, replications=4, jobs=1)
    assert [variant.overloaded for variant in result.variants] == [True, True]
    assert findings(result) == {"demand.scale=4": "overloaded"}
    assert result.best is None


def test_precision_adds_replications_until_the_interval_is_tight():
    result = analysis.compare(line("40/h", "30min"), precision="5%", replications=3, jobs=1)
    found = result.variants[0].estimates[MEAN]
    assert found.count > 10
    assert found.half_width <= 0.05 * found.mean


def test_a_log_runs_once_and_is_paired_day_by_day():
    result = analysis.compare(log(5), {"fleet.speed": [1, 2]}, replications=20, jobs=1)
    assert (result.basis, len(result.runs)) == ("day", 2)
    assert "Nothing in this scenario is random" in result.notes[0]
    gap = result.contrasts[0].estimate
    assert gap.count == 5
    assert gap.low < gap.mean < gap.high < 0
    assert gap.mean == pytest.approx(result.runs[MEAN][1] - result.runs[MEAN][0])


def test_a_short_log_gets_no_interval():
    result = analysis.compare(log(1), {"fleet.speed": [1, 2]}, jobs=1)
    assert result.contrasts[0].estimate.low is None
    assert "on this demand" in result.verdict[0]


def test_all_variants_get_one_automatic_warmup():
    scenario = line("50/h", "2h") | {"warmup": "auto"}
    result = analysis.compare(scenario, {"fleet.speed": [1, 3]}, replications=2, jobs=1)
    (warmup,) = {variant.site.scenario.warmup for variant in result.variants}
    assert 0 <= warmup <= 3_600


def test_bays_that_only_one_variant_needs_are_named():
    result = analysis.compare(
        line(duration="5min"), {"fleet.count": [1, 2]}, replications=2, jobs=1
    )
    assert any(note.startswith("With fleet.count=2") and "bay" in note for note in result.notes)


def test_naming_the_scenarios_own_policy_keeps_its_weights():
    site = scenarios.load("six_locations")
    own, other = combinations(site, {"policy.storage": ["neuron", "closest"]})
    assert own.site.scenario.policy == site.scenario.policy
    assert other.site.scenario.policy.storage.name == "closest"


def test_commas_inside_brackets_do_not_split():
    varied = parse_vary(["fleet.load_time=5s, {uniform: [5s, 15s]}", "fleet.count=2..4"])
    assert varied["fleet.load_time"] == ["5s", {"uniform": ["5s", "15s"]}]
    assert list(varied["fleet.count"]) == [2, 3, 4]


def test_the_command_writes_runs_a_summary_and_plots(neurohaul):
    said = neurohaul(
        "compare",
        line(duration="20min"),
        "--vary",
        "demand.scale=50%,100%",
        "--replications",
        2,
        "--jobs",
        1,
        "--out",
        "out",
        "--json",
    )
    assert said.status == 0
    assert json.loads(said.out) == json.loads(Path("out/comparison.json").read_text())
    runs = pl.read_csv("out/runs.csv")
    assert runs.select("demand.scale", "replication").rows() == [
        ("50%", 1),
        ("50%", 2),
        ("100%", 1),
        ("100%", 2),
    ]
    plots = {"comparison", "by_demand_scale", "throughput", "offered_load", "service_times"}
    assert plots <= {path.stem for path in Path("out").glob("*.png")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "fleet.cuont=1,2"], "count"),
        (["--vary", "fleet.count=1,-2"], "--vary fleet.count=-2"),
        (["--vary", "policy.routing=shortest,fastets"], "fastest"),
        (["--vary", "fleet.count=1,1"], "twice"),
        (["--vary", "fleet.count=1,"], "empty"),
        (["--vary", "fleet.count=1..999999"], "limit"),
        (["--figure", "feed.wiat_max_s"], "feed.wait_max_s"),
        (["--precision", "2"], "2%"),
        (["--replications", "0"], "--replications"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_runs(neurohaul, arguments, message):
    said = neurohaul("compare", line(), *arguments)
    assert said.status == 2
    assert message in said.err
    assert not list(Path().glob("results/*/*"))
