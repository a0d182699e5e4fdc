import json

import jsonschema
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios import ScenarioError
from scenarios.floor.reading import read_plan
from scenarios.formats import export_layout, is_export
from scenarios.schema import LayoutSettings, Storage
from scenarios.site import Layout, Location
from scenarios.source import Source

METRES = st.floats(-500, 500)
AMOUNTS = st.floats(0.001, 100)
NAMES = st.text("Ab1 <&\"'é-", min_size=1, max_size=4).filter(lambda name: name == name.strip())


@st.composite
def layouts(draw):
    names = draw(st.lists(NAMES, min_size=2, max_size=6, unique=True))
    some = st.lists(st.sampled_from(names), max_size=3, unique=True).map(tuple)
    graph = nx.DiGraph()
    for name in names:
        level = draw(st.sampled_from([{}, {"level": "0"}, {"level": "upper"}]))
        graph.add_node(name, x=draw(METRES), y=draw(METRES), **level)
    points = {name: (graph.nodes[name]["x"], graph.nodes[name]["y"]) for name in names}
    for a, b, *_ in draw(st.lists(st.permutations(names), max_size=8)):
        bends = st.lists(st.tuples(METRES, METRES), min_size=1, max_size=2)
        shape = bends.map(lambda inner, a=a, b=b: (points[a], *inner, points[b]))
        optional = {"speed_limit": AMOUNTS, "delay": AMOUNTS, "shape": shape}
        graph.add_edge(a, b, **draw(st.fixed_dictionaries({"length": AMOUNTS}, optional=optional)))
    aliases = {f"station {i}": node for i, node in enumerate(draw(some) + draw(some))}
    stores = dict(list(aliases.items())[::2])
    stores |= {name: name for name in draw(some) if name not in stores.values()}
    locations = tuple(
        Location(name, node, draw(st.integers(1, 9)), (points[node],))
        for name, node in stores.items()
    )
    blocks = tuple(block for block in draw(st.lists(some, max_size=2)) if len(block) > 1)
    return Layout(graph, locations, *(draw(some) for _ in range(4)), aliases, blocks)


def read(**keys):
    return read_plan(Source({}), LayoutSettings.model_validate(keys), Storage()).layout


def again(layout, path):
    path.write_text(export_layout(layout, path), "utf-8")
    return read(file=str(path))


def contents(layout):
    return (
        dict(layout.graph.nodes),
        dict(layout.graph.edges),
        set(layout.locations),
        [set(role) for role in (layout.inbound, layout.outbound, layout.parking, layout.chargers)],
        layout.aliases,
        sorted(map(sorted, layout.blocks)),
    )


@pytest.mark.parametrize("suffix", [".json", ".graphml"])
@settings(max_examples=40)
@given(layout=layouts())
def test_export_and_import_give_the_same_layout(tmp_path_factory, suffix, layout):
    path = tmp_path_factory.getbasetemp() / f"layout{suffix}"
    assert contents(again(layout, path)) == contents(layout)


@pytest.mark.parametrize("suffix", [".json", ".graphml"])
def test_a_grid_keeps_its_network_and_is_not_mirrored(tmp_path, suffix):
    grid = read(grid="I#SS#O\n..>...\n#P##C#", cell_size=1.4)
    network = again(grid, tmp_path / f"grid{suffix}")
    assert dict(network.graph.edges) == dict(grid.graph.edges)
    assert {place.name: place.node for place in network.locations} == {
        "r0c2": "r1c2",
        "r0c3": "r1c3",
    }
    assert (network.node("I1"), network.inbound, network.parking) == ("r0c0", ("r0c0",), ("r2c1",))
    assert network.graph.nodes["r0c0"]["y"] > network.graph.nodes["r2c1"]["y"]


@pytest.mark.parametrize("suffix", [".json", ".graphml"])
def test_positions_that_only_served_drawing_do_not_become_real(tmp_path, suffix):
    layout = read(nodes={"A": {}, "B": {}}, edges=[{"from": "A", "to": "B", "length": 7}])
    back = again(layout, tmp_path / f"graph{suffix}")
    assert (back.to_scale, back.graph.edges["B", "A"]["length"]) == (False, 7)


def test_our_lif_is_valid(public, tmp_path):
    schema = json.loads((public / "lif-schema.json").read_text("utf-8"))
    for file in ("opentcs/official_Demo-01_v7.xml", "lif/vdma1_14*", "mapd/layout-10.txt"):
        layout = read(file=str(next(public.glob(file))))
        jsonschema.validate(json.loads(export_layout(layout, tmp_path / "out.json")), schema)


def test_our_exports_are_told_from_other_files(tmp_path, write):
    layout = read(grid="I.O")
    for name in ("a.json", "a.graphml"):
        assert is_export(write(export_layout(layout, tmp_path / name), name))
    assert not is_export(write('{"metaInformation": {"creator": "VDMA"}}', "b.json"))
    with pytest.raises(ScenarioError, match="graphml"):
        export_layout(layout, tmp_path / "a.dxf")
