"""`python -m benchmarks [CASE ...]` prints a Markdown table for each case."""

import argparse
import inspect
from pathlib import Path

from benchmarks.cases import CASES, TINY_RUN
from benchmarks.measure import measure


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Time Neurohaul, and its peers on the same work."
    )
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; left out, all")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path.home() / ".cache/neurohaul-benchmarks",
        help="where the peers are installed and the scenarios written (%(default)s)",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"unknown case {unknown[0]!r}; expected one of {', '.join(CASES)}")
    arguments.cache.mkdir(parents=True, exist_ok=True)
    measure(*TINY_RUN)  # so that no case pays for compiling the kernel
    for name in arguments.cases or CASES:
        print(f"\n## {name}\n\n{inspect.getdoc(CASES[name])}\n")
        print("| Figure | Measured | Target |\n| --- | --- | --- |", flush=True)
        for row in CASES[name](arguments.cache.resolve()):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
