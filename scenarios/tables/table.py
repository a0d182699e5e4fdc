"""Finds the header in a sheet, and gives the rows below it under our own column names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from scenarios.errors import ScenarioError, listing, nearest, shown, unknown
from scenarios.tables.rows import TableOptions
from scenarios.tables.sheets import HEAD_ROWS, Row, Sheet, read_sheet
from scenarios.tables.source import suffix_of

TOTAL = r"(?i)^((grand |sub-? ?)?totals?|sum|summe|gesamt(ergebnis|summe)?|totaal|totale)\s*:?$"
_REMARK = r"^(#|//|```|[-=_+| ]{3,}$|\(\d+ rows?)"
_UNIT_CELL = r"^([\[(].*[\])]|-+|\p{L}{1,8}\.?|[ymdhsYMDHS:./ -]+)$"
_BRACKETS = re.compile(r"(.+?)\s*[\[(]([^\[(]*)[\])]")


def folded(text: str) -> str:
    """A header or a keyword without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold()) or text


@dataclass(frozen=True)
class Form:
    """One kind of table."""

    headers: Mapping[str, Sequence[str]]  # our name for a column, to others that are usual
    needs: Sequence[Sequence[str]]  # any one of these sets of columns will do
    label: str  # the column that says what a row is about


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame  # the columns that were found, and `line`
    headers: dict[str, str]  # as the file spells them
    decimal: str | None = None  # as the user stated it
    decimal_point: bool = True
    units: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __contains__(self, name: str) -> bool:
        return name in self.headers

    def __getitem__(self, name: str) -> pl.Series:
        """A column; all null if the file does not have it."""
        if name in self.frame.columns:
            return self.frame[name]
        return self._nulls.alias(name)

    @cached_property
    def _nulls(self) -> pl.Series:
        return pl.Series(dtype=pl.String).clear(self.frame.height)

    def refuse(self, bad: pl.Series, name: str, problem: str) -> None:
        """Raises for the first row that is `bad`; `{}` in `problem` stands for its cell."""
        if not bad.any():
            return
        rows = pl.DataFrame({"line": self["line"], "cell": self[name]}).filter(bad)
        line, cell = rows.sort("line").row(0)
        more = f" ({rows.height:,} rows in all)" if rows.height > 1 else ""
        column = f"column {shown(self.headers.get(name, name))}"
        raise ScenarioError(f"{column}: {problem.replace('{}', shown(cell))}{more}", line=line)

    def note(self, rows: pl.Series, remark: str) -> None:
        if rows.any():
            lines = self["line"].filter(rows).unique().sort()
            more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
            word = "lines" if len(lines) > 1 else "line"
            self.notes.append(f"{remark} ({word} {listing(lines.head(3))}{more})")

    def notes_on(self, path: Path) -> tuple[str, ...]:
        return tuple(f"{path.name}: {note}" for note in self.notes)

    def without(self, rows: pl.Series, what: str) -> Table:
        """Leaves rows out, and says so."""
        if not rows.any():
            return self
        self.note(rows, f"left out {what}")
        return replace(self, frame=self.frame.filter(~rows.fill_null(False)))


