"""The worksheets of an xlsx file. Formulas are never run: their saved results are read."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from scenarios import limits
from scenarios.errors import ScenarioError, unknown
from scenarios.tables.source import read_bytes

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')
_ERROR_CELL = b' t="e"'


def read_worksheets(
    path: Path, name: str | None, limit: limits.Limit
) -> Iterator[tuple[str, pl.DataFrame]]:
    """The named worksheet or else every visible one, as text, from the sheet's first row."""
    import fastexcel

    try:
        book = fastexcel.read_excel(_checked(read_bytes(path, limit), limit))
        titles = [t for t in book.sheet_names if name is None or t.casefold() == name.casefold()]
        if not titles:
            raise ScenarioError(unknown("`sheet`", name, book.sheet_names))
        for title in titles:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if name is not None or sheet.visible == "visible":
                yield title, sheet.to_polars()
    except (zipfile.BadZipFile, RuntimeError, fastexcel.FastExcelError) as error:
        reason = str(error).partition("\n")[0]
        raise ScenarioError(f"not an xlsx workbook, or one with a password ({reason})") from None


def _checked(data: bytes, limit: limits.Limit) -> bytes:
    """The workbook, once it is known to fit in memory, with error cells turned into text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limit.check(sum(part.file_size for part in archive.infolist()))
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheets = [name for name in parts if "worksheets/" in name]
    for name in sheets:
        cells = _used_range(parts[name])
        limits.SHEET_CELLS.check(cells)
        limits.PADDING_CELLS.check(cells - len(parts[name]))
    if not any(_ERROR_CELL in parts[name] for name in sheets):
        return data
    # The reader gives #N/A as an empty cell, which would pass for a value left out on purpose.
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml.replace(_ERROR_CELL, b' t="str"') if name in sheets else xml)
    return mended.getvalue()


def _used_range(xml: bytes) -> int:
    """Cells from A1 to the furthest value; one stray entry can make that billions."""
    columns, last_row = set(), b"0"
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = cell[2]
    numbers = (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in columns)
    return max(numbers, default=0) * int(last_row)
