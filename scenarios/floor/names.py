"""What a typed name, pattern or rectangle of cells stands for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from fnmatch import translate
from functools import cached_property

from scenarios.errors import Key, ScenarioError, shown, unknown
from scenarios.site import Layout

_CELL = re.compile(r"r(\d+)c(\d+)")
_RECTANGLE = re.compile(rf"{_CELL.pattern}\s*(?::|\.\.|-)\s*{_CELL.pattern}", re.IGNORECASE)


def cell_name(row: int, column: int) -> str:
    return f"r{row}c{column}"


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


class NameBook:
    """Names of one kind. Letter case matters only where it tells two of them apart."""

    def __init__(self, kind: str, names: Collection[str]) -> None:
        self.kind = kind
        self.names = names

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self.names:
            spellings.setdefault(name.casefold(), []).append(name)
        return spellings

    def one(self, name: str, key: Key) -> str:
        if name in self.names:
            return name
        spellings = self._by_folded.get(name.casefold(), [])
        if len(spellings) != 1:
            raise ScenarioError(self.refusal(name), key)
        return spellings[0]

    def matching(self, patterns: Iterable[str], key: Key) -> list[str]:
        """Each match once. A pattern that matches nothing is an error."""
        found: dict[str, None] = {}
        for index, pattern in enumerate(patterns):
            at = (*key, index) if index else key
            found.update(dict.fromkeys(self._matches(pattern, at)))
        return list(found)

    def refusal(self, name: str) -> str:
        return unknown(self.kind, name, self.names)

    def _matches(self, pattern: str, key: Key) -> list[str]:
        if pattern in self.names:
            return [pattern]
        if corners := _RECTANGLE.fullmatch(pattern):
            matches = self._inside(*map(int, corners.groups()))
        elif is_pattern(pattern):
            expression = translate(pattern.replace("[", "[[]"))
            matches = list(filter(re.compile(expression).match, self.names))
            matches = matches or list(filter(re.compile(expression, re.I).match, self.names))
        else:
            return [self.one(pattern, key)]
        if not matches:
            advice = unknown(self.kind, pattern, self.names).partition(shown(pattern))[2]
            raise ScenarioError(f"no {self.kind} matches {shown(pattern)}{advice}", key)
        return matches

    @cached_property
    def _cells(self) -> list[tuple[int, int, str]]:
        cells = filter(None, map(_CELL.fullmatch, self.names))
        return [(int(cell[1]), int(cell[2]), cell[0]) for cell in cells]

    def _inside(self, row: int, column: int, other_row: int, other_column: int) -> list[str]:
        top, bottom = sorted((row, other_row))
        left, right = sorted((column, other_column))
        return [name for r, c, name in self._cells if top <= r <= bottom and left <= c <= right]


class Stops(NameBook):
    """The places where a vehicle can stand: nodes, docks' aliases and stations."""

    def __init__(self, layout: Layout) -> None:
        super().__init__("node or dock", dict.fromkeys([*layout.aliases, *layout.graph]))
        self.layout = layout

    def node(self, name: str, key: Key) -> str:
        return self.layout.node(self.one(name, key))

    def nodes(self, patterns: Iterable[str], key: Key) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.layout.node, self.matching(patterns, key))))

    def refusal(self, name: str) -> str:
        if self.layout.cell_size is None:
            return super().refusal(name)
        if not _CELL.fullmatch(name.lower()):
            return unknown(self.kind, name, self.layout.aliases) + _CELL_HINT
        for location in self.layout.locations:
            if location.name == name.lower():
                return f"{name} is a storage cell; vehicles serve it from {location.node}"
        return f"unknown node {shown(name)}: that cell is not floor. Rows and columns count from 0"


_CELL_HINT = " (a floor cell is named by row and column, as in r0c5)"


def label(layout: Layout, node: str) -> str:
    """A node for a message, by the name that its user knows best: `O1 (r2c7)`."""
    alias = next((name for name, to in layout.aliases.items() if to == node != name), None)
    return f"{alias} ({node})" if alias else node
