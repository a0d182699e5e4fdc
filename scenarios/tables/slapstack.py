"""The orders and first stock of a SLAPStack use case, as sheets like any other."""

from __future__ import annotations

import re
from pathlib import Path

import polars as pl

from scenarios import limits
from scenarios.errors import ScenarioError
from scenarios.tables.sheets import Sheet
from scenarios.tables.source import read_json, read_text
from scenarios.tables.use_cases import LAYOUT


def order_sheet(path: Path, encoding: str | None) -> Sheet:
    """Each order is `[kind, sku, seconds, dock, ...]`, and counts as one line in messages."""
    orders = read_json(path, limits.JSON_BYTES, encoding)
    try:
        kinds = [{"delivery": "store", "retrieval": "retrieve"}[order[0]] for order in orders]
        docks = [int(order[3]) for order in orders]
        skus, times = ([str(order[field]) for order in orders] for field in (1, 2))
    except (LookupError, TypeError, ValueError, OverflowError):
        raise ScenarioError(
            "a log in JSON must be SLAPStack's list of [kind, sku, seconds, dock, ...]; "
            "save any other as CSV"
        ) from None
    pairs = list(zip(kinds, docks, strict=True))
    before = _docks_before_outbound(path, max((d for k, d in pairs if k == "retrieve"), default=0))
    names = [f"I{dock}" if kind == "store" else f"O{dock - before}" for kind, dock in pairs]
    return _sheet(type=kinds, sku=skus, time=times, dock=names)


def _docks_before_outbound(path: Path, highest: int) -> int:
    """Some use cases number their outbound docks from 1, and some go on from the inbound ones."""
    layout = path.with_name(LAYOUT)
    if not layout.is_file():
        return 0
    codes = re.findall(r"-[34]", read_text(layout, limits.LAYOUT_BYTES))
    return codes.count("-3") if highest > codes.count("-4") else 0


def stock_sheet(path: Path, encoding: str | None) -> Sheet:
    stock = read_json(path, limits.JSON_BYTES, encoding)
    if not isinstance(stock, dict):
        raise ScenarioError('a stock list in JSON must map SKUs to quantities: {"juice": 12}')
    return _sheet(sku=list(stock), quantity=[str(quantity) for quantity in stock.values()])


def _sheet(**columns: list[str]) -> Sheet:
    cells = pl.DataFrame({name: [name, *column] for name, column in columns.items()})
    return Sheet.of(cells, pl.int_range(cells.height, dtype=pl.Int32, eager=True))
