"""Small sites for the report's tests."""

# Each would do harm if it were read as HTML, as a template, as mathematics or as terminal markup.
NAME = "<img src=x onerror=alert(1)> $\\bad{$ [bold]{{ 7*7 }}"
SKU = "</script><script>alert(2)</script>"
FLOW = "$\\frac$ <b>trucks & [red]"

_GRID = """
##I###I#####O###O##
...................
...................
..SSSSSS...SSSSSS..
..SSSSSS...SSSSSS..
..SSSSSS...SSSSSS..
.>>>>>>>...<<<<<<<.
...................
#C###PPPPPPPP####C#
"""


def busy():
    """A little of everything: lanes, turning, batteries, breakdowns, trucks and a warm-up."""
    return {
        "name": NAME,
        "duration": "1h",
        "warmup": "5min",
        "layout": {"grid": _GRID, "cell_size": 2},
        "storage": {"levels": 3, "lanes": "columns"},
        "fleet": {
            "count": 6,
            "speed": 1.5,
            "acceleration": 0.8,
            "turn_time": 2,
            "load_time": 10,
            "unload_time": 10,
            "battery": {"capacity_kwh": 0.3, "drive_kw": 1, "charge_kw": 6},
            "breakdowns": {"every": "1h", "repair": "1min"},
        },
        "demand": {
            "products": [{"name": SKU, "rate": "60/h", "dwell": "40min"}],
            "flows": [
                {"name": FLOW, "from": "I1", "to": "O2", "batch": 4, "every": 600, "due": 200}
            ],
        },
    }


_HALL = """
#PPPPPPPPPPPP##C#
#...............#
I...............O
#...............#
I...............O
"""


def _hall(rate, **fleet):
    return {
        "duration": "2h",
        "layout": {"grid": _HALL, "cell_size": 3},
        "fleet": {"count": 8, "speed": 1.5, "load_time": 5, "unload_time": 5, **fleet},
        "demand": {
            "flows": [
                {"name": "upper", "from": "I1", "to": "O1", "rate": rate},
                {"name": "lower", "from": "I2", "to": "O2", "rate": rate},
            ]
        },
    }


def roomy():
    """A cycle takes about 75 s, so 8 vehicles could move 380 loads an hour, and 160 come."""
    return _hall("80/h")


def short_of_vehicles():
    return _hall("80/h", count=2)


def slow_dock():
    """O2 can take 60 loads an hour."""
    return roomy() | {"stations": {"O2": {"unload_time": 60}}}


def one_weak_charger():
    """Driving for all the orders would draw about 3 kW."""
    return _hall("80/h", battery={"capacity_kwh": 0.15, "drive_kw": 1, "charge_kw": 1.5})
