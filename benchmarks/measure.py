"""Runs each measured program in a process of its own."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NEUROHAUL = [sys.executable, str(ROOT / "run_sim.py")]
PEERS = {
    "slapstack": ["slapstack==0.1.1", "slapstack-controls==0.1.1", "numpy<2"],
    "simulatte": ["simulatte==0.17.0"],
}


@dataclass(frozen=True)
class Measured:
    output: str
    wall_s: float
    process_cpu_s: float  # start-up, reading and writing included
    peak_mb: float

    def __getitem__(self, figure: str) -> Any:
        """From the JSON object that ends the output; a peer may chatter before it."""
        text = self.output if self.output[0] == "{" else self.output.splitlines()[-1]
        return json.loads(text)[figure]

    @property
    def orders_per_cpu_s(self) -> float:
        return float(self["orders_completed"] / self["cpu_s"])


def measure(*command: str | Path, variables: dict[str, str] | None = None) -> Measured:
    """The program starts in an empty folder, which is removed afterwards."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (variables or {})
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=scratch, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - started
        if status:
            errors.seek(0)
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}{output}")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(output, wall_s, usage.ru_utime + usage.ru_stime, peak_mb)


def fastest(*programs: Callable[[], Measured]) -> list[Measured]:
    """Each program's best of three runs, taken in turns: a shared machine only ever slows a run."""
    rounds = [[program() for program in programs] for _ in range(3)]
    return [min(runs, key=lambda run: run["cpu_s"]) for runs in zip(*rounds, strict=True)]


def run_ours(scenario: Path, *settings: str) -> Measured:
    """`neurohaul run`, as a user calls it."""
    overrides = [word for setting in settings for word in ("--set", setting)]
    return measure(*NEUROHAUL, "run", scenario, "--no-plots", "--json", *overrides)


def run_peer(cache: Path, name: str, argument: str | Path) -> Measured:
    return measure(peer_python(cache, name), ROOT / "benchmarks/peers" / f"run_{name}.py", argument)


def peer_python(cache: Path, name: str) -> Path:
    """The interpreter of the peer's own environment, which is made on first use."""
    python, ready = cache / name / "bin/python", cache / name / "installed"
    if not ready.exists():
        print(f"Installing {PEERS[name][0]} in {cache / name}", file=sys.stderr)
        venv.create(cache / name, with_pip=True, symlinks=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[name]], check=True)
        ready.touch()
    return python
