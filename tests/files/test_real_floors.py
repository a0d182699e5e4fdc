"""Public layouts, from the starter that `new` writes to a validated trace."""

import csv

import numpy as np
import pytest

import scenarios
import sim
from analysis.validator import from_records, validate
from scenarios.starter import write_starter


@pytest.mark.parametrize(
    "file",
    [
        "lif/kit_robofleet5050.json",
        "opentcs/official_Demo-01_v7.xml",
        "opentcs/touchmii_kernel_model.xml",
    ],
)
def test_four_vehicles_finish_a_thousand_moves(public, tmp_path, write, file):
    matrix = write_starter(tmp_path / "empty.yaml", layout=public / file).files[1]
    header = next(csv.reader(matrix.read_text("utf-8").splitlines()))
    stations, rng = [name for name in header[1:] if name != "storage"], np.random.default_rng(1)
    rows = [",".join([str(30 * n), *rng.choice(stations, 2, replace=False)]) for n in range(1000)]
    log = write("\n".join(["time,from,to", *rows]))
    starter = write_starter(tmp_path / "site.yaml", layout=public / file, orders=log)
    site = scenarios.load(starter.files[0], {"fleet.count": 4})
    records = sim.simulate(site, sim.Recording(trace=True))
    assert np.isfinite(records.orders.done).sum() == 1000
    assert validate(from_records(site, records)) == []
