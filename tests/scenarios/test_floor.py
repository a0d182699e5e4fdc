import networkx as nx
import pytest

from scenarios import ScenarioError

NODES = {"A": {"x": 0, "y": 0}, "B": {"x": 3, "y": 4}, "C": [9, 4]}


def move(origin, destination):
    return {"orders": [{"time": 0, "type": "move", "from": origin, "to": destination}]}


def served(site):
    return {place.name: (place.node, place.capacity) for place in site.layout.locations}


def test_cells_docks_and_coordinates(site_with):
    layout = site_with({"grid": "#O I\nI...\nPC#O", "cell_size": 2}).layout
    assert layout.aliases == {"I1": "r0c3", "I2": "r1c0", "O1": "r0c1", "O2": "r2c3"}
    assert (layout.parking, layout.chargers) == (("r2c0",), ("r2c1",))
    assert layout.graph.nodes["r1c3"] == {"x": 6, "y": 2}
    assert layout.graph.edges["r1c0", "r1c1"] == {"length": 2}


def test_no_vehicle_enters_or_leaves_against_an_arrow(site_with):
    graph = site_with("...\n.>.\n...").layout.graph
    assert set(graph.successors("r1c1")) == {"r0c1", "r2c1", "r1c2"}
    assert set(graph.predecessors("r1c1")) == {"r0c1", "r2c1", "r1c0"}


def test_ragged_rows_and_letter_case_change_nothing(site_with):
    clean, typed = site_with("I.v#\n..S#\n.O##").layout, site_with("\ni.V  \n..s\n.o\n\n").layout
    assert nx.utils.graphs_equal(clean.graph, typed.graph)
    assert (clean.locations, clean.aliases) == (typed.locations, typed.aliases)


@pytest.mark.parametrize(
    ("grid", "node"),
    [("...\n.S.\n...", "r1c0"), ("...\nPS.\n...", "r1c2"), ("...\nISO\n...", "r0c1")],
)
def test_a_rack_is_served_from_left_right_top_bottom(site_with, grid, node):
    assert served(site_with(grid, storage={"levels": 3})) == {"r1c1": (node, 3)}


def test_lanes_stand_back_to_back_with_the_odd_cell_above(site_with):
    site = site_with("...\n.SS\n.SS\n.SS\n..#", storage={"lanes": "columns", "levels": 2})
    assert served(site) == {"r1c1": ("r0c1", 4), "r3c1": ("r4c1", 2), "r1c2": ("r0c2", 6)}
    assert site.layout.locations[2].depths == (1, 2, 3)


def test_a_lane_counts_its_cells_from_the_mouth(site_with):
    [lane] = site_with("SSS..", storage={"lanes": "rows"}).layout.locations
    assert (lane.name, lane.cells) == ("r0c2", ((2, 0), (1, 0), (0, 0)))


def test_a_zone_has_its_own_rules(site_with):
    zone = {"cells": "r1c1:r2c1", "lanes": "none", "levels": 5, "single_sku": "yes"}
    site = site_with("...\nSS.\nSS.", storage={"lanes": "columns", "zones": {"racks": zone}})
    assert served(site) == {"r1c0": ("r0c0", 2), "r1c1": ("r1c2", 5), "r2c1": ("r2c2", 5)}
    assert [(at.zone, at.single_sku) for at in site.layout.locations][:2] == [
        (None, False),
        ("racks", True),
    ]


def test_block_storage_without_lanes_is_refused(site_with):
    with pytest.raises(ScenarioError, match=r"storage\.lanes"):
        site_with("I.SSS", demand={"orders": [{"time": 0, "type": "store", "sku": "a"}]})


def test_roles_name_cells_of_a_plain_map(site_with):
    roles = {"inbound": "r0c0", "storage": "r1c0:r1c1", "parking": "r?c2"}
    layout = site_with({"grid": "...\n...", "roles": roles}).layout
    assert (layout.aliases, layout.parking) == ({"I1": "r0c0"}, ("r0c2", "r1c2"))
    assert [place.node for place in layout.locations] == ["r1c0", "r1c1"]


def test_nodes_and_edges(site_with):
    slow = {"from": "B", "to": "C", "one_way": True, "length": 7, "speed_limit": 0.5, "delay": "4s"}
    nodes = {**NODES, "A": {"x": 0, "y": 0, "role": "storage", "capacity": 4}}
    site = site_with({"nodes": nodes, "edges": [["A", "B"], slow, ["C", "A"]]})
    graph = site.layout.graph
    assert graph.edges["B", "A"] == {"length": 5}
    assert graph.edges["B", "C"] == {"length": 7, "speed_limit": 0.5, "delay": 4}
    assert not graph.has_edge("C", "B")
    assert served(site) == {"A": ("A", 4)}


@pytest.mark.parametrize("count", [3, 600])
def test_nodes_without_positions_get_some_for_drawing(site_with, count):
    edges = [{"from": n, "to": n + 1, "length": 2} for n in range(count - 1)]
    layout = site_with({"nodes": dict.fromkeys(range(count)), "edges": edges}).layout
    assert not layout.to_scale
    assert len({(node["x"], node["y"]) for node in layout.graph.nodes.values()}) == count


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        ([["A", "D"]], "unknown node 'D'"),
        ([["A", "A"]], "both ends"),
        ([["A", "B", "C"]], "two nodes"),
        ([["A", "B"], {"from": "B", "to": "A", "length": 9}], "given twice"),
    ],
)
def test_bad_edges(site_with, edges, words):
    with pytest.raises(ScenarioError, match=words):
        site_with({"nodes": NODES, "edges": edges})


def test_the_needed_part_stays_though_another_is_larger(site_with):
    site = site_with("I.O#.....P", demand=move("I1", "O1"))
    assert set(site.layout.graph) == {"r0c0", "r0c1", "r0c2", "r0c9"}
    assert "r0c4" in site.notes[0]
    assert len(site.source.plan.layout.graph) == 9


def test_a_needed_node_that_is_cut_off_is_named(site_with):
    with pytest.raises(ScenarioError, match="C cannot be reached from A"):
        site_with({"nodes": NODES, "edges": [["A", "B"]]}, demand=move("A", "C"))


@pytest.mark.parametrize("one_way", [False, True])
def test_a_generated_hall_has_what_was_asked_for(site_with, one_way):
    aisles = {"count": 4, "length": 20, "width": 2, "cross_aisles": 2, "one_way": one_way}
    aisles |= {"inbound": 2, "outbound": 3, "parking": 5, "chargers": 1}
    site = site_with({"aisles": aisles, "cell_size": 2})
    layout = site.layout
    assert len(layout.locations) == 4 * 2 * 10
    roles = layout.inbound, layout.outbound, layout.parking, layout.chargers
    assert [len(nodes) for nodes in roles] == [2, 3, 5, 1]
    assert nx.is_strongly_connected(site.source.plan.layout.graph)
    assert (nx.reciprocity(layout.graph) < 1) == one_way


def test_stations_and_closures_are_resolved_to_nodes(site_with):
    site = site_with(
        "I..I",
        stations={"i2": {"buffer": 1}, "I*": {"buffer": 3, "load_time": "15s"}},
        closures=[{"nodes": ["I1", "r0c1:r0c2"], "to": "1h"}],
    )
    settings = {node: (at.buffer, at.load_time.mean) for node, at in site.stations.items()}
    assert settings == {"r0c0": (3, 15), "r0c3": (1, 15)}
    assert site.scenario.closures[0].nodes == ("r0c0", "r0c1", "r0c2")
