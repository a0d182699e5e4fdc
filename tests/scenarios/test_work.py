import pytest

from scenarios import ScenarioError
from scenarios.site import OrderType, StockLine

HALL = "#SSSS#\nI....O\n####O#"


def flow(origin, destination, rate, **keys):
    return {"from": origin, "to": destination, "rate": f"{rate}/h", **keys}


def test_a_log_and_a_list_merge_in_order_of_time(site_with, tmp_path):
    (tmp_path / "log.csv").write_text("time,type,sku,dock\n20,retrieve,b,o2\n5,store,b,I1\n")
    orders = [
        {"time": 10, "type": "move", "from": "O1", "to": "r1c0", "quantity": 2, "id": "x"},
        {"time": 0, "type": "store", "sku": "a", "due": "1min", "priority": 2},
    ]
    listed = site_with(HALL, demand={"log": "log.csv", "orders": orders}).listed
    skus, nodes = (*listed.skus, None), (*listed.nodes, None)
    columns = zip(listed.type, listed.sku, listed.origin, listed.destination, strict=True)
    assert [(kind, skus[sku], nodes[a], nodes[b]) for kind, sku, a, b in columns] == [
        (OrderType.STORE, "a", None, None),
        (OrderType.STORE, "b", "r1c0", None),
        (OrderType.MOVE, None, "r1c5", "r1c0"),
        (OrderType.MOVE, None, "r1c5", "r1c0"),
        (OrderType.RETRIEVE, "b", None, "r2c4"),
    ]
    assert listed.time.tolist() == [0, 5, 10, 10, 20]
    assert listed.ids == ("1", "2", "x#1", "x#2", "5")
    assert (listed.due[0], listed.priority[0]) == (60, 2)


def test_an_unknown_dock_in_a_log_gets_the_line_of_the_log(site_with, tmp_path):
    (tmp_path / "log.csv").write_text("time,type,sku,dock\n9,store,b,I1\n5,store,b,I4\n")
    with pytest.raises(ScenarioError, match=r"log\.csv, line 3: .*'I4'"):
        site_with(HALL, demand={"log": "log.csv"})


def test_a_log_can_bring_its_own_words(site_with, tmp_path):
    (tmp_path / "log.csv").write_text("Wann;Art;Ware\n1,5;101;007\n")
    columns = {"time": "Wann", "type": "Art", "sku": "Ware"}
    log = {"file": "log.csv", "columns": columns, "types": {"store": 101}}
    listed = site_with(HALL, demand={"log": log}).listed
    assert (listed.time.tolist(), listed.type.tolist(), listed.skus) == ([1.5], [0], ("007",))


def test_flows_are_spelled_out(site_with):
    demand = {
        "products": [{"name": "tea", "skus": 2, "rate": "1/h", "dwell": "1h"}],
        "flows": [flow("I1", "Storage", 2, sku=["tea", "oil"]), flow("storage", "O*", 2)],
    }
    site = site_with(HALL, demand=demand)
    line, trucks = site.scenario.demand.flows
    assert (line.name, line.type, line.origin) == ("I1-Storage", OrderType.STORE, ("r1c0",))
    assert line.sku == trucks.sku == ("tea-1", "tea-2", "oil")
    assert trucks.destination == ("r1c5", "r2c4")
    assert site.notes == ()


def test_a_matrix_becomes_flows_and_keeps_its_lines(site_with, tmp_path):
    matrix = tmp_path / "matrix.csv"
    matrix.write_text(",I1,O1\nI1,,36\nO1,,\n")
    site = site_with(HALL, demand={"flows": "matrix.csv"})
    [only] = site.scenario.demand.flows
    assert (only.origin, only.destination, only.rate.values) == (("r1c0",), ("r1c5",), (0.01,))
    assert matrix in site.inputs
    matrix.write_text(",I1,O1\nI1,,36\nO7,1,\n")
    with pytest.raises(ScenarioError, match=r"matrix\.csv, line 3: .*'O7'"):
        site_with(HALL, demand={"flows": "matrix.csv"})


@pytest.mark.parametrize(
    ("trucks", "words"), [("0.5", "must fill up after about 8 h"), ("2", "must run dry")]
)
def test_flows_that_do_not_balance_are_told(site_with, trucks, words):
    flows = [flow("I1", "storage", 10), flow("storage", "O1", trucks, batch=10)]
    [note] = site_with(HALL, storage={"levels": 10}, demand={"flows": flows}).notes
    assert words in note


def test_shifts_count_towards_the_balance(site_with):
    trucks = {"from": "storage", "to": "O1", "every": {"6h": "2min", "14h": "off"}}
    demand = {"flows": [flow("I1", "storage", 10), trucks], "repeat": "24h"}
    assert site_with(HALL, demand=demand).notes == ()


def test_zones_take_skus_by_pattern_and_by_product(site_with):
    zones = {
        "cold": {"cells": "r0c1", "only": ["j*", "milk"]},
        "dry": {"cells": "r0c2", "only": "jam"},
    }
    demand = {
        "products": [{"name": "milk", "skus": 2, "rate": "1/h", "dwell": 1000}],
        "flows": [flow("I1", "storage", 1, sku=["juice", "jam", "salt"])],
    }
    site = site_with(HALL, storage={"zones": zones}, demand=demand)
    cold = dict.fromkeys(["juice", "milk-1", "milk-2"], ("cold",))
    assert site.zone_of_sku == {**cold, "jam": ("cold", "dry")}


def test_stock_may_name_any_cell_of_a_lane(site_with, tmp_path):
    (tmp_path / "stock.csv").write_text("sku,quantity,location\na,2,R0C3\nb,1,\n")
    site = site_with("..SSS", storage={"lanes": "rows", "initial": "stock.csv"})
    assert site.stock == (StockLine("a", 2, "r0c2"), StockLine("b", 1))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("a,4,", "4 loads for the 3 slots outside"),
        ("ice,2,", "2 loads for the 1 slots of zone cold"),
        ("a,1,r0c2\nb,1,r0c2", "line 3: .*does not fit"),
        ("ice,1,\na,1,r0c1", "line 3: .*zones do not let"),
        ("a,1,r0c9", "line 2: .*unknown storage location"),
    ],
)
def test_first_stock_that_does_not_fit(site_with, tmp_path, rows, words):
    (tmp_path / "stock.csv").write_text(f"sku,quantity,location\n{rows}\n")
    zones = {"cold": {"cells": "r0c1", "only": "ice"}}
    with pytest.raises(ScenarioError, match=words):
        site_with(HALL, storage={"initial": "stock.csv", "zones": zones})
