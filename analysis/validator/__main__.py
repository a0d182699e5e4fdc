"""`python -m analysis.validator DIR`: exit status 0 sound, 1 a rule is broken, 2 unreadable."""

import argparse
import sys
from pathlib import Path

from polars.exceptions import PolarsError

from analysis.validator import from_folder, validate
from scenarios.errors import ScenarioError


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "python -m analysis.validator", description="Check a run's trace against its scenario."
    )
    parser.add_argument("folder", type=Path, help="the output folder of `neurohaul run --trace`")
    folder = parser.parse_args(arguments).folder
    try:
        evidence = from_folder(folder)
    except (ScenarioError, PolarsError, OSError, ValueError, LookupError) as error:
        print(f"Cannot read the run in {folder}: {error}", file=sys.stderr)
        return 2
    broken = validate(evidence)
    for violation in broken:
        print(f"{violation.rule} ({violation.count:,}): {violation.example!r}")
    moves = sum(len(route.arc) for route in evidence.routes)
    verdict = f"{len(broken)} rules broken" if broken else "no rule broken"
    print(f"{moves:,} moves and {len(evidence.orders.type):,} orders: {verdict}")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
