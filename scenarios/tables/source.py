"""A user's file as text or JSON, within a size limit and with errors that name it."""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scenarios.errors import ScenarioError, shown
from scenarios.limits import Limit


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `ORDERS.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names `path` in every error raised while it is read."""
    try:
        yield
    except ScenarioError as error:
        error.file = error.file or path
        raise
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise ScenarioError(f"cannot be read: {reason}", file=path) from None


def check_size(path: Path, limit: Limit) -> None:
    limit.check(path.stat().st_size)
    if not path.is_file():
        raise ScenarioError("expected a file, got a folder or a device")


def read_bytes(path: Path, limit: Limit) -> bytes:
    check_size(path, limit)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with gzip.open(path) as packed:
        limit.check(packed.seek(limit.most + 1))  # seeking unpacks without keeping anything
        packed.seek(0)
        return packed.read()


def read_text(path: Path, limit: Limit, encoding: str | None = None) -> str:
    """The text, with plain line ends and without a byte-order mark."""
    advice = "save it as UTF-8, or set `encoding` beside `file` (often cp1252 or utf-16)"
    data = read_bytes(path, limit)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError as error:
        found = isinstance(error, UnicodeDecodeError) and error.object[: error.start]
        line = found.count(b"\n") + 1 if found else None
        raise ScenarioError(f"not {encoding or 'UTF-8'} text; {advice}", line=line) from None
    except (LookupError, ValueError):
        raise ScenarioError(f"unknown `encoding` {shown(encoding)}") from None
    if "\0" in text[:4]:
        raise ScenarioError(f"not {encoding or 'UTF-8'} text; {advice}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: Limit, encoding: str | None = None) -> Any:
    text = read_text(path, limit, encoding)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ScenarioError(f"not valid JSON: {error.msg}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise ScenarioError("not usable JSON: nested too deeply, or a number too long") from None
