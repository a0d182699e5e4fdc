import numpy as np
import pytest

import scenarios
import sim


def survey(layout, count, stops):
    order = {"time": 0, "type": "move", "from": stops[0], "to": stops[1]}
    scenario = {
        "layout": layout,
        "fleet": {"count": count, "speed": 1},
        "demand": {"orders": order},
    }
    return sim.survey(scenarios.from_mapping(scenario))


def homes(found):
    return [found.places.names[i] for i in np.flatnonzero(found.places.is_home)]


def hosts(found):
    places = found.places
    into_homes = places.is_home[places.arc_to]
    return [places.names[i] for i in places.arc_from[into_homes]]


def test_a_place_that_cuts_the_floor_or_another_place_off_is_not_used():
    found = survey({"grid": ["P####", "P###P", "..P.."]}, 2, ["r2c0", "r2c4"])
    assert homes(found) == ["r0c0", "r1c4"]
    assert found.bays_added == 0
    assert "r1c0, r2c2" in found.notes[0]


def test_a_one_way_siding_with_its_own_approach_is_usable():
    nodes = {"A": [0, 0], "B": [9, 0], "approach": [0, 5]}
    nodes["home"] = {"x": 9, "y": 5, "role": "parking"}
    siding = [("A", "approach"), ("approach", "home"), ("home", "B")]
    edges = [["A", "B"], *({"from": a, "to": b, "one_way": True} for a, b in siding)]
    assert homes(survey({"nodes": nodes, "edges": edges}, 1, "AB")) == ["home"]


def test_bays_hang_off_distinct_nodes_outside_the_approach_to_a_dock():
    found = survey({"grid": ["###....#", "I......O", "###....#"]}, 6, ["I1", "O1"])
    assert found.bays_added == len(set(hosts(found))) == 6
    assert not set(hosts(found)) & {"r1c0", "r1c1", "r1c2", "r1c3", "r1c6", "r1c7"}


def test_too_few_places_are_refused_where_bays_are_forbidden():
    with pytest.raises(scenarios.ScenarioError, match="the floor has 1"):
        survey({"grid": ["P##", "..."], "add_parking": False}, 2, ["r1c0", "r1c2"])