class Header:
    """Recognises a form's header row, given the user's own names for its columns."""

    def __init__(self, form: Form, options: TableOptions) -> None:
        self.form, self.options = form, options
        self.chosen = _chosen_columns(form, options)
        self.ranks: dict[str, tuple[int, str]] = {}  # a folded header, to its rank and column
        for name, usual in form.headers.items():
            if name not in self.chosen:
                self.ranks |= {folded(other): (2, name) for other in usual}
                self.ranks[folded(name)] = (1, name)
        self.ranks |= {folded(theirs): (0, name) for name, theirs in self.chosen.items() if theirs}

    def candidates(self, row: Row) -> dict[str, list[int]]:
        """For each of our columns, the positions of the cells that name it best."""
        ranked: dict[str, dict[int, list[int]]] = {}
        for position, cell in enumerate(row):
            bare = _BRACKETS.fullmatch(cell[:200])
            found = self.ranks.get(folded(cell)) or (bare and self.ranks.get(folded(bare[1])))
            if found:
                ranked.setdefault(found[1], {}).setdefault(found[0], []).append(position)
        return {name: by_rank[min(by_rank)] for name, by_rank in ranked.items()}

    def fits(self, rows: Sequence[Row]) -> bool:
        return any(self._is_complete(self.candidates(row)) for row in rows)

    def _is_complete(self, found: Mapping[str, object]) -> bool:
        return any(all(name in found for name in needed) for needed in self.form.needs)

    def read(self, path: Path, from_json: Callable[[Path, str | None], Sheet]) -> Table:
        if suffix_of(path) == ".json":
            return self.table(from_json(path, self.options.encoding))
        return self.table(read_sheet(path, self.options, self.fits))

    def table(self, sheet: Sheet) -> Table:
        rows = sheet.rows(HEAD_ROWS)
        if not any(map(any, rows)):
            raise ScenarioError("the file is empty")
        at = max(range(len(rows)), key=lambda index: self._merit(rows[index]))
        header, line = rows[at], sheet.lines[at]
        try:
            positions = self._positions(header)
        except ScenarioError as error:
            error.line = line
            raise
        body = sheet.cells.slice(at + 1)
        table = Table(
            body.select(
                *(pl.nth(position).alias(name) for name, position in positions.items()),
                line=sheet.lines.slice(at + 1),
                filled=pl.sum_horizontal(pl.all().is_not_null()),
                first=pl.coalesce(pl.all()),
                beyond=_beyond(header),
            ).filter(pl.col("filled") > 0),
            {name: header[position] for name, position in positions.items()},
            self.options.decimal,
            sheet.decimal_point,
        )
        self._describe(table, rows[:at], header)
        table = _without_furniture(table, self.form)
        if table["beyond"].any():
            raise ScenarioError(
                "this row has more cells than the header has names. Name every column, and put "
                "quotes round a cell that holds the separator, as a decimal comma may",
                line=table["line"].filter(table["beyond"])[0],
            )
        return replace(table, frame=table.frame.drop("filled", "first", "beyond"))

    def _merit(self, row: Row) -> tuple[bool, int, int]:
        found = self.candidates(row)
        words = sum(any(map(str.isalpha, cell)) for cell in row)
        return self._is_complete(found), len(found), words

    def _positions(self, header: Row) -> dict[str, int]:
        found = self.candidates(header)
        present = [cell for cell in header if cell]
        for name, theirs in self.chosen.items():
            if theirs and name not in found:
                raise ScenarioError(f"`columns.{name}`: {unknown('column', theirs, present)}")
        if not self._is_complete(found):
            needed = min(self.form.needs, key=lambda names: sum(n not in found for n in names))
            missing = [name for name in needed if name not in found]
            example = ", ".join(f"{n}: {nearest(n, present) or 'ITS HEADER'}" for n in missing)
            raise ScenarioError(
                f"no column for {' or '.join(missing)} among {listing(map(shown, present), 20)}. "
                f"Say which it is beside `file`: `columns: {{{example}}}`"
            )
        for name, positions in found.items():
            if len(positions) > 1:
                rivals = " and ".join(shown(header[position]) for position in positions)
                raise ScenarioError(
                    f"columns {rivals} could each be the {name}; rename one, or choose with "
                    f"`columns: {{{name}: ...}}` beside `file`"
                )
        return {name: positions[0] for name, positions in found.items()}

    def _describe(self, table: Table, above: Sequence[Row], header: Row) -> None:
        if titles := sum(map(any, above)):
            table.notes.append(f"left out {titles} row{'s' * (titles > 1)} above the header")
        guessed = []
        for name, theirs in table.headers.items():
            if bare := _BRACKETS.fullmatch(theirs):
                table.units[name] = bare[2].strip().lower()
            if name not in self.chosen and folded(bare[1] if bare else theirs) != name:
                guessed.append(f"{shown(theirs)} as {name}")
        if guessed:
            table.notes.append(f"read column {', '.join(guessed)}")
        if unused := [
            shown(cell) for cell in header if cell and cell not in table.headers.values()
        ]:
            table.notes.append(f"columns not used: {listing(unused)}")


def _chosen_columns(form: Form, options: TableOptions) -> dict[str, str]:
    """The user's `columns`. An empty header says that the file has no such column."""
    chosen: dict[str, str] = {}
    for name, theirs in options.columns.items():
        if name not in form.headers:
            raise ScenarioError(f"`columns`: {unknown('name', name, form.headers)}")
        headers = [theirs] if isinstance(theirs, str) else list(theirs) or [""]
        if name == "time" and len(headers) == 2:
            chosen["date"] = headers.pop(0)
        if len(headers) > 1:
            raise ScenarioError(f"`columns.{name}`: expected one header, got {len(headers)}")
        chosen[name] = headers[0]
    return chosen


def _beyond(header: Row) -> pl.Expr:
    """Whether a row has cells to the right of the last header."""
    width = max(position for position, cell in enumerate(header) if cell) + 1
    outside = [pl.nth(position).is_not_null() for position in range(width, len(header))]
    return pl.any_horizontal(outside) if outside else pl.nth(0).is_null() & False


def _without_furniture(table: Table, form: Form) -> Table:
    """Reports carry more than data: units, page headers, remarks and totals."""
    remarks = table["first"].str.contains(_REMARK) & (table["filled"] == 1)
    table = table.without(remarks, "remarks")
    repeats = [pl.col(name) == theirs for name, theirs in table.headers.items()]
    table = table.without(table.frame.select(pl.all_horizontal(repeats)).to_series(), "headers")
    labelled = form.label if form.label in table else "to"
    table = _without_units(table, labelled)
    cells = [name for name in (*table.headers, "first") if name not in ("from", "to")]
    label = table[labelled]
    suspect = label.is_null() | label.str.contains(TOTAL)
    if suspect.any():
        totals = table.frame.select(pl.any_horizontal(pl.col(cells).str.contains(TOTAL)))
        table = table.without(suspect & totals.to_series(), "totals")
    return table


def _without_units(table: Table, labelled: str) -> Table:
    top = table.frame.head(1)
    if top.is_empty():
        return table
    cells = {name: top[name] for name in table.headers if top[name][0] is not None}
    label = cells.get(labelled)
    if label is not None and label.str.contains(r"^\w")[0]:
        return table
    if not all(cell.str.contains(_UNIT_CELL)[0] for cell in cells.values()):
        return table
    table.units.update({name: cell[0].strip("[]() ").lower() for name, cell in cells.items()})
    return table.without(table["line"] == top["line"][0], "a row of units")
