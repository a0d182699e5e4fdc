"""YAML as mappings and lists that know their lines.

Every value stays text until the schema reads it, so `007`, `no` and `08:00` keep their spelling.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from scenarios import limits
from scenarios.errors import ScenarioError, shown

DEEPEST = 50
_WALLED_ROW = re.compile(rb" *#+[.IOPCS<>^v][#.IOPCS<>^v]+ *")
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Position(NamedTuple):
    file: Path | str | None
    line: int | None = None


class Entries(dict[str, Any]):
    """A mapping, with where each key was written."""

    def __init__(self, *content: Any) -> None:
        super().__init__(*content)
        self.positions: dict[str | int, Position] = {}


class Items(list[Any]):
    """A list, with where each item was written."""

    def __init__(self, *content: Any) -> None:
        super().__init__(*content)
        self.positions: dict[str | int, Position] = {}


class Quoted(str):
    """Text that stays text even where any type is allowed."""


def read_document(path: Path) -> Entries:
    """The mapping that a YAML file holds."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.SCENARIO_BYTES.most + 1)
    except OSError as error:
        raise ScenarioError(f"cannot be read: {error.strerror}", file=path) from None
    limits.SCENARIO_BYTES.check(len(content), file=path)
    document = _parse(content, path)
    if not isinstance(document, Entries):
        raise ScenarioError(f"expected YAML keys with values, got {shown(document)}", (), path, 1)
    return document


def parse_value(text: str) -> object:
    """The value of a `--set` or `--vary`, read as it would be in a scenario file."""
    try:
        return _parse(text.encode(errors="replace"), None)
    except ScenarioError as error:
        raise ScenarioError(f"{shown(text)}: {error.message}") from None


def _parse(content: bytes, file: Path | None) -> Any:
    content = content.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # as pasted from a web page
    try:
        return _Composer(content, file).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, content, file) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        message = "this is not UTF-8 text; save the file with the encoding UTF-8"
        raise ScenarioError(message, (), file, line) from None


def _syntax_error(error: yaml.MarkedYAMLError, content: bytes, file: Path | None) -> ScenarioError:
    line = error.problem_mark.line if error.problem_mark else 0
    opened = error.context_mark.line if error.context_mark else line
    lines = content.splitlines()
    problem = f"{error.problem} {error.context or ''}"
    if line < len(lines) and re.match(rb" *\t", lines[line]):
        advice = "indent with spaces, for YAML allows no tabs there"
    elif "flow" in problem or "quoted" in problem:
        advice, line = "close every bracket and quote, and put commas between items", opened
    elif 0 < line <= len(lines) and re.match(rb" *\w+ *(=|:\S)", lines[line - 1]):
        advice, line = "write `key: value`, with a colon and a space", line - 1
    elif "simple key" in problem:
        advice, line = "write `key: value`, with a colon and a space", opened
    elif "alias" in problem or "cannot start any token" in problem:
        advice = "remove any ``` line, and put quotes round a value that starts with *, % or @"
    else:
        advice = (
            "check the indentation here and on the line before (a grid's first row must not "
            "start with a space), and put quotes round text that holds a colon"
        )
    return ScenarioError(f"not valid YAML ({error.problem}): {advice}", (), file, line + 1)


class _Composer:
    """Builds values from the parser's events, and counts them as if aliases were expanded."""

    def __init__(self, content: bytes, file: Path | None) -> None:
        self.content = content
        self.events: Iterator[Any] = yaml.parse(content, _PARSER)
        self.file = file
        self.path: list[str | int] = []
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events))
                if found is not None and value is not None:
                    raise self.error("a second document starts here; remove the `---`", event)
                found = value if found is None else found
        return found

    def error(self, message: str, event: Any) -> ScenarioError:
        return ScenarioError(message, tuple(self.path[:8]), self.file, event.start_mark.line + 1)

    def value(self, event: Any) -> Any:
        before = self.size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error("unknown alias; put quotes round a name that starts with *", event)
            value, size = self.anchors[str(event.anchor)]
            self.size += size
        else:
            value = self.fresh_value(event)
            self.size += 1
            if event.anchor:
                self.anchors[event.anchor] = value, self.size - before
        if self.size > limits.YAML_VALUES.most:
            raise self.error(limits.YAML_VALUES.refusal, event)
        return value

    def fresh_value(self, event: Any) -> Any:
        if event.tag and not re.search(r":(str|int|float|bool|map|seq)$", event.tag):
            raise self.error(f"the tag {shown(event.tag)} is not understood", event)
        if isinstance(event, yaml.ScalarEvent):
            return self.scalar(event)
        if len(self.path) > DEEPEST:
            raise self.error(f"nested more than {DEEPEST} deep", event)
        return self.items() if isinstance(event, yaml.SequenceStartEvent) else self.entries()

    def scalar(self, event: Any) -> str | None:
        if len(self.path) == 2 and str(self.path[1]).lower() == "grid":
            self.require_whole_grid(event)
        if event.style:
            return Quoted(event.value)
        return None if event.value in ("", "~", "null", "Null", "NULL") else str(event.value)

    def require_whole_grid(self, event: Any) -> None:
        """YAML would quietly join rows, or take those that start with a wall for comments."""
        lines = self.content.splitlines()
        first, after = event.start_mark.line, event.end_mark.line
        is_on_key_line = event.value and after == first and b":" in b"".join(lines[first:][:1])
        if event.style not in ("|", '"') and not is_on_key_line:
            raise self.error("write `grid: |`, so that the rows stay apart", event)
        if event.style == "|" and after < len(lines) and _WALLED_ROW.fullmatch(lines[after]):
            message = "indent this row as far as the first one, which must not start with a space"
            raise ScenarioError(message, tuple(self.path), self.file, after + 1)

    def items(self) -> Items:
        items = Items()
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.positions[len(items)] = Position(self.file, event.start_mark.line + 1)
            self.path.append(len(items))
            items.append(self.value(event))
            self.path.pop()
        return items

    def entries(self) -> Entries:
        entries = Entries()
        previous = None
        while type(event := next(self.events)) is not yaml.MappingEndEvent:
            if not hasattr(event, "value"):
                raise self.error("a key must be a name; put quotes round a pattern", event)
            key = event.value
            self.path.append(key)
            if key in entries:
                first = entries.positions[key].line
                raise self.error(f"duplicate key; it was first given on line {first}", event)
            entries[key] = self.value(next(self.events))
            entries.positions[key] = Position(self.file, event.start_mark.line + 1)
            self.path.pop()
            if entries[key] is None and key[:1].isdigit() and str(previous).isdigit():
                typed_as = f"{previous},{key}"
                message = f"inside braces a comma ends the value; write {typed_as} with a point"
                raise self.error(message, event)
            previous = entries[key]
        if "<<" in entries:
            self.merge(entries, event)
        return entries

    def merge(self, entries: Entries, event: Any) -> None:
        given = entries.pop("<<")
        for other in given if isinstance(given, list) else [given]:
            if not isinstance(other, Entries):
                raise self.error(f"`<<` takes a mapping, got {shown(other)}", event)
            for key, value in other.items():
                entries.setdefault(key, value)
                entries.positions.setdefault(key, other.positions[key])
