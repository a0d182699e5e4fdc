"""Every limit on input. They lie well above real use, and keep a bad file from hanging a run."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from scenarios.errors import ScenarioError

MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    most: int
    what: str

    def check(self, amount: float, *, file: Path | None = None) -> None:
        if amount > self.most:
            raise ScenarioError(self.refusal, file=file)

    @property
    def refusal(self) -> str:
        return f"over the limit of {self.most:,} {self.what}"


SCENARIO_BYTES = Limit(20 * MB, "bytes in a scenario or policy file")
YAML_VALUES = Limit(2_000_000, "values in a YAML file, with its aliases expanded")
LAYOUT_BYTES = Limit(200 * MB, "bytes in a layout file")
TABLE_BYTES = Limit(1_000 * MB, "bytes in a table, once unpacked")
JSON_BYTES = Limit(500 * MB, "bytes in a JSON log")
TABLE_ROWS = Limit(25_000_000, "rows in a table")
TABLE_COLUMNS = Limit(5_000, "columns in a table")
TABLE_CELLS = Limit(200_000_000, "cells in a table")
SHEET_CELLS = Limit(50_000_000, "cells in the used range of a worksheet")
PADDING_CELLS = Limit(5_000_000, "empty cells that a stray entry far from a table adds to it")
GRID_CELLS = Limit(4_000_000, "cells in a grid")
NODES = Limit(1_000_000, "nodes in a layout")
EDGES = Limit(4_000_000, "edges in a layout")
CURVE_POINTS = Limit(1_000, "control points in a curve")
SLOTS = Limit(20_000_000, "storage slots")
ORDERS = Limit(20_000_000, "orders in a run")
SKUS = Limit(1_000_000, "SKUs of products")
VEHICLES = Limit(5_000, "vehicles")
