import json
import math

import pytest

from scenarios import ScenarioError
from scenarios.formats import read_layout
from scenarios.formats.drawing import Counts


def node(name, x, y, types=("agv",), actions=()):
    acts = [{"actionType": action} for action in actions]
    properties = [{"vehicleTypeId": kind, "theta": "None", "actions": acts} for kind in types]
    position = {"x": x, "y": y}
    return {"nodeId": name, "nodePosition": position, "vehicleTypeNodeProperties": properties}


def edge(origin, destination, types=("agv",), **properties):
    return {
        "edgeId": f"{origin}-{destination}",
        "startNodeId": origin,
        "endNodeId": destination,
        "vehicleTypeEdgeProperties": [{"vehicleTypeId": kind, **properties} for kind in types],
    }


@pytest.fixture
def lif(write):
    def lif(nodes, edges, stations=()):
        layout = {"nodes": nodes, "edges": edges, "stations": stations}
        return write(json.dumps({"layouts": [layout]}), "plant.JSON")

    return lif


def lengths(drawing):
    return {(edge.origin, edge.destination): edge.length for edge in drawing.edges}


def test_lif_keeps_directions_limits_stations_and_chargers(lif):
    drawing = read_layout(
        lif(
            [node("A", "0", "0"), node("B", "3.0", 4, actions=["startCharging"]), node("C", 3, 4)],
            [edge("A", "B", maxSpeed="0.5"), edge("B", "C", maxSpeed="None"), edge("B", "C")],
            [
                {"stationId": "S1", "stationName": "Goods in", "interactionNodeIds": ["A"]},
                {"stationId": "S2", "interactionNodeIds": []},
            ],
        )
    )
    assert lengths(drawing) == {("A", "B"): 5, ("B", "C"): 0.01}
    assert [edge.speed_limit for edge in drawing.edges] == [0.5, None]
    assert (drawing.stations, drawing.aliases) == ({"S1": "A"}, {"Goods in": "A"})
    assert (drawing.roles, drawing.guessed_roles) == ({"charger": ("B",)}, {"inbound": ("S1",)})
    assert drawing.counts == Counts(3, 3, 2)
    assert [note.rpartition(": ")[2] for note in drawing.notes] == ["B > C", "B > C", "S2"]


def test_a_lif_curve_has_the_length_of_its_arc(lif):
    corner = {"x": 2, "y": 2, "weight": math.sqrt(0.5)}
    arc = {
        "degree": 2,
        "knotVector": [0, 0, 0, 1, 1, 1],
        "controlPoints": [{"x": 2, "y": 0}, corner, {"x": 0, "y": 2}],
    }
    nodes = [node("A", 2, 0), node("B", 0, 2), node("C", 2, 9)]
    drawing = read_layout(lif(nodes, [edge("A", end, trajectory=arc) for end in "BC"]))
    assert lengths(drawing) == pytest.approx({("A", "B"): math.pi, ("A", "C"): 9}, rel=3e-4)
    assert all(math.hypot(*point) == pytest.approx(2) for point in drawing.edges[0].shape)
    assert "taken as straight: A-C" in drawing.notes[0]


def test_each_lif_vehicle_type_has_its_own_network(lif):
    both = ("agv", "tugger")
    nodes = [node("A", 0, 0, both), node("B", 1, 0, both), node("C", 2, 0)]
    path = lif(nodes, [edge("A", "B", both), edge("B", "C")])
    assert read_layout(path).vehicle_type == "agv"
    assert list(read_layout(path, vehicle_type="tugger").nodes) == ["A", "B"]
    with pytest.raises(ScenarioError, match="did you mean 'tugger'"):
        read_layout(path, vehicle_type="tuger")
    assert read_layout(lif(nodes[:2], [edge("A", "B", both)])).vehicle_type is None


def test_a_station_is_served_from_a_node_that_vehicles_can_leave(lif):
    nodes = [node("trap", 0, 0), node("A", 1, 0), node("B", 2, 0)]
    edges = [edge("A", "trap"), edge("A", "B"), edge("B", "A")]
    stations = [{"stationId": "S", "interactionNodeIds": ["trap", "B"]}]
    assert read_layout(lif(nodes, edges, stations)).stations == {"S": "B"}


PLANT = """<?xml version="1.0" encoding="UTF-8"?>
<model version="7.0.0" name="plant">
  <point name="A" positionX="0" positionY="0" type="HALT_POSITION"/>
  <point name="B" positionX="3000" positionY="4000" type="HALT_POSITION"/>
  <point name="P" positionX="3000" positionY="0" type="PARK_POSITION"/>
  <path name="AB" sourcePoint="A" destinationPoint="B" length="4500" maxVelocity="1200"
        maxReverseVelocity="300"/>
  <path name="BP" sourcePoint="B" destinationPoint="P" length="1" maxVelocity="1000"
        maxReverseVelocity="0">
    <pathLayout connectionType="POLYPATH"><controlPoint x="120" y="-80"/></pathLayout>
  </path>
  <path name="PA" sourcePoint="P" destinationPoint="A" length="3000" maxVelocity="1000"
        maxReverseVelocity="0" locked="true"/>
  <vehicle name="V" maxVelocity="1500"><boundingBox length="1800" width="900"/></vehicle>
  <locationType name="Power"><allowedOperation name="CHARGE"/></locationType>
  <location name="Plug" type="Power"><link point="P"/></location>
  <location name="Goods out 1" type="Transfer"><link point="B"/></location>
  <location name="Door" type="Transfer"/>
  <block name="Bridge" type="SINGLE_VEHICLE_ONLY"><member name="AB"/></block>
</model>
"""


