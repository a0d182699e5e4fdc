"""Overload, on plain queues whose load is known."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.figures.overload import backlog_growth, is_overloaded
from analysis.studies.replications import CRITICAL_GROWTH
from sim.records import LineStop
from tests.analysis.support import line_site, poisson, queue, records_of

DAY = 86_400
STEADY = line_site()
DAILY = line_site({"demand.repeat": "24h"})


def growths(load, runs, servers=1):
    rng = np.random.default_rng(7)
    queues = (queue(poisson(rng, load, 1_500), servers, 1_500, servers) for _ in range(runs))
    return np.array([backlog_growth(STEADY, records) for records in queues])


@pytest.mark.parametrize("servers", [1, 20])
@pytest.mark.parametrize(("load", "share"), [(0.5, 0), (0.92, 0), (1.12, 1), (3, 1)])
def test_random_arrivals(load, share, servers):
    assert np.mean(growths(load, 20, servers) > 1) == share


def test_the_mean_growth_tells_97_from_103_percent():
    below, above = (np.minimum(growths(load, 30), 1.5).mean() for load in (0.97, 1.03))
    assert below < CRITICAL_GROWTH < above


@pytest.mark.parametrize(("load", "overloaded"), [(1, False), (1.01, True)])
def test_a_takt_leaves_no_room_for_chance(load, overloaded):
    records = queue(np.arange(0, 1_000, 1 / load), 1, 1_000)
    assert is_overloaded(backlog_growth(STEADY, records)) == overloaded


@pytest.mark.parametrize(("peak", "overloaded"), [(2.4, False), (3.6, True)])
def test_a_daily_peak_is_overload_only_if_it_is_never_worked_off(peak, overloaded):
    """Eight hours at `peak` times what the server can do; the run ends as a peak does."""
    rng = np.random.default_rng(1)
    days = [poisson(rng, peak / 100, (day + 1) * DAY, (day + 2 / 3) * DAY) for day in range(4)]
    records = queue(np.concatenate(days), 100, 4 * DAY)
    assert is_overloaded(backlog_growth(DAILY, records)) == overloaded


def test_truckloads_are_not_mistaken_for_growth():
    rng = np.random.default_rng(2)
    queues = (queue(np.repeat(poisson(rng, 0.7 / 33, 2_000), 33), 1, 2_000) for _ in range(30))
    assert not any(is_overloaded(backlog_growth(STEADY, records)) for records in queues)


def test_a_surge_that_is_being_worked_off_is_not_overload():
    released = np.sort(np.concatenate([np.arange(0, 1_000, 2.0), np.full(400, 400.0)]))
    records = queue(released, 1, 1_000)
    assert np.isnan(records.orders.done).sum() > 50
    assert not is_overloaded(backlog_growth(STEADY, records))


def test_one_starved_flow_among_many_orders_is_overload():
    released = poisson(np.random.default_rng(3), 1, 5_000)
    flow = (np.arange(len(released)) % 250 == 0).astype(int)
    done = np.where(flow, np.nan, released + 0.5)
    records = records_of(released, done, 5_001, flows=["many", "few"], flow=flow)
    assert is_overloaded(backlog_growth(STEADY, records))


@pytest.mark.parametrize(("lost", "overloaded"), [(6, False), (100, True)])
def test_a_stopped_line_hides_its_backlog_in_lost_output(lost, overloaded):
    released = np.arange(1_000.0)
    records = records_of(released, released + 1, 1_000, flows=["line"], flow=[0] * 1_000)
    records = replace(records, line_stops=[LineStop(0, 0, 100, 200, lost)])
    assert is_overloaded(backlog_growth(STEADY, records)) == overloaded
