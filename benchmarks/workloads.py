"""Writes the scenarios that the benchmarks run."""

from __future__ import annotations

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import peer_python

EVERY_EFFECT = {
    "fleet.acceleration": 0.5,
    "fleet.turn_time": "2s",
    "fleet.loaded_speed": 1.2,
    "fleet.load_time": {"uniform": ["5s", "15s"]},
    "fleet.unload_time": {"uniform": ["5s", "15s"]},
    "fleet.battery": {"capacity_kwh": 2, "drive_kw": 0.6, "idle_kw": 0.05, "charge_kw": 3},
    "fleet.breakdowns": {"every": "40h", "repair": "10min"},
    "closures": [{"nodes": ["r10c13"], "from": "2h", "to": "3h"}],
}


def _write(cache: Path, name: str, scenario: dict[str, Any]) -> Path:
    path = cache / f"{name}.yaml"
    path.write_text(json.dumps(scenario, indent=1), encoding="utf-8")
    return path


def wepa(cache: Path) -> Path:
    """All 88 days, read from the files in SLAPStack's wheel."""
    environment = peer_python(cache, "slapstack").parent.parent
    folder = str(next(environment.glob("lib/*/site-packages/slapstack/use_cases/wepastacks")))
    scenario = {
        "warmup": "24h",
        "layout": {"file": folder, "cell_size": 1.4},
        "storage": {"levels": 3, "lanes": "columns", "shift_time": "20s", "initial": folder},
        "fleet": {"count": 40, "speed": 2, "load_time": "15s", "unload_time": "15s"},
        "demand": {"log": folder},
    }
    return _write(cache, "wepa", scenario)


def one_way_hall(cache: Path, orders: int = 3000) -> Path:
    """A floor on which simulatte finishes its orders: one-way aisles, and docks on the ring."""
    aisles, docks = range(1, 30, 3), (5, 11, 18, 24)
    ways = []  # from, to, one way
    for row in (0, 10, 19):
        for left, right in pairwise((row, column) for column in range(30)):
            ends = (left, right) if row == 19 else (right, left)
            ways.append((*ends, left[1] not in (0, 28)))
    for index, column in enumerate(aisles):
        rows = range(19, -1, -1) if index % 2 else range(20)
        ways += [(*ends, True) for ends in pairwise((row, column) for row in rows)]
    homes = [(20, column) for column in range(1, 29)]
    homes += [(-1, column) for column in range(1, 27) if column not in docks]
    spurs = homes + [(-1, column) for column in docks]
    ways += [((row, column), (min(max(row, 0), 19), column), False) for row, column in spurs]

    def name(cell: tuple[int, int]) -> str:
        return f"n{cell[0] + 1}_{cell[1]}"

    rng = np.random.default_rng(1)
    cells = [homes[index] for index in rng.permutation(len(homes))]
    cells += [cell for way in ways for cell in way[:2]]
    nodes: dict[str, Any] = {name(cell): {"x": 1.5 * cell[1], "y": 1.5 * cell[0]} for cell in cells}
    for home in homes:
        nodes[name(home)]["role"] = "parking"
    racks = [name((row, column)) for column in aisles for row in range(1, 19) if row != 10]
    listed = []
    for time in np.cumsum(rng.exponential(3600 / 160, orders)).round(3).tolist():
        start, end = rng.permutation([name((0, rng.choice(docks))), rng.choice(racks)]).tolist()
        listed.append({"time": time, "type": "move", "from": start, "to": end})
    edges = [{"from": name(a), "to": name(b), "one_way": one_way} for a, b, one_way in ways]
    scenario = {
        "layout": {"nodes": nodes, "edges": edges},
        "fleet": {"count": 20, "speed": 1.5, "acceleration": 1, "load_time": 10, "unload_time": 10},
        "demand": {"orders": listed},
    }
    return _write(cache, "one_way_hall", scenario)


def shelf_map() -> list[str]:
    """The floor of MovingAI's warehouse-20-40-10-2-2: 800 shelves of 10 by 2 cells, 2 apart."""
    aisle = ["#" + "." * 338 + "#"] * 2
    shelves = ["#" + "." * 50 + "..".join(["#" * 10] * 20) + "." * 50 + "#"] * 2
    return ["#" * 340, *aisle, *(shelves + aisle) * 40, "#" * 340]


def shelf_hall(cache: Path, vehicles: int, orders_per_h: float, hours: int) -> Path:
    """Moves between cells drawn evenly from all that touch a shelf."""
    rows, name = shelf_map(), f"shelves_{vehicles}_{hours}h"
    wall = np.array([[cell == "#" for cell in row] for row in rows])
    shelf = np.pad(wall[1:-1, 1:-1], 1)
    beside = np.any([np.roll(shelf, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    cells = [f"r{row}c{column}" for row, column in np.argwhere(beside & ~wall)]
    rng = np.random.default_rng(1)
    lines = ["time,type,from,to"]
    for time in np.sort(rng.uniform(0, hours * 3600, round(orders_per_h * hours))):
        start, end = rng.choice(len(cells), 2, replace=False)
        lines.append(f"{time:.3f},move,{cells[start]},{cells[end]}")
    (cache / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
    (cache / "shelves.txt").write_text("\n".join(rows), encoding="utf-8")
    scenario = {
        "duration": f"{hours}h",
        "warmup": "10min",
        "layout": {"file": "shelves.txt"},
        "fleet": {"count": vehicles, "speed": 1, "load_time": 10, "unload_time": 10},
        "demand": {"log": f"{name}.csv"},
    }
    return _write(cache, name, scenario)


def rack_hall(cache: Path) -> Path:
    """Ten single-lane rack aisles and twelve vehicles, about 60% busy."""
    lane, racks = ["." * 30], ["S.S" * 10] * 12
    rows = ["##I####I####I####O####O####O##", *lane * 2, *racks, *lane, *racks, *lane * 2]
    rows.append("#C#C#C##PPPPPPPPPPPPPP##C#C#C#")
    scenario = {
        "duration": "48h",
        "layout": {"grid": "\n".join(rows), "cell_size": 1.5},
        "storage": {"levels": 8},
        "fleet": {"count": 12, "speed": 1.5, "load_time": "10s", "unload_time": "10s"},
        "demand": {
            "products": [
                {"name": "fast", "skus": 5, "rate": "80/h", "dwell": "1h"},
                {"name": "slow", "skus": 30, "rate": "40/h", "dwell": "8h"},
            ]
        },
    }
    return _write(cache, "rack_hall", scenario)
