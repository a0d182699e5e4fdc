"""Sites that are built to be held back by one thing each."""

import pytest

import analysis
from tests.analysis.support import hall, line


def quick_dock():
    """Here the changes of vehicle take as long as the handling."""
    return hall("400/h", count=10)


def one_charger():
    battery = {"capacity_kwh": 0.1, "drive_kw": 1, "idle_kw": 0.1, "charge_kw": 1}
    scenario = hall("120/h", "2h", count=6, battery=battery)
    scenario["layout"]["grid"] += "#####C######\n"
    return scenario


def single_lane():
    grid = (
        "PPPP############PPPP\nI...############...O\nO..................I\nI...############...O\n"
    )
    grid += "O...############...I\n"
    ends = [("I1", "O1"), ("I2", "O2"), ("I3", "O3"), ("I4", "O4")]
    return hall(count=6, speed=1) | {
        "layout": {"grid": grid, "cell_size": 3},
        "demand": {"flows": [{"from": a, "to": b, "rate": "80/h"} for a, b in ends]},
    }


def small_store():
    return hall(count=2) | {
        "layout": {"grid": "#SSS#\nI...O\n#P#P#\n"},
        "demand": {"flows": [{"from": "I1", "to": "storage", "sku": "box", "rate": "30/h"}]},
    }


def one_door():
    """Two vehicles at most find work on a truck, and the next truck waits in the yard."""
    flow = {"from": "I1", "to": "O1", "batch": 2, "rate": "120/h"}
    return hall(count=8) | {"demand": {"flows": [flow]}}


def bursts():
    """Forty loads at a time, for a dock that takes one a minute and then rests."""
    orders = [{"time": 0, "type": "move", "from": "I1", "to": "O1"}] * 40
    return hall(duration="90min", count=8, unload_time=60) | {"demand": {"orders": orders}}


def no_stock():
    scenario = small_store()
    scenario["demand"] = {"flows": [{"from": "storage", "to": "O1", "sku": "box", "rate": "30/h"}]}
    return scenario | {"storage": {"initial": "100%"}}


@pytest.mark.parametrize(
    ("scenario", "kind", "name"),
    [
        (line("120/h"), "fleet", "the fleet of 1 vehicle"),
        (hall("200/h", count=2), "fleet", "the fleet of 2 vehicles"),
        (hall("100/h", count=6, unload_time=60), "dock", "dock O1"),
        (quick_dock(), "dock", "dock "),
        (one_door(), "dock", "dock "),
        (one_charger(), "chargers", "the chargers"),
        (single_lane(), "aisle", "the aisle at r"),
        (small_store(), "storage", "storage space"),
        (bursts(), "dock", "dock O1"),
        (bursts() | {"duration": "12h"}, "dock", "dock O1"),
        (no_stock(), "orders", "that orders cannot start"),
        (hall("40/h"), "none", "nothing"),
    ],
)
def test_the_limit_is_named(scenario, kind, name):
    found = analysis.run(scenario).bottleneck
    assert found.kind == kind, found.evidence
    assert found.name.startswith(name)
    assert "%" in found.evidence
