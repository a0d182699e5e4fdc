"""From-to matrices in loads an hour: origins down the side and destinations along the top."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from scenarios.errors import ScenarioError, shown
from scenarios.tables.rows import FlowMatrix, MatrixFlow, TableOptions
from scenarios.tables.sheets import HEAD_ROWS, Row, Sheet, read_sheet
from scenarios.tables.source import reading
from scenarios.tables.table import TOTAL, Form, Header, Table
from scenarios.tables.values import clean_name, numbers
from scenarios.units import HOUR, SECONDS_IN

PAIRS = Form(
    headers={
        "from": ("origin", "source"),
        "to": ("destination",),
        "rate": ("per hour", "loads per hour", "loads/h", "per_h"),
    },
    needs=[("from", "to", "rate")],
    label="from",
)
_NO_FLOW = ("-", "\N{EN DASH}", "\N{EM DASH}", "x", "X", ".")
_REMARKS = r"(?i)^(note|remark|comment|description)s?$"
_NUMBER = re.compile(r"[-+\d.,\s]*\d(/h)?")


def read(path: Path, options: TableOptions) -> FlowMatrix:
    """Also takes a list with the columns `from`, `to` and `rate`."""
    with reading(path):
        pairs = Header(PAIRS, options)
        sheet = read_sheet(path, options, lambda rows: pairs.fits(rows) or _is_matrix(rows))
        if options.columns or pairs.fits(sheet.rows(HEAD_ROWS)):
            table = pairs.table(sheet)
        else:
            table = _unpivoted(sheet, options)
        flows = _flows(table)
        if not flows:
            raise ScenarioError("the matrix is empty: fill in loads an hour, from row to column")
        return FlowMatrix(flows, table.notes_on(path))


def _is_matrix(rows: Sequence[Row]) -> bool:
    return any(_NUMBER.fullmatch(cell) for row in rows for cell in row[1:])


def _header_row(rows: Sequence[Row]) -> int:
    """The row that holds the most names of stations."""
    origins = {row[0] for row in rows}

    def names(row: Row) -> tuple[int, int]:
        cells = [cell for cell in row[1:] if cell and cell not in _NO_FLOW]
        named = sum(cell in origins or not _NUMBER.fullmatch(cell) for cell in set(cells))
        return named, sum(cell in origins for cell in cells)

    return max(range(len(rows)), key=lambda index: names(rows[index]))


def _unpivoted(sheet: Sheet, options: TableOptions) -> Table:
    used = [column for column in sheet.cells if column.is_not_null().any()]
    rows = replace(sheet, cells=pl.DataFrame(used)).rows()
    if len(used) < 2:
        raise ScenarioError("expected origins in the first column and destinations in a header")
    at = _header_row(rows[:HEAD_ROWS])
    header = rows[at]
    for names, lines in (
        (header[1:], [sheet.lines[at]] * (len(header) - 1)),
        ([row[0] for row in rows[at + 1 :]], sheet.lines[at + 1 :]),
    ):
        _refuse_repeats(names, list(lines))
    cells = [
        (row[0] or None, destination or None, cell, line)
        for row, line in zip(rows[at + 1 :], sheet.lines[at + 1 :], strict=True)
        for destination, cell in zip(header[1:], row[1:], strict=True)
        if cell
    ]
    schema = {"from": pl.String, "to": pl.String, "rate": pl.String, "line": pl.Int32}
    frame = pl.DataFrame(cells, schema=schema, orient="row")
    table = Table(frame, {}, options.decimal, sheet.decimal_point)
    if titles := sum(map(any, rows[:at])):
        table.notes.append(f"left out {titles} row{'s' * (titles > 1)} above the header")
    units = table["from"].is_null() & ~table["rate"].str.contains(r"\d")
    table = table.without(units, "a row of units")
    table = table.without(table["to"].str.contains(_REMARKS), "a column of remarks")
    totals = table["from"].str.contains(TOTAL) | table["to"].str.contains(TOTAL)
    return table.without(totals, "totals")


def _refuse_repeats(names: Sequence[str], lines: Sequence[int]) -> None:
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if name and name in seen:
            raise ScenarioError(f"{shown(name)} is listed twice", line=line)
        seen.add(name)


def _flows(table: Table) -> tuple[MatrixFlow, ...]:
    table = replace(table, frame=table.frame.filter(~pl.col("rate").is_in(_NO_FLOW)))
    rates = numbers(table, "rate", table["rate"].str.replace(r"\s*/\s*h$", ""))
    table.refuse(rates.is_null() | (rates < 0), "rate", "expected loads an hour, got {}")
    period = re.split(r"/|per ", table.units.get("rate", ""))[-1].strip()
    if period == "shift":
        raise ScenarioError("expected loads an hour, but the rates are per shift")
    table = replace(table, frame=table.frame.with_columns(per_hour=rates).filter(rates > 0))
    table.refuse(table["from"].is_null(), "rate", "{} has no origin")
    table.refuse(table["to"].is_null(), "rate", "{} has no destination")
    table = table.without(table["from"] == table["to"], "flows from a station to itself")
    scale = HOUR / SECONDS_IN.get(period, HOUR)
    return tuple(
        MatrixFlow(clean_name(origin), clean_name(destination), rate * scale, line)
        for origin, destination, rate, line in table.frame["from", "to", "per_hour", "line"].rows()
    )
