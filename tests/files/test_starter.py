import json

import pytest

from scenarios import ScenarioError, load
from scenarios.starter import write_starter

PLANT = """<model version="7.0.0">
  <point name="A" positionX="0" positionY="0"/><point name="B" positionX="9000" positionY="0"/>
  <point name="C" positionX="9000" positionY="9000"/>
  <point name="D" positionX="0" positionY="9000"/>
  <path name="AB" sourcePoint="A" destinationPoint="B" maxVelocity="900" maxReverseVelocity="900"/>
  <path name="BC" sourcePoint="B" destinationPoint="C" maxVelocity="900" maxReverseVelocity="900"/>
  <vehicle name="V1" maxVelocity="1200" length="1400"/><vehicle name="V2" maxVelocity="1200"/>
  <location name="Goods in: #1"><link point="A"/></location>
  <location name="Rack ü"><link point="B"/></location>
  <location name="=Press"><link point="C"/></location>
  <location name="Goods out"><link point="D"/></location>
</model>"""


def test_the_plain_starter_needs_no_change(tmp_path):
    starter = write_starter(tmp_path / "new.yaml")
    site = load(*starter.files)
    assert (starter.to_do, site.notes, len(site.layout.locations)) == ((), (), 48)


def test_a_layout_gives_roles_a_fleet_and_a_matrix_to_fill_in(tmp_path, write):
    starter = write_starter(tmp_path / "study" / "new.yaml", layout=write(PLANT, "plant.xml"))
    scenario, matrix = starter.files
    assert "Fill in" in starter.to_do[0]
    assert any("cannot both reach and leave them: Goods out" in note for note in starter.notes)
    with pytest.raises(ScenarioError, match="fill in"):
        load(scenario)

    text = matrix.read_text("utf-8")
    assert text.splitlines()[0] == "from \\ to,Goods in: #1,'=Press,storage"
    matrix.write_text(text.replace("\nGoods in: #1,,,", "\nGoods in: #1,,6,"), "utf-8")
    site = load(scenario)
    [flow], fleet = site.scenario.demand.flows, site.scenario.fleet
    assert (flow.origin, flow.destination) == (("A",), ("C",))
    assert (fleet.count, fleet.speed, fleet.length) == (2, 1.2, 1.4)
    assert (site.layout.inbound, site.layout.locations[0].name) == (("A",), "Rack ü")


def test_a_log_gives_docks_and_levels(tmp_path, write):
    log = write("time,type,sku,dock,quantity\n0,store,a,A,3\n60,retrieve,a,C,1\n")
    starter = write_starter(tmp_path / "new.yaml", layout=write(PLANT, "plant.xml"), orders=log)
    site = load(starter.files[0])
    assert starter.to_do == ()
    assert (site.layout.outbound, site.layout.locations[0].capacity) == (("C",), 3)


@pytest.mark.parametrize(
    ("log", "words"), [("Zeit,from,to\n0,A,B", "columns: {time"), ("time,from,to\n0,A,Z", "'Z'")]
)
def test_what_is_still_needed_is_said(tmp_path, write, log, words):
    layout = write(PLANT, "plant.xml")
    assert words in write_starter(tmp_path / "new.yaml", layout=layout, orders=write(log)).to_do[0]


@pytest.mark.parametrize("outbound", [1, 2])
def test_a_slapstack_folder_however_it_numbers_its_docks(tmp_path, write, outbound):
    write("-1,0,0,0,-1,\n-1,0,0,0,-1,\n-3,-2,-5,-2,-4,\n", "case/1_layout.csv")
    orders = [["delivery", 7, 90000, 1, 1, 1], ["retrieval", 8, 90060, outbound, 1, 1]]
    write(json.dumps(orders), "case/2_orders.json")
    write('{"8": 6}', "case/3_initial_fill_lvl.json")
    site = load(write_starter(tmp_path / "new.yaml", layout=tmp_path / "case").files[0])
    assert [location.capacity for location in site.layout.locations] == [4, 4, 4]
    assert (site.listed.skus, site.listed.nodes) == (("7", "8"), ("r2c0", "r2c4"))
    assert [(line.sku, line.quantity) for line in site.stock] == [("8", 6)]
    assert (site.layout.cell_size, site.scenario.warmup) == (1.4, 86400)


def test_no_file_is_replaced(tmp_path, write):
    mine = write("mine", "new-flows.csv")
    with pytest.raises(ScenarioError, match="already exists"):
        write_starter(tmp_path / "new.yaml", layout=write(PLANT, "plant.xml"))
    assert mine.read_text() == "mine"
    assert not (tmp_path / "new.yaml").exists()
