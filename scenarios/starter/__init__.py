"""`neurohaul new`: a commented scenario, plain or written around the user's own files."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from scenarios.errors import ScenarioError


@dataclass(frozen=True)
class Starter:
    files: tuple[Path, ...]  # the scenario first
    to_do: tuple[str, ...] = ()  # empty if it runs as it is
    notes: tuple[str, ...] = ()


def write_starter(
    target: Path,
    *,
    layout: Path | None = None,
    orders: Path | None = None,
    stock: Path | None = None,
) -> Starter:
    """Never replaces a file."""
    if layout is None:
        if orders or stock:
            raise ScenarioError(
                "orders and stock need the layout that they belong to: --layout FILE"
            )
        _create({target: files(__name__).joinpath("plain.yaml").read_text("utf-8")})
        return Starter((target,))
    from scenarios.starter.proposal import propose
    from scenarios.starter.text import matrix_text, scenario_text

    proposal = propose(layout, orders, stock)
    matrix = target.with_name(f"{target.stem}-flows.csv")
    texts = {target: scenario_text(proposal, target, matrix), matrix: matrix_text(proposal)}
    _create(texts)
    to_do = proposal.to_do or _faults(target, has_log=proposal.log is not None)
    if proposal.log is None:
        to_do = [f"Fill in the loads an hour between stations in {matrix}.", *to_do]
    return Starter(tuple(texts), tuple(to_do), tuple(proposal.notes))


def _faults(target: Path, has_log: bool) -> list[str]:
    from scenarios.loading import load

    try:
        if has_log:
            load(target)
    except ScenarioError as error:
        return [str(error)]
    return []


def _create(texts: dict[Path, str]) -> None:
    for path in texts:
        if os.path.lexists(path):
            raise ScenarioError(
                "already exists, and is left as it is; give another name", file=path
            )
    for path, text in texts.items():
        # Without the mark, a spreadsheet misreads accents.
        marked = path.suffix == ".csv" and not text.isascii()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8-sig" if marked else "utf-8") as file:
                file.write(text)
        except OSError as error:
            raise ScenarioError(f"cannot be written: {error.strerror}", file=path) from None
