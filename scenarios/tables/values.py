"""Columns of text as numbers and names."""

from __future__ import annotations

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scenarios.tables.cells import from_text, plain
from scenarios.tables.table import Table

NOTHING = ("-", "\N{EN DASH}", "\N{EM DASH}", "NULL", "null", "\\N", "None", "n/a", "N/A", "NaN")
_SPREADSHEET_ERROR = r"^#(N/A|NV|REF!|BEZUG!|VALUE!|WERT!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)$"
_ROUNDED_CODE = r"^\d[.,]\d+E\+\d\d$"
_GROUP_SPACE = r"[ '\x{2019}](\d{3})"
_LARGEST_WHOLE = 2**31 - 1


def given(cells: pl.Series) -> pl.Series:
    """The cells, with null wherever they spell out that there is no value."""
    if cells.null_count() == len(cells):
        return cells
    blank = cells.is_in(NOTHING)
    return cells.set(blank.fill_null(False), None) if blank.any() else cells


def numbers(table: Table, name: str, cells: pl.Series, whole: bool = False) -> pl.Series:
    """The cells as floats, null where they are not finite numbers."""
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count() or cells.str.contains(".", literal=True).any():
        cells = cells.str.normalize("NFKC").str.replace_all(_GROUP_SPACE, "$1")
        cells = cells.str.replace("\N{MINUS SIGN}", "-", literal=True)
        decimal = table.decimal or _decimal_mark(table, name, cells, whole)
        group = "," if decimal == "." else "."
        marked = cells.str.contains(group, literal=True)
        if marked.any():
            grouped = rf"^[+-]?[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{decimal}\d*)?$"
            bad = (marked & ~cells.str.contains(grouped)).fill_null(False)
            cells = cells.set(bad, None).str.replace_all(group, "", literal=True)
        values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return values.set(~values.is_finite().fill_null(True), None)


def _decimal_mark(table: Table, name: str, cells: pl.Series, whole: bool) -> str:
    """Which of `.` and `,` this column uses for fractions, by the evidence of all its cells."""
    for mark, other in (".,", ",."):
        fraction = rf"\{mark}(\d{{1,2}}|\d{{4,}})([eE][+-]?\d+)?$|(^[+-]?0?|\d{{4}})\{mark}\d+$"
        grouped = rf"\{other}\d{{3}}[.,]\d+$"
        if cells.str.contains(rf"{fraction}|{grouped}|\{mark}\d+[eE]").any():
            return mark
    doubtful = cells.str.contains(r"^[+-]?\d{1,3}[.,]\d{3}$")
    if not doubtful.any():
        return "."
    mark = cells.filter(doubtful)[0][-4]
    if mark == "." and table.decimal_point and not whole:
        return "."
    if whole and not (doubtful.all() and cells.str.ends_with("000").all()):
        # A count has no fraction, and a format that writes 1.000 for one would not write 25.
        if mark == "," or not table.decimal_point:
            return "," if mark == "." else "."
    elif mark == "." and table.decimal_point:
        return "."
    table.refuse(
        doubtful,
        name,
        f"in {{}}, the {mark!r} could mark a fraction or thousands; "
        'set `decimal: "."` or `decimal: ","` beside `file`',
    )
    raise AssertionError("a doubtful cell is always refused")


def whole_numbers(table: Table, name: str, least: int = -_LARGEST_WHOLE) -> pl.Series:
    """A column of whole numbers, null only where a cell is empty."""
    values = numbers(table, name, table[name], whole=True)
    bad = table[name].is_not_null() & (values.is_null() | (values != values.floor()))
    table.refuse(bad, name, "expected a whole number, got {}")
    table.refuse(values < least, name, f"expected {least:,} or more, got {{}}")
    table.refuse(values > _LARGEST_WHOLE, name, "{} is too large")
    return values.cast(pl.Int32)


def clean_name(cell: str) -> str:
    """A name as it was meant: without a spreadsheet's quoting."""
    if cell.startswith('="') and (quoted := re.fullmatch(r'="([^"]+)"', cell)):
        cell = quoted[1]  # the usual way to make a spreadsheet keep leading zeros
    return from_text(plain(cell))


def name_cells(table: Table, name: str) -> pl.Series:
    """A column of names, null where there is none, and refused if a spreadsheet has ruined it."""
    if name not in table:
        return table[name]
    cells = table[name]
    distinct = cells.drop_nulls().unique()
    if distinct.is_in(NOTHING).any():
        cells, distinct = given(cells), given(distinct).drop_nulls()
    for pattern, problem in (
        (_SPREADSHEET_ERROR, "{} is a spreadsheet's error, not a name"),
        (_ROUNDED_CODE, "a spreadsheet has rounded a long code to {}; save the column as text"),
    ):
        if distinct.str.contains(pattern).any():
            table.refuse(cells.str.contains(pattern), name, problem)
    if len(distinct) and distinct.str.contains(r"^\d+\.0$").all():
        return cells.str.strip_suffix(".0")  # whole numbers that passed through a float column
    return cells


def coded(cells: pl.Series) -> tuple[NDArray[np.int32], tuple[str, ...]]:
    """Names in order of first use, and each cell's index among them, or -1."""
    distinct = cells.drop_nulls().unique(maintain_order=True)
    index: dict[str, int] = {}
    codes = [index.setdefault(clean_name(cell), len(index)) for cell in distinct]
    if not codes:
        return np.full(len(cells), -1, dtype=np.int32), ()
    indices = cells.replace_strict(distinct, codes, default=-1, return_dtype=pl.Int32)
    return indices.to_numpy(writable=True), tuple(index)
