"""Every cell of a CSV, xlsx or Parquet file as text, before anything is known of its meaning."""

from __future__ import annotations

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import polars as pl

from scenarios import limits
from scenarios.errors import ScenarioError, listing
from scenarios.tables.rows import TableOptions
from scenarios.tables.source import check_size, read_text, suffix_of
from scenarios.tables.workbooks import read_worksheets

WORKBOOKS = (".xlsx", ".xlsm")
HEAD_ROWS = 100  # how far down a header may stand
_BLANKS = " \t\n\r\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
_CHUNK = 4_000_000  # characters
_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?[,;]*(?=\n)', re.IGNORECASE)

Row = Sequence[str]
Fits = Callable[[Sequence[Row]], bool]  # whether these first rows begin the table that is wanted


@dataclass(frozen=True)
class Sheet:
    cells: pl.DataFrame  # stripped text, null where empty
    lines: pl.Series  # where each row begins in the file
    decimal_point: bool = True  # whether 1.234 is, failing other evidence, a little over one

    @classmethod
    def of(
        cls, cells: pl.DataFrame, lines: pl.Series | None = None, decimal_point: bool = True
    ) -> Sheet:
        stripped = pl.all().cast(pl.String).str.strip_chars(_BLANKS)
        cells = cells.select(stripped).select(pl.when(pl.all() != "").then(pl.all()))
        if lines is None:
            lines = pl.int_range(1, cells.height + 1, dtype=pl.Int32, eager=True)
        return cls(cells, lines, decimal_point)

    def rows(self, most: int | None = None) -> list[Row]:
        return list(self.cells.slice(0, most).fill_null("").rows())


def read_sheet(
    path: Path, options: TableOptions, fits: Fits, limit: limits.Limit = limits.TABLE_BYTES
) -> Sheet:
    """`fits` settles which separator, or which worksheet, is the right one."""
    suffix = suffix_of(path)
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".zip"):
        raise ScenarioError(f"{suffix} files are not read; save the table as .xlsx or .csv")
    if suffix in WORKBOOKS:
        return _worksheet(path, options.sheet, fits, limit)
    if suffix in (".parquet", ".pq"):
        return _parquet(path, limit)
    return _delimited(read_text(path, limit, options.encoding), fits)


def _worksheet(path: Path, name: str | None, fits: Fits, limit: limits.Limit) -> Sheet:
    sheets = {title: Sheet.of(cells) for title, cells in read_worksheets(path, name, limit)}
    fitting = [title for title, sheet in sheets.items() if fits(sheet.rows(HEAD_ROWS))]
    if len(fitting) > 1:
        raise ScenarioError(
            f"several worksheets could be meant ({listing(map(repr, fitting))}); "
            "name one with `sheet`, beside `file`"
        )
    if fitting:
        return sheets[fitting[0]]
    empty = Sheet.of(pl.DataFrame())
    return max(sheets.values(), key=lambda sheet: sheet.cells.height, default=empty)


def _parquet(path: Path, limit: limits.Limit) -> Sheet:
    check_size(path, limit)
    try:
        with path.open("rb") as file:
            scan = pl.scan_parquet(file)
            schema = scan.collect_schema()
            height = scan.select(pl.len()).collect().item()
            limits.ORDERS.check(height)
            _check_shape(height, len(schema))
            texts = (_as_text(pl.nth(i), kind) for i, kind in enumerate(schema.dtypes()))
            body = scan.select(text.alias(str(i)) for i, text in enumerate(texts)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ScenarioError(f"not a Parquet file: {str(error).splitlines()[0]}") from None
    header = pl.DataFrame([schema.names()], schema=body.schema, orient="row")
    return Sheet.of(pl.concat([header, body]))


def _as_text(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind == pl.Duration:
        return (column.dt.total_microseconds() / 1e6).cast(pl.String) + "s"
    if kind.is_nested() or kind == pl.Binary:
        return column.is_not_null().replace_strict({True: "(not text)", False: ""})
    if kind.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.dt.to_string("%H:%M:%S%.f") if kind == pl.Time else column.cast(pl.String)


def _check_shape(height: int, width: int, characters: float = math.inf) -> None:
    limits.TABLE_COLUMNS.check(width)
    limits.TABLE_CELLS.check(height * width)
    limits.PADDING_CELLS.check(height * (width - 2) - characters)


def _delimited(text: str, fits: Fits) -> Sheet:
    if stated := _SEPARATOR_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _separator(text, fits)
    limits.TABLE_ROWS.check(text.count("\n"))
    cells, lines = _split_regular(text, separator), None
    if cells is None:
        cells, lines = _split_irregular(text, separator)
    del text
    return Sheet.of(cells, lines, decimal_point=separator == ",")


def _separator(text: str, fits: Fits) -> str:
    """The one that gives a header, and after that the most rows of one width."""
    head = text[: csv.field_size_limit()].split("\n", HEAD_ROWS)[:HEAD_ROWS]

    def merit(separator: str) -> tuple[bool, int]:
        try:
            rows = list(csv.reader(head, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return False, 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        stripped = [[cell.strip() for cell in row] for row in rows]
        return fits(stripped), max(widths.values(), default=0)

    return max(_SEPARATORS, key=merit)


def _split_regular(text: str, separator: str) -> pl.DataFrame | None:
    """None unless each line is one row with tidy quotes. Works in chunks, to copy little."""
    mark = f"\\x{ord(separator):02x}"
    cell = f'("([^"]|"")*"|[^"{mark}]*)'
    parts = [pl.DataFrame()]
    start, height, width = 0, 0, 2
    while start < len(text):
        end = text.find("\n", start + _CHUNK) + 1 or len(text)
        chunk, start = text[start:end], end
        lines = pl.Series([chunk]).str.split("\n")[0]
        if '"' in chunk and not lines.str.contains(f"^{cell}({mark}{cell})*$").all():
            return None
        height += len(lines)
        width = max(width, lines.str.count_matches(separator, literal=True).max() + 1)
        _check_shape(height, width, len(text))
        # A header of our own, as wide as the widest row, so that no cell is cut off.
        header = separator.join(map(str, range(width)))
        data = f"{header}\n{chunk}".encode()
        parts.append(pl.read_csv(data, separator=separator, infer_schema=False))
    return pl.concat(parts, how="diagonal")


def _split_irregular(text: str, separator: str) -> tuple[pl.DataFrame, pl.Series]:
    """Slower than polars, but takes `5" pipe` and keeps count of lines inside quotes."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    ends, width = [0], 0
    parts = []
    try:
        while True:
            rows = []
            for row in islice(reader, 500):  # few enough to stay out of the garbage collector's way
                rows.append(row or [""])
                ends.append(reader.line_num)
            if not rows:
                break
            width = max(width, *map(len, rows))
            _check_shape(len(ends), width, len(text))
            columns = enumerate(zip_longest(*rows))
            parts.append(pl.DataFrame([pl.Series(str(i), c, pl.String) for i, c in columns]))
    except csv.Error:
        raise ScenarioError(
            'a cell opens with a quote (") but does not end with one', line=ends[-1] + 1
        ) from None
    cells = pl.concat(parts, how="diagonal", rechunk=True)
    return cells, pl.Series(ends[:-1], dtype=pl.Int32) + 1
