from dataclasses import replace

import numpy as np
import pytest

import analysis
from analysis.figures.periods import period_figures
from analysis.figures.summary import flatten, service_figures, summarise
from analysis.figures.timeline import timeline
from analysis.figures.warmup import cut_off
from sim.records import DoorVisit, LineStop
from tests.analysis.support import line, line_site, records_of

OPEN = np.nan


def test_figures_cover_the_orders_finished_after_the_warmup():
    records = records_of([0, 50, 150, 190], [40, 150, 180, OPEN], end=200, warmup=100)
    summary = summarise(line_site(), records)
    counts = [summary[f"orders_{name}"] for name in ("released", "completed", "open")]
    assert counts == [4, 3, 1]
    assert summary["throughput_per_h"] == summary["offered_per_h"] == 72
    assert summary["service_time_mean_s"] == (100 + 30) / 2
    assert summary["service_time_max_s"] == 100


def test_open_orders_can_count_at_their_age():
    records = records_of([0, 100], [10, OPEN], end=1_000)
    assert service_figures(records)["service_time_mean_s"] == 10
    assert service_figures(records, aged=True)["service_time_mean_s"] == (10 + 900) / 2


def test_a_run_that_measures_nothing_says_so():
    summary = summarise(line_site(), records_of([0], [10], end=10, warmup=100))
    assert summary["service_time_mean_s"] is None
    assert summary["throughput_per_h"] == summary["utilization"] == 0
    assert "warm-up" in summary["notes"][-1]


def test_a_truck_is_on_time_only_with_its_last_load():
    # On time; late by one load; open and overdue; open with time left.
    records = records_of(
        released=[0, 0, 10, 10, 20, 20, 950, 950],
        done=[50, 100, 60, 111, 70, OPEN, 960, OPEN],
        due=[100.0, 100, 110, 110, 120, 120, 1_050, 1_050],
        group=[0, 0, 1, 1, 2, 2, 3, 3],
        flow=[0] * 8,
        flows=["trucks"],
        end=1_000,
    )
    records = replace(records, door_visits=[DoorVisit(0, 1, 0, 100), DoorVisit(1, 1, 40, 111)])
    trucks = summarise(line_site(), records)["flows"]["trucks"]
    assert trucks["on_time"] == pytest.approx(1 / 3)
    assert (trucks["trucks"], trucks["count"], trucks["open"]) == (2, 6, 2)
    assert trucks["truck_time_mean_s"] == (100 + 101) / 2
    assert trucks["yard_wait_mean_s"] == (0 + 30) / 2


def test_each_flow_has_its_own_waits_worst_hour_and_stops():
    records = records_of(
        released=[0, 3_700, 3_800, 7_300],
        pick_start=[5.0, 3_900, 3_801, 7_310],
        done=[10, 4_000, 3_810, 7_400],
        flow=[0, 0, 1, 0],
        flows=["starved", "served", "unused"],
        end=8_000,
        warmup=8,
    )
    stops = [LineStop(0, 0, 0, 4, 9), LineStop(0, 0, 6, 10, 4), LineStop(0, 0, 100, 130, 1)]
    figures = flatten(summarise(line_site(), replace(records, line_stops=stops)))
    assert (figures["starved.wait_max_s"], figures["served.wait_max_s"]) == (200, 1)
    assert figures["starved.worst_hour_start_s"] == 3_600
    assert figures["starved.worst_hour_service_time_s"] == 300
    assert (figures["unused.count"], figures["unused.service_time_mean_s"]) == (0, None)
    assert figures["move.count"] == 4
    assert [figures[f"starved.{n}"] for n in ("line_stops", "line_stopped_s", "loads_lost")] == [
        2,
        32,
        3,
    ]


def test_the_timeline_counts_every_order_once_in_round_steps():
    found = timeline(records_of([0, 600, 3_650], [100, 3_650, OPEN], end=3_650), steps=7)
    assert found.time.tolist() == [0, 600, 1_200, 1_800, 2_400, 3_000, 3_650]
    assert found.released_per_h[:3].tolist() == [6, 6, 0]
    assert (found.released[-1], found.finished[-1], found.open[-1]) == (3, 2, 1)


@pytest.mark.parametrize(("days", "name", "periods"), [(5, "day", 5), (30, "week", 4)])
def test_a_log_splits_into_days_or_weeks(days, name, periods):
    released = np.arange(0, days * 86_400, 3_600.0)
    found = period_figures(records_of(released, released + 60, end=days * 86_400))
    assert (found.name, len(found.orders), sum(found.orders)) == (name, periods, len(released))
    assert {period["service_time_mean_s"] for period in found.figures} == {60}


def test_mser_cuts_off_a_slow_start_and_little_else():
    noise = np.random.default_rng(1).normal(0, 1, (5, 100))
    assert cut_off(line_site(), list(100 + noise), 1_000) <= 100
    assert (
        170 <= cut_off(line_site(), list(np.minimum(np.arange(100) * 5, 100) + noise), 1_000) <= 300
    )


def test_mser_does_not_cut_off_a_daily_peak():
    day = np.where(np.arange(100) // 20 == 1, 500.0, 100.0)
    assert cut_off(line_site(), [day], 86_400) > 0
    assert cut_off(line_site({"demand.repeat": "24h"}), [day], 86_400) == 0
    once = line_site({"demand.flows.feed.rate": {"0h": "9/h", "1h": "90/h"}})
    assert cut_off(once, [day], 86_400) == 0


def test_an_automatic_warmup_leaves_out_a_backlog_at_the_start():
    scenario = line("30/h", "8h") | {"warmup": "auto"}
    scenario["demand"]["orders"] = [{"time": 0, "type": "move", "from": "A", "to": "B"}] * 60
    scenario["demand"]["flows"][0] = {"from": "A", "to": "B", "every": "120s"}
    # 60 loads are worked off at 90 - 30 an hour.
    assert 3_300 < analysis.run(scenario).summary["warmup_s"] < 4_500
