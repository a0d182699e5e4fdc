"""`python -m benchmarks.soak` runs random floors, and has the validator judge each trace."""

from __future__ import annotations

import argparse
import json
import signal
import sys
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import scenarios
import sim
from analysis.validator import from_records, validate
from benchmarks.random_sites import random_site
from sim.records import Recording, Records

_MOST_SECONDS = 120  # for one floor, compiling included; most take a twentieth of a second


def faults(site: scenarios.Site, records: Records) -> list[str]:
    """What is wrong with a run in which every order could be done."""
    found = [f"{each.rule}: {each.example}" for each in validate(from_records(site, records))]
    if np.isnan(records.orders.done).any():
        found.append(f"open: {records.orders.open_reasons}")
    measured = records.end - records.warmup
    if (
        records.time_use.min() < -1e-6
        or np.abs(records.time_use.sum(axis=1) - measured).max() > 1e-3
    ):
        found.append(f"accounting: {records.time_use.sum(axis=1)} of {measured} s")
    return found


def run_floor(scenario: dict[str, Any]) -> tuple[Records, list[str]]:
    site = scenarios.from_mapping(scenario)
    records = sim.simulate(site, Recording(trace=True))
    return records, faults(site, records)


def _give_up(*_: object) -> None:
    raise TimeoutError("the run does not end")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--floors", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first floor")
    parser.add_argument("--effects", type=float, default=1.0, help="the chance of each effect")
    parser.add_argument("--keep", type=Path, help="a folder for the scenarios that fail")
    arguments = parser.parse_args()
    totals = dict.fromkeys(("orders", "moves", "breakdowns", "charges", "failed floors"), 0)
    signal.signal(signal.SIGALRM, _give_up)
    for number in range(arguments.first, arguments.first + arguments.floors):
        scenario = random_site(Random(number), effects=arguments.effects)
        signal.alarm(_MOST_SECONDS)
        try:
            records, found = run_floor(scenario)
            counts = (
                len(records.orders.done),
                records.edges_driven,
                records.breakdowns,
                records.charges,
            )
            for name, count in zip(totals, counts, strict=False):
                totals[name] += count
        except Exception as error:  # one floor's crash must not hide the others' faults
            found = [repr(error)]
        if found:
            totals["failed floors"] += 1
            print(f"floor {number}: {'; '.join(found)}", flush=True)
        if found and arguments.keep:
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (arguments.keep / f"floor_{number}.yaml").write_text(json.dumps(scenario, indent=1))
    print(f"{arguments.floors:,} floors:", ", ".join(f"{n:,} {name}" for name, n in totals.items()))
    return 1 if totals["failed floors"] else 0


if __name__ == "__main__":
    sys.exit(main())
