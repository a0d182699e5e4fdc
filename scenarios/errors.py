"""The one error for bad input, and the wording that its messages share."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from pathlib import Path

Key = tuple[str | int, ...]


class ScenarioError(ValueError):
    """Bad input. `key` is the path to the value in the scenario, such as `("fleet", "count")`."""

    def __init__(
        self,
        message: str,
        key: Key = (),
        file: Path | str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.key = tuple(key)
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = [str(self.file)] if self.file else []
        if self.line:
            place.append(f"line {self.line}")
        parts = [", ".join(place), dotted(self.key), self.message]
        return ": ".join(part for part in parts if part)


def dotted(key: Key) -> str:
    """A key as `--set` takes it: `demand.flows.0.rate`."""
    return ".".join(str(part) for part in key)


def shown(value: object) -> str:
    """A user's value, short and printable enough for a message."""
    if value is None:
        return "nothing"
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def nearest(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that was most likely meant, if any is close."""
    by_folded = {choice.casefold(): choice for choice in valid}
    close = difflib.get_close_matches(name.casefold()[:100], by_folded, n=1)
    return by_folded[close[0]] if close else None


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """The message for a name that is not among `valid`, with the nearest one that is."""
    names = list(valid)
    guess = nearest(str(name), names)
    message = f"unknown {kind} {shown(name)}" + (f"; did you mean {guess!r}?" if guess else ".")
    if names and (len(names) <= 20 or not guess):
        message += f" Expected one of: {listing(names, 20)}"
    return message
