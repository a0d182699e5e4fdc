"""The commands other than studies, as a user gives them."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import analysis
from analysis.output import tables
from analysis.output.folder import OutputFolder
from tests.analysis.support import line

ONE_ORDER = line() | {
    "duration": None,
    "demand": {"orders": [{"time": 5, "type": "move", "from": "A", "to": "B"}]},
}


def rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_run_writes_its_orders_and_moves_to_the_microsecond(neurohaul, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_AT_ONCE", 3)
    said = neurohaul(
        "run",
        ONE_ORDER,
        "--set",
        "fleet.load_time=10.000001",
        "--trace",
        "--json",
        "--no-plots",
        "--out",
        "out",
    )
    assert said.status == 0
    assert json.loads(said.out) == json.loads(Path("out/summary.json").read_text())
    assert Path("out/orders.csv").read_text().splitlines() == [
        "id,type,sku,released_s,assigned_s,picked_s,done_s,vehicle,origin,destination,flow",
        "1,move,,5.000000,5.000000,17.000001,37.000001,1,A,B,",
    ]
    moves = rows("out/moves.csv")
    assert list(moves[0]) == ["vehicle", "from", "to", "depart_s", "arrive_s", "length_m"]
    assert (moves[0]["from"], moves[-1]["to"], moves[-1]["arrive_s"]) == ("home", "B", "27.000001")
    assert sum(float(move["length_m"]) for move in moves) == pytest.approx(12)
    assert {move["to"] for move in moves} <= {place["name"] for place in rows("out/places.csv")}
    assert not list(Path("out").glob("*.png"))


def test_the_written_scenario_repeats_the_run(neurohaul):
    neurohaul("run", line(), "--seed", 9, "--set", "fleet.speed=2", "--no-plots", "--out", "first")
    neurohaul("run", "first/scenario.yaml", "--no-plots", "--out", "second")
    assert Path("first/orders.csv").read_bytes() == Path("second/orders.csv").read_bytes()


def test_names_stay_text_in_the_terminal_the_tables_and_the_plot(neurohaul):
    scenario = line(duration="20min") | {"name": "[red]$\\frac{a$ \x1b[2J"}
    scenario["demand"]["flows"][0]["name"] = "=1+1"
    said = neurohaul("run", scenario, "--set", "policy.routing=free_flow")
    assert said.status == 0
    assert "[red]$\\frac{a$ \\x1b[2J" in said.out
    assert "lower bound" in said.out
    assert "Assumptions: " in said.out
    assert rows("results/site/orders.csv")[0]["flow"] == "'=1+1"
    assert Path("results/site/throughput.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["orders.csv", "scenario.yaml", "summary.json"])
def test_a_file_of_the_user_is_never_replaced(neurohaul, name):
    Path(name).write_text("mine")
    said = neurohaul("run", ONE_ORDER, "--no-plots", "--out", ".")
    assert said.status == 2
    assert f"{name}: Neurohaul did not write it" in said.err
    assert sorted(path.name for path in Path().iterdir()) == sorted([name, "site.yaml"])
    assert Path(name).read_text() == "mine"


def test_results_are_replaced_unless_they_were_edited_or_are_the_input(neurohaul):
    command = ("--no-plots", "--out", "out")
    neurohaul("run", ONE_ORDER, "--trace", *command)
    assert neurohaul("run", ONE_ORDER, *command).status == 0
    assert not Path("out/moves.csv").exists()  # it would belong to another run
    assert "it is an input" in neurohaul("run", "out/scenario.yaml", *command).err
    Path("out/scenario.yaml").write_text("# my changes")
    assert "was changed" in neurohaul("run", ONE_ORDER, *command).err
    assert Path("out/scenario.yaml").read_text() == "# my changes"


def test_an_error_while_writing_leaves_the_earlier_results_whole(tmp_path):
    def write(text, error=None):
        with OutputFolder(tmp_path, "run").writing() as scratch:
            (scratch / "a.txt").write_text(text)
            if error:
                raise error

    write("whole")
    with pytest.raises(KeyboardInterrupt):
        write("ha", KeyboardInterrupt)
    assert (tmp_path / "a.txt").read_text() == "whole"
    assert sorted(path.name for path in tmp_path.iterdir()) == [".neurohaul.json", "a.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "dmeo"], "demo"),
        (["run", line(), "--set", "fleet.cuont=2"], "count"),
        (["run", line(), "--set", "fleet.count"], "fleet.count=8"),
        (["run", line(), "--seed", "-1"], "seed"),
        (["run", line(), "--out", "site.yaml"], "it is a file"),
        (["run", line(speed=-1)], "site.yaml, line"),
        (["run"], "SCENARIO"),
        (["check", line(), "--export", "site.yaml"], "LIF"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(neurohaul, arguments, message):
    said = neurohaul(*arguments, "--json")
    assert (said.status, said.out) == (2, "")
    assert message in said.err


def test_a_new_scenario_checks_exports_and_runs(neurohaul):
    assert neurohaul("new", "hall.yaml").status == 0
    assert neurohaul("new", "hall.yaml").status == 2
    read = json.loads(neurohaul("check", "hall.yaml", "--export", "hall.graphml", "--json").out)
    again = json.loads(neurohaul("check", "hall.graphml", "--json").out)
    assert (again["nodes"], again["edges"]) == (read["nodes"], read["edges"])
    assert neurohaul("run", "hall.yaml", "--set", "duration=3h", "--no-plots").status == 0


def test_list_names_scenarios_and_policies(neurohaul):
    listed = json.loads(neurohaul("list", "--json").out)
    assert {"demo", "six_locations", "routing_demo"} <= listed["scenarios"].keys()
    assert listed["policies"]["routing"][0] == "fastest"


def test_python_gives_data_frames_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = analysis.run(ONE_ORDER, trace=True)
    assert result.orders["done_s"].to_list() == [37]
    assert result.moves["length_m"].sum() == pytest.approx(12)
    assert result.flows["service_time_mean_s"].to_list() == [32]
    assert not list(tmp_path.iterdir())


def test_help_imports_no_heavy_library():
    code = "import sys, run_sim; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "polars", "pydantic", "matplotlib", "rich"} & set(loaded.stdout.split())
