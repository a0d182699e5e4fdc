"""What the table readers return. Names are as the file spelled them, not yet checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class TableOptions:
    """How to read a table, where its contents do not settle it."""

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # ours to theirs
    types: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # ours to theirs
    time_format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None  # "." or ","
    start: str | None = None  # time 0 among timestamps: the first order, or "midnight" before it


@dataclass(frozen=True, eq=False)
class OrderLog:
    """One entry for each load, sorted by time and then by line. -1 means not given."""

    time: NDArray[np.float64]
    type: NDArray[np.int8]  # OrderType
    sku: NDArray[np.int32]  # into `skus`
    origin: NDArray[np.int32]  # into `places`; a store order's dock
    destination: NDArray[np.int32]  # into `places`; a retrieve order's dock
    group: NDArray[np.int32]  # into `groups`
    due: NDArray[np.float64]  # seconds from the start of the run, or NaN
    priority: NDArray[np.int32]
    line: NDArray[np.int32]  # of the file, from 1
    skus: tuple[str, ...]
    places: tuple[str, ...]
    groups: tuple[str, ...]
    ids: tuple[str, ...] | None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class StockRow:
    sku: str
    quantity: int
    location: str | None
    line: int


@dataclass(frozen=True)
class StockList:
    rows: tuple[StockRow, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class MatrixFlow:
    origin: str
    destination: str
    per_hour: float  # above 0
    line: int


@dataclass(frozen=True)
class FlowMatrix:
    flows: tuple[MatrixFlow, ...]
    notes: tuple[str, ...] = ()
