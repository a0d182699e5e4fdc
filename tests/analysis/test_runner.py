"""Where runs take place, and that none is lost."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import polars as pl
import pytest

import analysis
import scenarios
import sim
from analysis.experiments import store
from analysis.experiments.runner import Runner
from analysis.experiments.trials import Trial
from tests.analysis.support import hall, line

VARY = {"fleet.count": [2, 3]}
KILLED_AT_THE_FOURTH_RUN = """
import itertools, os, sys, run_sim, sim
simulate, runs = sim.simulate, itertools.count(1)
sim.simulate = lambda *given: os._exit(9) if next(runs) == 4 else simulate(*given)
run_sim.main(sys.argv[1:])
"""
OWN_POLICY = """
class Mine:
    def choose_pair(self, orders, vehicles, warehouse):
        return orders[0], vehicles[warehouse.rng.integers(len(vehicles))]
"""


@pytest.fixture
def site(tmp_path):
    """A site whose files are gone, as they are for a worker on another machine."""
    files = {"floor.txt": hall()["layout"]["grid"], "log.csv": "time,type,from,to\n9,move,O1,I1\n"}
    files["mine.py"] = OWN_POLICY
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    scenario = hall(duration="20min") | {"layout": {"file": "floor.txt", "cell_size": 3}}
    scenario["demand"]["log"] = "log.csv"
    scenario["policy"] = {"dispatch": "mine.py:Mine"}
    site = scenarios.from_mapping(scenario, tmp_path)
    for name in files:
        (tmp_path / name).unlink()
    return site


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback, each a process of its own."""
    pytest.importorskip("distributed")
    notice = tmp_path / "scheduler.json"
    common = ["--scheduler-file", notice, "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    with ExitStack() as started:
        for role in (["scheduler", "--port", "0"], worker, worker):
            command = [sys.executable, "-m", "dask", *role, *common]
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            started.enter_context(process)
            started.callback(process.kill)
        from distributed import Client

        deadline = time.monotonic() + 120
        while not notice.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert notice.exists(), "the scheduler did not start"
        with Client(scheduler_file=str(notice), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(notice.read_text())["address"]


@pytest.fixture
def simulated(monkeypatch):
    """The seeds that this process has run."""
    seeds, simulate = [], sim.simulate

    def counted(site, *rest):
        seeds.append(site.scenario.seed)
        return simulate(site, *rest)

    monkeypatch.setattr(sim, "simulate", counted)
    return seeds


def runs(site, **where):
    result = analysis.compare(site, VARY, replications=3, **where)
    assert not result.failures
    return result.runs.drop("cpu_s")


def test_two_jobs_give_the_results_of_one(site):
    assert runs(site, jobs=2).equals(runs(site, jobs=1))


def test_a_dask_cluster_gives_the_results_of_one_job(site, cluster):
    assert runs(site, cluster=cluster).equals(runs(site, jobs=1))


def test_a_killed_study_resumes_to_the_same_runs(neurohaul, simulated):
    options = ["--vary", "fleet.count=2,3", "--replications", "3", "--jobs", "1", "--no-plots"]
    neurohaul("compare", hall(duration="20min"), *options, "--out", "whole")
    command = ["compare", "site.yaml", *options, "--out", "killed"]
    assert (
        subprocess.run([sys.executable, "-c", KILLED_AT_THE_FOURTH_RUN, *command]).returncode == 9
    )
    simulated.clear()
    assert neurohaul(*command).status == 0
    assert len(simulated) == 3
    whole, resumed = (pl.read_csv(f"{name}/runs.csv").drop("cpu_s") for name in ("whole", "killed"))
    assert resumed.equals(whole)


@pytest.mark.parametrize("change", ["nothing", "scenario", "floor", "log", "policy", "program"])
def test_a_change_invalidates_what_was_stored(tmp_path, monkeypatch, change):
    def simulated_by_a_study(change=None):
        grid = hall()["layout"]["grid"]
        (tmp_path / "floor.txt").write_text(grid + "#....#\n" * (change == "floor"))
        (tmp_path / "log.csv").write_text(
            f"time,type,from,to\n{8 + (change == 'log')},move,O1,I1\n"
        )
        (tmp_path / "mine.py").write_text(OWN_POLICY + "# edited" * (change == "policy"))
        scenario = hall(speed=1 + (change == "scenario")) | {
            "layout": {"file": "floor.txt"},
            "demand": {"log": "log.csv"},
            "policy": {"dispatch": "mine.py:Mine"},
        }
        if change == "program":
            monkeypatch.setattr(store, "program_fingerprint", lambda: "another")
        with Runner(tmp_path / "out", jobs=1) as runner:
            runner.outcomes([Trial(scenarios.from_mapping(scenario, tmp_path), 1)])
        assert not runner.failures
        return runner.simulated

    assert simulated_by_a_study() == 1
    assert simulated_by_a_study(change) == (change != "nothing")


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "--vary", "fleet.speed=1,2"],
        ["capacity", "--set", "fleet.speed=2"],
        ["size", "--set", "fleet.speed=2", "--target", "wait_max_s<=60"],
    ],
)
def test_a_failed_run_is_reported_and_the_others_are_kept(neurohaul, monkeypatch, command):
    simulate = sim.simulate

    def failing(site):
        if (site.scenario.fleet.speed, site.scenario.seed) == (2, 77):
            raise ValueError("out of order")
        return simulate(site)

    monkeypatch.setattr(sim, "simulate", failing)
    said = neurohaul(
        *command,
        line(duration="10min"),
        "--seed",
        77,
        "--replications",
        3,
        "--jobs",
        1,
        "--no-plots",
        "--out",
        "out",
    )
    assert said.status == 1
    assert "failed with seed 77: ValueError: out of order" in said.err
    if command[0] == "compare":
        assert "fleet.speed=2 failed" in said.err
        assert len(Path("out/runs.csv").read_text().splitlines()) == 1 + 5