@pytest.mark.parametrize("old", [False, True])
def test_opentcs(write, old):
    text = PLANT.replace("positionX", "xPosition").replace("positionY", "yPosition")
    drawing = read_layout(write(text if old else PLANT, "plant.xml"))
    assert lengths(drawing) == {("A", "B"): 4.5, ("B", "A"): 4.5, ("B", "P"): 3 + 5}
    assert [edge.speed_limit for edge in drawing.edges] == [1.2, 0.3, 1]
    assert drawing.stations == {"Plug": "P", "Goods out 1": "B"}
    assert drawing.roles == {"parking": ("P",), "charger": ("Plug",)}
    assert drawing.blocks == (("A", "B"),)
    assert drawing.fleet == {"count": 1, "speed": 1.5, "length": 1.8, "width": 0.9}
    assert drawing.counts == Counts(3, 4, 3)
    assert [note.rpartition(": ")[2] for note in drawing.notes] == ["AB", "BP", "PA", "Door"]


def test_an_undirected_graphml_edge_runs_both_ways(write):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
      <key id="l" for="edge" attr.name="Length" attr.type="double"><default>2</default></key>
      <key id="r" for="node" attr.name="role" attr.type="string"/>
      <graph edgedefault="undirected">
        <node id="A"><data key="r">Inbound</data></node><node id="B"/><edge source="A" target="B"/>
      </graph></graphml>"""
    drawing = read_layout(write(text, "graph.xml"))
    assert lengths(drawing) == {("A", "B"): 2, ("B", "A"): 2}
    assert (drawing.roles, drawing.nodes["A"].x) == ({"inbound": ("A",)}, None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "#,I,S,O\n.,.,.,>\n"),
        ("a.csv", "Hall 2;;;;\n\n;x;i1;s;o1\n;;;;→\n"),
        ("a.csv", ",I,S,O\n\n.,.,.,>\n"),
        ("a.txt", "#\tI\tS\tO\n.\t.\t.\t>\n"),
    ],
)
def test_a_grid_drawn_in_a_spreadsheet(write, name, text):
    assert read_layout(write(text, name)).grid == "#ISO\n...>"


def test_a_grid_in_a_workbook(workbook):
    book = workbook(key=[["S means storage"]], hall=[[], [None, "#", "I"], [None, ".", "."]])
    assert read_layout(book).grid == "#I\n.."


def test_movingai(write):
    text = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.T@\r\nGS.\r\n"
    assert read_layout(write(text.encode(), "a.map")).grid == ".##\n..."


ENTITIES = '<!DOCTYPE m [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>'


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.graphml", ENTITIES, "entities"),
        ("a.xml", "<model>\n<point", "line 2: not valid XML"),
        ("a.xml", "<html/>", "openTCS"),
        ("a.xml", PLANT.replace('sourcePoint="A"', 'sourcePoint="Z"'), "unknown point 'Z'"),
        ("a.xml", PLANT.replace('"4500"', '"far"'), "`length` of path 'AB'"),
        ("a.graphml", "<graphml/>", "GraphML"),
        ("a.json", "[1]", "LIF"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", '{"metaInformation": {"lifVersion": "2.0.0"}}', "another structure"),
        ("a.json", '{"layouts": [{"nodes": [{"nodeId": "A"}]}]}', "x of node 'A'"),
        ("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.\n", "line 6"),
        ("a.csv", "#,I,#\n.,Q,.\n", "line 2: cell 2"),
        ("a.csv", "I2,I1\n.,.\n", "reading order"),
        ("a.csv", "time,type\n", "no grid"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_layout_is_refused(write, name, text, words):
    with pytest.raises(ScenarioError, match=words):
        read_layout(write(text, name))


def test_every_public_layout_has_the_counts_of_its_text(public):
    for path in [*(public / "lif").iterdir(), *(public / "opentcs").iterdir()]:
        text = path.read_text("utf-8")
        if path.name == "lifreader_LIF.json":
            with pytest.raises(ScenarioError, match="skeleton"):
                read_layout(path)
        elif path.suffix == ".json":
            counted = (text.count(f'"{key}Id"') for key in ("node", "edge", "station"))
            assert read_layout(path).counts == Counts(*counted)
        else:
            edges = 2 * text.count("<path ") - text.count('maxReverseVelocity="0"')
            counts = Counts(text.count("<point "), edges, text.count("<location "))
            assert read_layout(path).counts == counts
    for path in (public / "movingai").iterdir():
        assert read_layout(path).grid.count(".") == path.read_text().count(".")
