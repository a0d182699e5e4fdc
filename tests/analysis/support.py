"""Small sites with known answers, and records built without the simulator."""

import heapq
from dataclasses import replace

import numpy as np

import scenarios
from scenarios.site import OrderType
from sim.records import Orders, Places, Records, TimeUse


def line(rate="60/h", duration="2h", **fleet):
    """A load goes 10 m from A to B. With the way back and the handling, a cycle takes 40 s."""
    return {
        "name": "Line",
        "duration": duration,
        "layout": {
            "nodes": {
                "home": {"x": -2, "y": 0, "role": "parking"},
                "A": {"x": 0, "y": 0},
                "B": {"x": 10, "y": 0},
            },
            "edges": [["home", "A"], ["A", "B"]],
        },
        "fleet": {"count": 1, "speed": 1, "load_time": 10, "unload_time": 10, **fleet},
        "demand": {"flows": [{"name": "feed", "from": "A", "to": "B", "rate": rate}]},
    }


def hall(rate="150/h", duration="1h", **fleet):
    """An open floor with one dock on either side."""
    grid = "#PPPPPPPPPP#\n#..........#\nI..........O\n#..........#\n#..........#\n"
    return {
        "name": "Hall",
        "duration": duration,
        "layout": {"grid": grid, "cell_size": 3},
        "fleet": {"count": 4, "speed": 1.5, "load_time": 5, "unload_time": 5, **fleet},
        "demand": {"flows": [{"name": "across", "from": "I1", "to": "O1", "rate": rate}]},
    }


def line_site(overrides=None):
    return scenarios.vary(scenarios.from_mapping(line()), overrides or {})


def records_of(released, done, end, warmup=0.0, vehicles=1, flows=(), **columns):
    """Move orders on a floor of two places; `columns` replaces arrays of Orders."""
    released, done = np.array(released, float), np.array(done, float)
    none, unknown = np.full(len(done), -1, np.int32), np.full(len(done), np.nan)
    orders = Orders(
        ids=None,
        type=np.full(len(done), OrderType.MOVE, np.int8),
        **dict.fromkeys(("sku", "flow", "group", "vehicle", "location"), none),
        **dict.fromkeys(("priority", "origin", "shifts"), none + 1),
        **dict.fromkeys(("assigned", "pick_start", "picked", "drop_start", "done"), done),
        destination=none + 2,
        due=unknown,
        released=released,
        open_reasons={},
    )
    two, arc = np.array([0.0, 1.0]), np.array([0], np.int32)
    return Records(
        warmup=warmup,
        end=end,
        skus=[],
        flows=list(flows),
        places=Places(["A", "B"], two, two, two < 0, arc, arc + 1, np.ones(1)),
        orders=replace(orders, **{name: np.array(values) for name, values in columns.items()}),
        time_use=np.zeros((vehicles, len(TimeUse))),
        **dict.fromkeys(("time_on_orders", "distance"), np.zeros(vehicles)),
        **dict.fromkeys(("blocked", "occupied"), np.zeros(2)),
        **dict.fromkeys(("arc_traffic", "stock_start", "stock_end"), arc),
        **dict.fromkeys(("charger_wait", "room_wait", "cpu_s"), 0.0),
        **dict.fromkeys(("stock_peak", "charges", "batteries_emptied", "breakdowns"), 0),
        **dict.fromkeys(("edges_driven", "bays_added"), 0),
        **{name: [] for name in ("line_stops", "door_visits", "assumptions", "notes")},
        **dict.fromkeys(("battery_min", "trace", "replay", "samples", "decision")),
    )


def queue(released, service, end, servers=1, warmup=0.0):
    """The records of a first-come, first-served queue."""
    free, done = [0.0] * servers, []
    for time, length in zip(
        released.tolist(), np.broadcast_to(service, len(released)).tolist(), strict=True
    ):
        done.append(max(time, free[0]) + length)
        heapq.heapreplace(free, done[-1])
    done = np.array(done)
    return records_of(released, np.where(done <= end, done, np.nan), end, warmup, servers)


def poisson(rng, rate, end, start=0.0):
    return np.sort(rng.uniform(start, end, rng.poisson(rate * (end - start))))
