import json
from pathlib import Path

import pytest

import scenarios
from analysis.checking import check
from scenarios import ScenarioError

CASES = Path(__file__).parents[3] / "shared" / "cases"


def counts(found):
    return [found.summary[key] for key in ("nodes", "edges", "locations", "slots")]


def test_a_scenario_is_counted(written):
    found = check(written("count: 2", "count: 3"))
    assert counts(found) == [9, 16, 4, 8]  # a tree of 9 cells has 8 two-way edges
    assert found.summary["orders_expected"] == 2 * 4 * 2
    assert json.loads(json.dumps(found.summary))["bays_added"] == 1
    assert ("Inbound docks", "I1 (r1c0)") in found.rows


def test_what_a_run_would_refuse_gets_its_line(written):
    with pytest.raises(ScenarioError, match=r"hall\.yaml, line \d+: .*parking"):
        check(written("cell_size: 1", "add_parking: false"), {"fleet.count": 3})


def test_a_bare_layout_says_what_is_left_out_and_what_is_needed(tmp_path):
    path = tmp_path / "floor.txt"
    path.write_text("..SS\n..##\n###O\n")
    found = check(path)
    assert counts(found) == [5, 8, 1, 1]
    assert found.dropped == {"r2c3"}
    assert found.unserved == ((3, 0),)
    assert "r0c3" in found.notes[0]
    assert "docks O1 (r2c3)" in found.needed[0]
    assert "inbound dock" in found.needed[1]
    assert counts(check(path, {"storage.lanes": "rows", "storage.levels": 2}))[2:] == [1, 4]


@pytest.mark.skipif(not CASES.is_dir(), reason="the public cases are absent")
def test_the_public_cases_load():
    sites = {path.stem: scenarios.load(path) for path in CASES.rglob("*.yaml")}
    wepa = sites["wepa"]
    assert sum(location.capacity for location in wepa.layout.locations) == 19_512
    assert sum(line.quantity for line in wepa.stock) == 13_942
    assert len(wepa.listed.time) == 411_830
