"""Sound traces pass, and a trace that breaks one rule is caught by that rule alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import scenarios
from analysis.validator import Evidence, separation, validate
from analysis.validator.evidence import OrderRows, Route
from scenarios.site import OrderType

#   a - b - c - d - e      2 m apart; c also joins n and s, and the lane p - q runs 1.5 m from a - b
POINTS = {name: (2 * index, 0) for index, name in enumerate("abcde")}
POINTS |= {"n": (4, -2), "s": (4, 2), "p": (0, 1.5), "q": (2, 1.5), "home": (10, 0)}
EDGES = [*pairwise("abcde"), ("c", "n"), ("c", "s"), ("p", "q"), ("q", "s"), ("e", "home")]
EDGES += [{"from": "p", "to": "a", "one_way": True}]
NODES = {name: {"x": x, "y": y} for name, (x, y) in POINTS.items()}
for name, role in {"a": "inbound", "e": "outbound", "n": "storage", "home": "parking"}.items():
    NODES[name]["role"] = role
SITE = scenarios.from_mapping(
    {
        "layout": {"nodes": NODES, "edges": EDGES},
        "fleet": {"count": 2, "speed": 1, "load_time": 1, "unload_time": 1},
        "demand": {"orders": [{"time": 0, "type": "store", "sku": "box"}]},
    }
)
TIGHT = {"fleet.spacing": "tight"}


def drive(path, start=0.0, step=2.0):
    places = path.split()
    times = start + np.cumsum(np.append(0, np.broadcast_to(step, len(places) - 1)))
    return [(*ends, *span) for ends, span in zip(pairwise(places), pairwise(times), strict=True)]


def evidence(*routes, site=SITE, orders=(), stock=(0, 0), points=POINTS):
    """An order is its type, origin, destination, and the times when it is picked up and done."""
    names = list(points)
    arcs = sorted({(names.index(a), names.index(b)) for moves in routes for a, b, *_ in moves})
    tail, head = np.array(arcs).T
    x, y = np.array(list(points.values()), dtype=float).T

    def route(vehicle, moves):
        arc = [arcs.index((names.index(a), names.index(b))) for a, b, *_ in moves]
        depart, arrive = np.array([move[2:] for move in moves], dtype=float).T
        return Route(vehicle, names.index(moves[0][0]), np.array(arc), depart, arrive)

    def column(field, read=float):
        return np.array([read(order[field]) for order in orders], float if read is float else int)

    zeros = np.zeros(len(orders), dtype=int)
    rows = OrderRows(
        None, column(0, int), zeros, zeros * 1.0, zeros * 1.0, column(3), column(4), zeros,
        column(1, names.index), column(2, names.index), zeros,
    )  # fmt: skip
    length = np.hypot(x[head] - x[tail], y[head] - y[tail])
    moves = [route(vehicle, moves) for vehicle, moves in enumerate(routes)]
    return Evidence(site, names, x, y, tail, head, length, moves, rows, ["box"], *stock)


def broken(*routes, given=None, **keys):
    keys.setdefault("site", scenarios.vary(SITE, given or {}))
    return [violation.rule for violation in validate(evidence(*routes, **keys))]


def with_edge(**keys):
    return {"layout.edges": [{"from": "a", "to": "b", **keys}, *EDGES[1:]]}


def test_continuity():
    assert broken(drive("a b c d")) == []
    assert broken(drive("a b") + drive("c d", 2)) == ["continuity"]
    assert broken(drive("a b") + drive("b c", 1)) == ["continuity"]


def test_only_real_edges_in_their_direction_and_at_their_length():
    assert broken(drive("p a")) == []
    assert broken(drive("a p")) == ["edges"]
    assert broken(drive("b q")) == ["edges"]
    assert broken(drive("a b"), given=with_edge(length=9)) == ["edges"]


def test_cut_edges_and_bays():
    points = POINTS | {"a~b~1": (1, 0), "bay1": (2, -1)}
    assert broken(drive("bay1 b a~b~1 a a~b~1 b bay1"), points=points) == []
    assert broken(drive("c a~b~1 a", step=3), points=points) == ["edges"]
    assert broken(drive("b bay1 c", step=3), points=points) == ["edges"]


def test_speed_limits_and_delays():
    assert broken(drive("a b", step=1.99)) == ["speed"]
    assert broken(drive("a b", step=4), given=with_edge(speed_limit=0.5)) == []
    assert broken(drive("a b", step=3.9), given=with_edge(speed_limit=0.5)) == ["speed"]
    assert broken(drive("a b", step=7), given=with_edge(delay=5)) == []
    assert broken(drive("a b", step=6), given=with_edge(delay=5)) == ["delay"]


def test_a_delay_on_a_cut_edge_is_not_owed_for_turning_back():
    keys = {"points": POINTS | {"a~b~1": (1, 0)}, "given": with_edge(delay=5)}
    assert broken(drive("a a~b~1 b", step=1), **keys) == ["delay"]
    assert broken(drive("b a~b~1 b", step=1), **keys) == []


def test_loaded_speed():
    keys = {"orders": [(OrderType.MOVE, "a", "b", 1, 6)], "given": {"fleet.loaded_speed": 0.5}}
    assert broken(drive("a b", 1, 4) + drive("b c", 6), **keys) == []
    assert broken(drive("a b", 1, 3) + drive("b c", 6), **keys) == ["speed"]


def test_acceleration_and_braking():
    given = {"fleet.acceleration": 0.5, "fleet.deceleration": 0.25}
    later = drive("d e", 50, 9)
    assert broken(drive("a b c d", step=[3, 2, 4]) + later, given=given) == []
    assert broken(drive("a b c d", step=[2.99, 2, 4]) + later, given=given) == ["acceleration"]
    assert broken(drive("a b c d", step=[3, 2, 3.99]) + later, given=given) == ["acceleration"]


def test_turning():
    given = {"fleet.turn_time": 2}
    assert broken(drive("b c") + drive("c n", 4) + drive("n c", 10), given=given) == []
    assert broken(drive("b c") + drive("c n", 4) + drive("n c", 9), given=given) == ["turning"]


@pytest.mark.parametrize(
    ("start", "safe", "tight"), [(4, [], []), (2, ["spacing"], []), (0, ["spacing"], ["spacing"])]
)
def test_spacing_at_a_crossing(start, safe, tight):
    routes = drive("b c d e"), drive("n c s", start)
    assert broken(*routes) == safe
    assert broken(*routes, given=TIGHT) == tight


def test_a_vehicle_that_has_stopped_still_holds_its_place():
    assert broken(drive("b c"), drive("n c s", 100), given=TIGHT) == ["spacing"]


def test_no_swap_and_no_overtaking():
    assert broken(drive("a b"), drive("b a"), given=TIGHT) == ["meeting"]
    slow, fast = drive("b c d", step=[20, 2]), drive("a b c n", 1)
    assert broken(slow, fast, given=TIGHT) == ["meeting"]


def test_width_separates_lanes_and_length_separates_followers():
    abreast = drive("a b"), drive("q p")
    assert broken(*abreast, given={"fleet.width": 1.4, "fleet.length": 2.8}) == []
    assert broken(*abreast, given={"fleet.width": 1.6}) == ["overlap"]
    in_line = drive("a b c"), drive("c d e")
    assert broken(*in_line, given={"fleet.length": 3.9}) == []
    assert broken(*in_line, given={"fleet.length": 4.1}) == ["overlap"]


def test_other_levels_never_touch():
    site = scenarios.vary(SITE, {"fleet.width": 1.6})
    graph = site.layout.graph.copy()
    graph.nodes["p"]["level"] = graph.nodes["q"]["level"] = "upstairs"
    site = replace(site, layout=replace(site.layout, graph=graph))
    assert broken(drive("a b"), drive("q p"), site=site) == []


def test_blocks():
    site = replace(SITE, layout=replace(SITE.layout, blocks=(("b", "d"),)))
    assert broken(drive("a b a"), drive("e d e", 5), site=site) == []
    assert broken(drive("a b") + drive("b a", 9), drive("e d e", 5), site=site) == ["blocks"]


def test_closures_forbid_entry_only():
    given = {"closures": [{"nodes": ["b"], "from": 10, "to": 20}]}
    assert broken(drive("a b") + drive("b c", 12) + drive("c b", 20), given=given) == []
    assert broken(drive("a b", 12), given=given) == ["closures"]


def test_the_vehicle_stands_at_both_ends_for_the_handling():
    moves = drive("a b c", 1)
    assert broken(moves, orders=[(OrderType.MOVE, "a", "c", 1, 6)]) == []
    assert broken(moves, orders=[(OrderType.MOVE, "a", "d", 1, 6)]) == ["orders"]
    assert broken(moves, orders=[(OrderType.MOVE, "a", "c", 1, 5.5)]) == ["orders"]
    assert broken(moves, orders=[(OrderType.MOVE, "a", "c", 2, 6)]) == ["orders"]


def test_one_load_at_a_time():
    orders = [(OrderType.MOVE, "a", "b", 1, 5), (OrderType.MOVE, "a", "b", 2, 6)]
    assert broken(drive("a b", 2), orders=orders) == ["one load"]


def test_loads_are_conserved_and_fit():
    trip, store = drive("a b c n", 1), (OrderType.STORE, "a", "n", 1, 8)
    assert broken(trip, orders=[store], stock=(0, 1)) == []
    assert broken(trip, orders=[store], stock=(0, 0)) == ["stock"]
    twice = trip + drive("n c b a", 8) + drive("a b c n", 15)
    orders = [store, (OrderType.STORE, "a", "n", 15, 22)]
    assert broken(twice, orders=orders, stock=(0, 2)) == ["stock"]
    from_nothing = [(OrderType.RETRIEVE, "n", "e", 1, 8)]
    assert broken(drive("n c d e", 1), orders=from_nothing, stock=(0, -1)) == ["stock"]


def test_zones():
    site = replace(SITE, zone_of_sku={"box": ("cold",)})
    orders = [(OrderType.STORE, "a", "n", 1, 8)]
    assert broken(drive("a b c n", 1), site=site, orders=orders, stock=(0, 1)) == ["zones"]


@pytest.mark.parametrize("when", [7, 397, 401, 799, 1201])
def test_a_clash_is_found_wherever_a_long_trace_is_split(monkeypatch, when):
    monkeypatch.setattr(separation, "MOVES_AT_ONCE", 100)
    shuttle = drive("b c " * 400)
    assert broken(shuttle, drive("e d e", when)) == []
    assert broken(shuttle, drive("n c s", when)) == ["spacing"]
