"""Small scenarios on which simulators go wrong. Each file's header says what is right."""

from pathlib import Path

import numpy as np
import pytest

import analysis

JAMS = Path(__file__).parent / "jams"


@pytest.mark.parametrize("spacing", ["safe", "tight"])
@pytest.mark.parametrize("routing", ["fastest", "shortest"])
@pytest.mark.parametrize("name", ["head_on", "dead_end"])
def test_every_order_finishes(run, name, routing, spacing):
    records = run(JAMS / f"{name}.yaml", {"policy.routing": routing, "fleet.spacing": spacing})
    assert np.isfinite(records.orders.done).all()


def test_a_vehicle_that_waits_for_a_dock_keeps_off_the_loop(run):
    orders = run(JAMS / "dead_end.yaml").orders
    assert orders.picked[2] - orders.released[2] <= 30


def test_a_load_with_no_slot_waits_without_the_vehicle(run):
    records = run(JAMS / "full.yaml")
    orders = records.orders
    assert np.isfinite(orders.done).all()
    assert orders.assigned[2] >= 600
    assert orders.done[2] > orders.picked[3]
    assert records.stock_end.sum() == 2


def test_a_job_beyond_the_battery_stays_open_and_says_why(run):
    records = run(JAMS / "long_job.yaml")
    [(reason, count)] = records.orders.open_reasons.items()
    assert count == 1
    assert reason.count("kWh") == 2
    assert "0.1 kWh" in reason
    assert (records.charges, records.batteries_emptied) == (0, 0)


def test_parking_that_cannot_be_reached_is_named_and_not_used(run):
    records = run(JAMS / "one_way_parking.yaml")
    assert any("trap" in note for note in records.notes)
    assert records.places.names[records.trace.first_place[0]] == "home"
    assert records.orders.done.tolist() == [5 + 5 + 10 + 5]


def test_a_vehicle_charges_between_short_jobs(run):
    records = run(JAMS / "short_jobs.yaml")
    assert records.charges >= 5
    assert records.battery_min > 0


def test_figures_cover_the_time_after_the_warm_up():
    summary = analysis.run(JAMS / "warm_up.yaml").summary
    figures = [summary[name] for name in ("utilization", "throughput_per_h", "service_time_mean_s")]
    assert figures == pytest.approx([0.5, 36, 100])
