import numpy as np
import pytest

import scenarios
import sim
from sim.records import Recording
from sim.traffic import estimates, timetable

SHORT = {"duration": "3h", "warmup": "25min", "fleet.breakdowns": {"every": "1h", "repair": "2min"}}


def outcome(records):
    orders = records.orders
    return orders.assigned, orders.done, orders.vehicle, records.distance, records.arc_traffic


@pytest.fixture(scope="module")
def usual():
    return sim.simulate(scenarios.load("demo", SHORT))


@pytest.mark.parametrize(
    "recording",
    [Recording(trace=True, replay=True), Recording(replay=True, replay_window=(77, 991))],
)
def test_what_is_recorded_changes_nothing(usual, recording):
    watched = sim.simulate(scenarios.load("demo", SHORT), recording, progress=lambda _: None)
    np.testing.assert_equal(outcome(watched), outcome(usual))
    np.testing.assert_allclose(watched.time_use, usual.time_use)


def test_tables_that_start_tiny_grow_to_the_same_result(usual, monkeypatch):
    roomy = timetable._empty_tables

    def cramped(*given):
        t = roomy(*given)
        small = {
            name: getattr(t, name)[:4].copy()
            for name in ("states", "candidates", "heap", "draft", "log")
        }
        return t._replace(**small, steps=t.steps[:, :4].copy(), bookings=t.bookings[:4].copy())

    monkeypatch.setattr(timetable, "_empty_tables", cramped)
    monkeypatch.setattr(estimates, "_CACHE_BYTES", 0)
    np.testing.assert_equal(outcome(sim.simulate(scenarios.load("demo", SHORT))), outcome(usual))
