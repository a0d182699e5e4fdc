"""Orders while they are being drawn, and the names that they index."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.void]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]

# Each column's type, and its value where none is given.
COLUMNS = {
    "time": (np.float64, 0.0),
    "type": (np.int8, 0),
    "sku": (np.int32, -1),
    "origin": (np.int32, -1),
    "destination": (np.int32, -1),
    "flow": (np.int32, -1),
    "group": (np.int32, -1),
    "due": (np.float64, np.nan),
    "priority": (np.int32, 0),
    "from_line": (np.bool_, False),
    "listed": (np.int32, -1),  # the row of Site.listed that it comes from
    "copy": (np.int32, 0),  # from 1, where `scale` added it
}


def new_rows(time: Floats, **given: object) -> Rows:
    rows = np.empty(len(time), dtype=[(name, kind) for name, (kind, _) in COLUMNS.items()])
    for name, (_, default) in COLUMNS.items():
        rows[name] = time if name == "time" else given.get(name, default)
    return rows


def numbered(names: dict[str, int], wanted: Iterable[str]) -> Ints:
    """The number of each wanted name; a new name gets the next one."""
    return np.array([names.setdefault(name, len(names)) for name in wanted], dtype=np.int32)


class Catalogue:
    """Numbers depend on the scenario alone, never on the seed."""

    def __init__(self) -> None:
        self.skus: dict[str, int] = {}
        self.nodes: dict[str, int] = {}
        self.flows: dict[str, int] = {}
        self.doors: list[tuple[int, ...]] = []


def rank_within(keys: Ints) -> Ints:
    """How many earlier rows have the same key."""
    order = np.argsort(keys, kind="stable")
    rank = np.empty(len(keys), dtype=np.int64)
    rank[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return rank
