"""The files of a real run: repeatable to the byte, and sound by the validator's command."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from analysis.validator.__main__ import main as validator
from benchmarks.random_sites import random_site

PROGRAM = Path(__file__).parents[2] / "run_sim.py"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    scenario = random_site(Random(3)) | {"duration": "1h"}
    scenario["demand"]["products"] = [{"name": "=box", "skus": 3, "rate": "30/h", "dwell": "2min"}]
    (folder / "site.yaml").write_text(json.dumps(scenario))
    for hash_seed in "12":
        command = [sys.executable, PROGRAM, "run", "site.yaml", "--trace", "--no-plots"]
        variables = os.environ | {"PYTHONHASHSEED": hash_seed}
        subprocess.run([*command, "--out", hash_seed], cwd=folder, env=variables, check=True)
    return folder / "1", folder / "2"


@pytest.mark.parametrize("name", ["orders.csv", "moves.csv"])
def test_the_hash_seed_changes_no_byte(folders, name):
    first, second = ((folder / name).read_bytes() for folder in folders)
    assert first.count(b"\n") > 40
    assert first == second


def test_the_validator_passes_a_folder_and_notices_a_missing_move(folders, tmp_path, capsys):
    assert validator([str(folders[0])]) == 0
    for path in folders[0].iterdir():
        lines = path.read_bytes().splitlines(keepends=True)
        (tmp_path / path.name).write_bytes(
            b"".join(lines[:20] + lines[20 + (path.stem == "moves") :])
        )
    assert validator([str(tmp_path)]) == 1
    assert "continuity" in capsys.readouterr().out


def test_the_validator_says_what_a_folder_lacks(tmp_path, capsys):
    assert validator([str(tmp_path)]) == 2
    assert "run --trace" in capsys.readouterr().err
