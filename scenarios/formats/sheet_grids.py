"""Grids drawn in a spreadsheet, with our letters or SLAPStack's numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scenarios import limits
from scenarios.errors import ScenarioError, shown
from scenarios.formats.drawing import Drawing
from scenarios.tables.cells import from_text
from scenarios.tables.rows import TableOptions
from scenarios.tables.sheets import Row, read_sheet

_LETTERS = {mark: mark for mark in ".#IOPCS><^"} | {"V": "v", "X": "#"}
_LETTERS |= {"→": ">", "←": "<", "↑": "^", "↓": "v"}
_SLAPSTACK = {"0": "S", "-1": "#", "-2": ".", "-5": ".", "-3": "I", "-4": "O"}
_DOCK = re.compile(r"[IO]\d+")


def read_sheet_grid(path: Path, options: TableOptions) -> Drawing:
    sheet = read_sheet(path, options, _has_grid, limits.LAYOUT_BYTES)
    limits.GRID_CELLS.check(sheet.cells.height * sheet.cells.width)
    rows = [[from_text(cell).upper() for cell in row] for row in sheet.rows()]
    drawn = [index for index, row in enumerate(rows) if _is_drawn(row)]
    if not drawn:
        raise ScenarioError("found no grid: expected one of . # I O P C S > < ^ v in each cell")
    top, bottom = drawn[0], drawn[-1] + 1
    notes = []
    if outside := sum(map(any, rows[:top] + rows[bottom:])):
        notes.append(f"left out {outside} row{'s' * (outside > 1)} above or below the grid")
    rows = _without_margins(rows[top:bottom])
    used = {cell for row in rows for cell in row}
    marks = _SLAPSTACK if used & (_SLAPSTACK.keys() - {"0"}) else _LETTERS
    blank = "#" if marks is _SLAPSTACK or "." in used else "."
    numbered = list(zip(rows, sheet.lines[top:bottom], strict=True))
    if blank == "#" and not all(map(any, rows)):
        notes.append("left out empty rows within the grid")
        numbered = [(row, line) for row, line in numbered if any(row)]
    if not all(all(row) for row, _ in numbered):
        meaning = (
            "walls, since the floor is drawn" if blank == "#" else "floor, since no cell is '.'"
        )
        notes.append(f"empty cells are {meaning}")
    docks: Counter[str] = Counter()
    text = "\n".join(_row_text(row, marks | {"": blank}, docks, line) for row, line in numbered)
    kind = "SLAPStack" if marks is _SLAPSTACK else "spreadsheet grid"
    return Drawing(kind, grid=text, grid_line=sheet.lines[top], notes=tuple(notes))


def _is_mark(cell: str) -> bool:
    return cell in _LETTERS or cell in _SLAPSTACK or _DOCK.fullmatch(cell) is not None


def _is_drawn(row: Row) -> bool:
    cells = [cell.upper() for cell in row if cell]
    return sum(map(_is_mark, cells)) * 2 > len(cells)


def _has_grid(rows: Sequence[Row]) -> bool:
    return any(sum(map(bool, row)) > 1 and _is_drawn(row) for row in rows)


def _without_margins(rows: list[list[str]]) -> list[list[str]]:
    filled = [index for index, column in enumerate(zip(*rows, strict=True)) if any(column)]
    return [row[filled[0] : filled[-1] + 1] for row in rows]


def _row_text(row: Row, marks: dict[str, str], docks: Counter[str], line: int) -> str:
    text = []
    for column, cell in enumerate(row):
        numbered = _DOCK.fullmatch(cell) is not None
        mark = cell[0] if numbered else marks.get(cell)
        if mark is None:
            expected = " ".join(_SLAPSTACK if "0" in marks else ".#IOPCS><^v")
            problem = f"cell {column + 1} of this row is {shown(cell)}; expected one of {expected}"
            raise ScenarioError(problem, line=line)
        docks[mark] += 1
        if numbered and cell != f"{mark}{docks[mark]}":
            raise ScenarioError(
                f"docks are numbered in reading order, which makes {shown(cell)} "
                f"{mark}{docks[mark]}; renumber it, or write just {mark}",
                line=line,
            )
        text.append(mark)
    return "".join(text)
