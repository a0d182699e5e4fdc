"""Mean service time on the lifelong pickup-and-delivery benchmark, beside the published results.

    python -m benchmarks.mapd DATA_FOLDER

The folder holds `published.csv`, `layout-<vehicles>.txt` and `orders-<orders a step>.csv`.
Every row runs the default policy with the same settings. One step is one second.
"""

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean

import scenarios
import sim

COLUMNS = ("tp", "tpts", "central", "best")


def service_time(folder: Path, rate: str, vehicles: str) -> float:
    scenario = {
        "layout": {"file": f"layout-{vehicles}.txt"},
        "fleet": {"count": int(vehicles), "speed": 1, "spacing": "tight"},
        "demand": {"log": f"orders-{rate}.csv"},
    }
    orders = sim.simulate(scenarios.from_mapping(scenario, base_dir=folder)).orders
    return float((orders.done - orders.released).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description="The pickup-and-delivery benchmark.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Orders a step | Vehicles | TP | TPTS | CENTRAL | Best published | Neurohaul | Ratio |")
    print("| ---: " * 8 + "|")
    ratios, beaten = [], 0
    for row in csv.DictReader((folder / "published.csv").read_text().splitlines()):
        ours = service_time(folder, row["orders_per_step"], row["vehicles"])
        ratios.append(ours / float(row["best"]))
        beaten += ours < min(float(row["tp"]), float(row["tpts"]))
        cells = [row[name] for name in ("orders_per_step", "vehicles", *COLUMNS)]
        print(f"| {' | '.join(cells)} | {ours:.2f} | {ratios[-1]:.3f} |")
    print(f"\nGeometric mean of the ratio: {geometric_mean(ratios):.3f}.")
    print(f"Better than both TP and TPTS in {beaten} of {len(ratios)} rows.")


if __name__ == "__main__":
    main()
