"""Checks that the intervals and verdicts of `compare` are wrong as seldom as they claim.

    python -m benchmarks.statistics_check [--repeats 1000] [--jobs 1]

Every repeat is a whole `compare` on the real simulator, with its own seed.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

import analysis
import scenarios
from scenarios.site import Site

REPLICATIONS = 5
HANDLING, RATE = 50.0, 0.01
# Pollaczek and Khinchine's mean wait for a constant service time, and then that time itself.
TRUE_SERVICE_TIME = RATE * HANDLING**2 / (2 * (1 - RATE * HANDLING)) + HANDLING
RACKS = {f"rack{n}": {"x": 5 * n, "y": 0, "role": "storage", "capacity": 99} for n in range(1, 5)}
DOCKS = {"dock": {"x": 0, "y": 0, "role": "inbound"}, "home": {"x": 0, "y": 2, "role": "parking"}}


@cache
def _queue() -> Site:
    """One vehicle whose trips take a millisecond: an M/D/1 queue, loaded to a half."""
    nodes = {"A": {"x": 0, "y": 0}, "B": {"x": 1, "y": 0}, "home": DOCKS["home"]}
    return scenarios.from_mapping(
        {
            "duration": "12.5h",
            "warmup": "30min",
            "layout": {
                "nodes": nodes,
                "edges": [{"from": "A", "to": name, "length": 0.01} for name in ("B", "home")],
            },
            "fleet": {"count": 1, "speed": 10, "load_time": HANDLING, "unload_time": 0},
            "demand": {"flows": [{"from": "A", "to": "B", "rate": f"{RATE}/s"}]},
            "policy": {"dispatch": "fifo"},
        }
    )


@cache
def _aisle() -> Site:
    return scenarios.from_mapping(
        {
            "duration": "1h",
            "layout": {
                "nodes": DOCKS | RACKS,
                "edges": [list(ends) for ends in pairwise(["home", "dock", *RACKS])],
            },
            "fleet": {"count": 1, "speed": 1, "load_time": 10, "unload_time": 10},
            "demand": {"flows": [{"from": "dock", "to": "storage", "sku": "box", "rate": "40/h"}]},
            "policy": {"storage": "random"},
        }
    )


def covers_the_truth(seed: int) -> bool:
    found = (
        analysis.compare(_queue(), seed=seed, replications=REPLICATIONS, jobs=1)
        .variants[0]
        .estimates
    )
    low, high = found["service_time_mean_s"].low, found["service_time_mean_s"].high
    return low is not None and high is not None and low <= TRUE_SERVICE_TIME <= high


def claims_a_difference(seed: int) -> bool:
    """Between the bundled random storage and the same rule with other draws."""
    policies = {"policy.storage": ["random", f"{Path(__file__).with_name('any_rack.py')}:AnyRack"]}
    result = analysis.compare(_aisle(), policies, seed=seed, replications=REPLICATIONS, jobs=1)
    finding = result.contrasts[0].finding
    if finding == "identical":
        raise RuntimeError("the two policies made the same draws, so this check shows nothing")
    return finding in ("better", "worse")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=1_000)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    def share(trial: Callable[[int], bool]) -> float:
        pool: Any = Parallel(options.jobs)
        results = pool(delayed(trial)(seed) for seed in range(1, options.repeats + 1))
        return float(sum(results) / options.repeats)

    coverage = share(covers_the_truth)
    print(
        f"The 95% interval covered the true mean in {coverage:.1%} (92% to 98% is right)",
        flush=True,
    )
    false_claims = share(claims_a_difference)
    print(
        f"Equivalent policies were called different in {false_claims:.1%} (at most 7% is right)",
        flush=True,
    )
    sys.exit(0 if 0.92 <= coverage <= 0.98 and false_claims <= 0.07 else 1)


if __name__ == "__main__":
    main()
