import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scenarios import ScenarioError, units
from scenarios.distributions import read_distribution
from scenarios.schedules import read_schedule


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("90", 90), ("90s", 90), ("5 min", 300), ("5 Minutes", 300), ("2H", 7200), ("1,5h", 5400),
        ("3d", 259200), ("1h 30min", 5400), ("1e3", 1000), ("0:01:30", 90), ("010", 10),
    ],
)  # fmt: skip
def test_times(text, expected):
    assert units.seconds(text) == expected


@pytest.mark.parametrize("text", ["-1s", "5m", "soon", ".inf", "nan", "1,500", "01:30", True, [1]])
def test_bad_or_ambiguous_times(text):
    with pytest.raises(ScenarioError):
        units.seconds(text)


def test_a_time_of_day_is_hours_and_minutes():
    assert units.seconds("08:30", clock=True) == 8.5 * 3600


@pytest.mark.parametrize("text", ["120/h", "120 / h", "120 per hour", "2/min", "2880/day"])
def test_rates(text):
    assert units.per_second(text) == pytest.approx(1 / 30)


def test_other_units():
    assert units.fraction("25 %") == units.fraction("0,25") == 0.25
    assert units.number("5.4 km/h", units.METRES_A_SECOND) == pytest.approx(1.5)
    assert units.whole_number("1e3") == 1000
    assert units.whole_number(str(2**63 + 1)) == 2**63 + 1


@given(st.floats(0, 1e9))
def test_written_values_read_back_exactly(amount):
    assert units.seconds(units.time_text(amount)) == amount
    assert units.per_second(units.rate_text(amount)) == amount
    assert units.fraction(units.fraction_text(amount)) == amount


@pytest.mark.parametrize(
    ("keys", "mean", "deviation"),
    [
        ({"constant": "1min"}, 60, 0),
        ({"exponential": 10}, 10, 10),
        ({"uniform": [5, 15]}, 10, 10 / math.sqrt(12)),
        ({"triangular": [0, 3, 6]}, 3, math.sqrt(1.5)),
        ({"lognormal": {"sd": 3, "mean": 10}}, 10, 3),
        ({"gamma": [10, 3]}, 10, 3),
        ({"normal": [100, 3]}, 100, 3),
        ({"empirical": [1, 3]}, 2, 1),
    ],
)
def test_distributions_have_their_moments(keys, mean, deviation):
    distribution = read_distribution(keys)
    draws = distribution.sample(np.random.default_rng(0), 100_000)
    assert distribution.mean == pytest.approx(mean)
    assert distribution.is_random == (deviation > 0)
    assert (draws.mean(), draws.std()) == pytest.approx((mean, deviation), rel=0.02)
    assert read_distribution(distribution.written("constant")) == distribution


def test_a_wide_normal_is_never_negative_and_states_its_true_mean():
    distribution = read_distribution({"normal": [2, 5]})
    assert distribution.sample(np.random.default_rng(0), 1000).min() == 0
    assert distribution.mean == pytest.approx(stats.norm(2, 5).expect(lambda x: x, lb=0))


def test_a_schedule_is_idle_before_its_first_step_and_repeats():
    schedule = read_schedule({"8": 0, "2": 5}, float, idle=0.0)
    assert [schedule.at(time, repeat=10) for time in (0, 2, 7.9, 8, 13)] == [0, 5, 5, 0, 5]
    assert list(schedule.pieces(13, repeat=10)) == [
        (0, 2, 0), (2, 8, 5), (8, 10, 0), (10, 12, 0), (12, 13, 5),
    ]  # fmt: skip
