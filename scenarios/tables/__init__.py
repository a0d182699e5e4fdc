"""Order logs, stock lists and from-to matrices, as warehouse systems and spreadsheets save them.

The readers are imported when called, so that a scenario without tables never loads polars.
"""

from __future__ import annotations

from pathlib import Path

from scenarios.tables.rows import FlowMatrix, OrderLog, StockList, TableOptions

__all__ = [
    "FlowMatrix",
    "OrderLog",
    "StockList",
    "TableOptions",
    "read_log",
    "read_matrix",
    "read_stock",
]


def read_log(path: Path, options: TableOptions | None = None) -> OrderLog:
    from scenarios.tables import logs

    return logs.read(path, options or TableOptions())


def read_stock(path: Path, options: TableOptions | None = None) -> StockList:
    from scenarios.tables import stock

    return stock.read(path, options or TableOptions())


def read_matrix(path: Path, options: TableOptions | None = None) -> FlowMatrix:
    from scenarios.tables import matrices

    return matrices.read(path, options or TableOptions())
