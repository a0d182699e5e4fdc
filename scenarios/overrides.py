"""Dotted keys that take the place of a scenario's own values."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scenarios.document import Position
from scenarios.errors import Key, ScenarioError, shown, unknown
from scenarios.includes import TABLE_KEYS, anchored, include_matrix, include_policy_file
from scenarios.schema import POLICY_NAMES
from scenarios.schema.values import folded
from scenarios.source import Source, slot_of, value_at, with_value

OVERRIDE = Position("override")

# A bare value at these keys is short for a mapping with this one entry.
_SHORT_FOR: dict[Key, str] = {
    **{("policy", part): "name" for part in POLICY_NAMES},
    **dict.fromkeys(TABLE_KEYS, "file"),
}
# Setting a key in one of these groups drops the keys of the groups beside it.
_RIVALS: dict[Key, list[tuple[str, ...]]] = {
    ("layout",): [("grid",), ("file",), ("nodes", "edges"), ("aisles",)],
    ("demand", "flows"): [("rate",), ("every",)],
}


def apply_overrides(source: Source, overrides: Mapping[str, object]) -> None:
    for dotted_key, value in overrides.items():
        parts = [part.strip() for part in dotted_key.split(".")]
        if not all(parts):
            message = f"expected a key such as fleet.count, got {shown(dotted_key)}"
            raise ScenarioError(message, file=OVERRIDE.file)
        if _start(parts[:-1], 1) == ("policy",):
            include_policy_file(source)
        if _start(parts[:-1], 2) == ("demand", "flows"):
            include_matrix(source)
        keys, key = _reach(source.keys, parts)
        if not _names_own_policy(keys, key, value):
            keys = with_value(_without_rivals(keys, key, value), key, value, OVERRIDE)
            source.keys = anchored(keys, Path.cwd())


def _start(parts: list[str] | Key, count: int) -> Key:
    return tuple(folded(part) for part in parts[:count])


def _reach(keys: Any, parts: list[str]) -> tuple[Any, Key]:
    """The keys with short forms on the way written out, and the key that `parts` mean."""
    key: Key = ()
    while parts:
        here = value_at(keys, key)
        if isinstance(here, str) and (entry := _SHORT_FOR.get(_start(key, 3))):
            here = {entry: here}
            keys = with_value(keys, key, here)
        taken = _parts_in_name(here, key, parts)
        name, parts = ".".join(parts[:taken]), parts[taken:]
        if isinstance(here, list | tuple) and slot_of(here, name) is None:
            valid = [str(value_at(item, ("name",)) or index) for index, item in enumerate(here)]
            raise ScenarioError(unknown("item", name, valid), key, OVERRIDE.file)
        if not isinstance(here, dict | list | tuple | None):
            message = f"this is a single value, with no key {shown(name)} under it"
            raise ScenarioError(message, key, OVERRIDE.file)
        key = (*key, name)
    return keys, key


def _parts_in_name(here: Any, key: Key, parts: list[str]) -> int:
    """Names can hold dots themselves, as the input `stock.tissue` does."""
    if key[-1:] == ("weights",):
        return len(parts)
    counts = range(len(parts), 1, -1)
    return next((n for n in counts if slot_of(here, ".".join(parts[:n])) is not None), 1)


def _names_own_policy(keys: Any, key: Key, value: object) -> bool:
    if _SHORT_FOR.get(_start(key, 3)) != "name" or not isinstance(value, str):
        return False
    settings = value_at(keys, key)
    if not isinstance(settings, dict):
        return False
    own = value_at(settings, ("name",)) or POLICY_NAMES[folded(key[1])][0]
    asked = value_at(anchored(with_value({}, key, value), Path.cwd()), key)
    return folded(own) == folded(asked)


def _without_rivals(keys: Any, key: Key, value: object) -> Any:
    for start, groups in _RIVALS.items():
        chosen = [group for group in groups if folded(key[-1]) in group]
        is_direct = len(key) == (2 if start == ("layout",) else 4)
        if value is not None and chosen and is_direct and _start(key, len(start)) == start:
            for rival in (name for group in groups if group not in chosen for name in group):
                if value_at(keys, (*key[:-1], rival)) is not None:
                    keys = with_value(keys, (*key[:-1], rival), None)
    return keys
