"""`size` and `capacity`, against exhaustive search and closed forms."""

import json
from pathlib import Path

import pytest

import analysis
from analysis.studies.targets import parse_targets
from scenarios import ScenarioError
from tests.analysis.support import hall, line, line_site


def takt(scenario, every):
    flow = scenario["demand"]["flows"][0]
    flow["every"] = every
    del flow["rate"]
    return scenario


def exhaustive(scenario, figure, bound, replications):
    """Every fleet up to eight, judged from `compare`'s runs by the textbook one-sided bound."""
    runs = analysis.compare(
        scenario, {"fleet.count": range(1, 9)}, replications=replications, jobs=1
    ).runs
    for (count,), own in runs.group_by("fleet.count", maintain_order=True):
        margin = 2.132 * own[figure].std() / 5**0.5 if len(own) > 1 else 0
        if not own["overloaded"].any() and own[figure].mean() + margin <= bound:
            return count
    return None


@pytest.mark.parametrize(
    ("scenario", "figure", "bound", "binds"),
    [
        (takt(hall(duration="30min"), "18s"), "service_time_p95_s", 70, None),
        (hall("90/h", "40min"), "service_time_mean_s", 62, None),
        (takt(hall(unload_time=40), "55s"), "service_time_mean_s", 100, None),
        (takt(hall(unload_time=60), "45s"), "service_time_mean_s", 300, "dock O1"),
    ],
)
def test_size_agrees_with_an_exhaustive_search(scenario, figure, bound, binds):
    result = analysis.size(scenario, f"{figure}<={bound}", replications=5, jobs=1)
    assert result.vehicles == exhaustive(scenario, figure, bound, 5)
    assert (result.vehicles is None) == bool(binds)
    if binds:
        assert f"The limit is {binds}" in result.verdict[-1]
    else:
        assert result.vehicles > 1


def test_size_confirms_on_fresh_seeds_and_takes_targets_on_flows(neurohaul):
    scenario = hall("60/h", "30min")
    scenario["demand"]["flows"][0]["due"] = "100s"
    said = neurohaul(
        "size",
        scenario,
        "--target",
        "across.on_time>=90%",
        "--replications",
        4,
        "--jobs",
        1,
        "--out",
        "out",
        "--json",
    )
    found = json.loads(said.out)
    chosen = [row for row in found["tried"] if row["fleet.count"] == found["vehicles"]]
    assert [(row["fresh_seeds"], row["met"]) for row in chosen] == [(False, True), (True, True)]
    assert min(row["across.on_time"] for row in chosen) >= 0.9
    assert Path("out/size.png").exists()


def test_an_overloaded_fleet_never_meets_a_service_time_however_long():
    result = analysis.size(takt(hall(), "30s"), "service_time_mean_s<=10h", jobs=1)
    assert result.tried.filter(overloaded=True)["fleet.count"].to_list() == [1]
    assert result.vehicles == 2


def test_an_order_that_never_finishes_counts_at_its_age():
    scenario = takt(hall(), "120s") | {"closures": [{"nodes": ["r4c5"], "from": 0, "to": "9h"}]}
    scenario["demand"]["orders"] = [{"time": 0, "type": "move", "from": "r4c5", "to": "O1"}]
    result = analysis.size(scenario, "service_time_max_s<=10min", jobs=1)
    assert result.runs["service_time_max_s"].max() < 600
    assert result.vehicles is None


def test_size_finds_a_small_fleet_where_a_larger_one_misses():
    """One batch of orders keeps any fleet busy, and only a lone vehicle is never held up."""
    orders = [{"time": 0, "type": "move", "from": "I1", "to": "O1"}] * 16
    scenario = hall(duration=None, count=8) | {"demand": {"orders": orders}}
    result = analysis.size(scenario, "time_shares.blocked<=0", jobs=1)
    assert result.workload_bound > 1
    assert result.vehicles == 1


def test_no_fleet_is_status_1_with_the_reason(neurohaul):
    said = neurohaul(
        "size",
        takt(hall(), "120s"),
        "--target",
        "service_time_mean_s<=5",
        "--jobs",
        1,
        "--no-plots",
    )
    assert said.status == 1
    assert "No fleet meets service_time_mean_s<=5" in said.out
    assert "to move it" in said.out
    assert json.loads(Path("results/site-size/size.json").read_text())["vehicles"] is None


def test_size_stops_where_the_floor_has_no_more_parking():
    scenario = takt(line(), "20s")
    scenario["layout"]["add_parking"] = False
    result = analysis.size(scenario, "service_time_mean_s<=60", jobs=1)
    assert result.vehicles is None
    assert not result.failures
    assert "With 2, the scenario cannot be run" in " ".join(result.verdict)


def test_capacity_of_one_vehicle_on_a_line_is_one_load_a_cycle():
    result = analysis.capacity(takt(line(duration="8h"), "60s"), jobs=1)
    assert result.scale == pytest.approx(60 / 40, rel=0.02)
    assert result.throughput_per_h == pytest.approx(90, rel=0.02)
    assert result.bottleneck.kind == "fleet"


def test_capacity_with_random_arrivals():
    result = analysis.capacity(line("80/h", "6h"), replications=4, jobs=1)
    assert result.scale == pytest.approx(90 / 80, rel=0.03)


def test_capacity_says_when_the_stock_no_longer_fits():
    scenario = hall(duration="10min", count=2) | {
        "layout": {"grid": "#SSS#\nI...O\n#P#P#\n"},
        "storage": {"levels": 20},
        "demand": {"products": [{"name": "box", "rate": "1/h", "dwell": "20h"}]},
    }
    result = analysis.capacity(scenario, "utilization<=90%", replications=2, jobs=1)
    assert 2 < result.scale <= 60 / 20 * 1.3
    assert result.bottleneck.kind == "storage"


def test_a_target_lowers_the_capacity(neurohaul):
    said = neurohaul(
        "capacity",
        takt(line(), "100s"),
        "--target",
        "utilization<=50%",
        "--jobs",
        1,
        "--no-plots",
        "--json",
    )
    # From home and with its handling, an order takes 32 s.
    assert json.loads(said.out)["scale"] == pytest.approx(100 / 64, rel=0.03)


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("service_time_p95_s <= 5min", "service_time_p95_s<=300"),
        ("flows.feed.wait_max_s<=270", "feed.wait_max_s<=270"),
        ("utilization<=0.85", "utilization<=85%"),
        ("throughput_per_h>=120/h", "throughput_per_h>=120"),
    ],
)
def test_targets_take_units(text, parsed):
    assert [str(target) for target in parse_targets(text, line_site())] == [parsed]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("service_time_p95<=60", "did you mean 'service_time_p95_s'"),
        ("service_time_p95_s=60", "<= or >="),
        ("service_time_p95_s<=soon", "expected a time"),
        ("service_time_p95_s<=nan", "finite"),
        ("utilization<=85", "0% to 100%"),
        ("feed.on_time>=98%", "`due`"),
        ("store.count>=1", "unknown figure"),
    ],
)
def test_a_wrong_target_is_refused(text, message):
    with pytest.raises(ScenarioError, match=message):
        analysis.size(line(), text)
