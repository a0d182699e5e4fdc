"""Grids in text files: our own, and MovingAI's maps."""

from __future__ import annotations

import re

from scenarios import limits
from scenarios.errors import ScenarioError, shown
from scenarios.formats.drawing import Drawing

_MAP_HEADER = re.compile(r"\s*((?:(?:type|height|width)[ \t]+\S+\s+)+)map[ \t]*\n", re.IGNORECASE)
_TERRAIN = str.maketrans(".GS@OTW", "...####")


def read_text_grid(text: str, is_map: bool) -> Drawing:
    header = _MAP_HEADER.match(text)
    if header:
        return _movingai(header, text)
    if is_map:
        raise ScenarioError("expected a MovingAI header: lines `type`, `height`, `width` and `map`")
    if not text.strip():
        raise ScenarioError("the file is empty")
    limits.GRID_CELLS.check(len(text) - text.count("\n"))
    return Drawing("grid", grid=text)


def _movingai(header: re.Match[str], text: str) -> Drawing:
    words = header[1].lower().split()
    stated = dict(zip(words[::2], words[1::2], strict=True))
    first_line = header[0].count("\n") + 1
    limits.GRID_CELLS.check(len(text) - text.count("\n") - header.end())
    rows = [row.rstrip() for row in text[header.end() :].rstrip().split("\n")]
    if stated.get("height") != str(len(rows)):
        raise ScenarioError(
            f"the map has {len(rows)} rows, but its height is {stated.get('height')}"
        )
    for line, row in enumerate(rows, first_line):
        if stated.get("width") != str(len(row)):
            problem = f"this row has {len(row)} cells, but the width is {stated.get('width')}"
            raise ScenarioError(problem, line=line)
        if strange := re.search(r"[^.GS@OTW]", row):
            raise ScenarioError(f"unknown terrain {shown(strange[0])}", line=line)
    return Drawing("MovingAI", grid="\n".join(rows).translate(_TERRAIN), grid_line=first_line)
