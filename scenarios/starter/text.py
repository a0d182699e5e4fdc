"""A proposal as a commented scenario and an empty from-to matrix."""

from __future__ import annotations

import csv
import io
import json
import os
from pathlib import Path

from scenarios.formats.drawing import ROLES
from scenarios.starter.proposal import Proposal
from scenarios.tables.cells import as_text

_INTRODUCTION = """\
# Written by `neurohaul new`. A value marked "assumed" is not from your files: put in your own.
# Lengths are in metres. Times are written as 90s, 5min, 2h or 3d, and rates as 120/h.
"""
_COMMENT_COLUMN = 30
_NAMES_A_LINE = 4
_SLAPSTACK = "as in SLAPStack"


def _line(text: str, comment: str = "") -> str:
    return f"{text:<{_COMMENT_COLUMN - 2}}  # {comment}" if comment else text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _path(path: Path, target: Path) -> str:
    """Relative where both files are in one project, so that its folder can be moved."""
    absolute, folder = os.path.abspath(path), os.path.abspath(target.parent)
    is_near = Path(absolute).parts[:2] == Path(folder).parts[:2]
    return _quoted(Path(os.path.relpath(absolute, folder) if is_near else absolute).as_posix())


def scenario_text(proposal: Proposal, target: Path, matrix: Path) -> str:
    sections = (
        _run(proposal),
        _layout(proposal, target),
        _storage(proposal, target),
        _fleet(proposal),
        _demand(proposal, target, matrix),
    )
    return _INTRODUCTION + "".join("\n" + "\n".join(lines) + "\n" for lines in sections if lines)


def _run(proposal: Proposal) -> list[str]:
    layout = proposal.layout.absolute()
    lines = [f"name: {_quoted(layout.parent.name if proposal.is_slapstack else layout.stem)}"]
    if proposal.log is None:
        return [*lines, "duration: 24h", _line("warmup: 1h", "figures cover the time after this")]
    lines.append(_line("# duration: 24h", "left out, the run ends with the log"))
    if proposal.idle_days:
        lines.append(
            _line(f"warmup: {proposal.idle_days * 24}h", "the log has no order before this")
        )
    return lines


def _layout(proposal: Proposal, target: Path) -> list[str]:
    drawing = proposal.drawing
    lines = ["layout:", _line(f"  file: {_path(proposal.layout, target)}", drawing.format)]
    if drawing.vehicle_type:
        chosen = f"  vehicle_type: {_quoted(drawing.vehicle_type)}"
        lines.append(_line(chosen, "the type with the largest network"))
    if proposal.is_slapstack:
        return [*lines, _line("  cell_size: 1.4", _SLAPSTACK)]
    if drawing.grid is not None:
        example = '  # roles: {inbound: [r1c1], outbound: ["r5c1:r5c3"]}'
        lines.append(_line("  cell_size: 1", "assumed"))
        return [*lines, _line(example, "cells by row and column, from 0")]
    given = any(proposal.roles.values())
    lines.append(_line("  roles:" if given else "  # roles:", 'names, or patterns such as "Dock*"'))
    for role in ROLES:
        names = [_quoted(name) for name in proposal.roles[role]]
        if not names:
            lines.append(f"    # {role}: []")
            continue
        source = "from the file" if role in drawing.roles else "assumed"
        lines.append(_line(f"    {role}: [", source))
        for start in range(0, len(names), _NAMES_A_LINE):
            lines.append(f"      {', '.join(names[start : start + _NAMES_A_LINE])},")
        lines[-1] = lines[-1].removesuffix(",") + "]"
    return lines


def _storage(proposal: Proposal, target: Path) -> list[str]:
    if not proposal.has_storage and not proposal.stock:
        return []
    levels = f"  levels: {proposal.levels}"
    lines = ["storage:", _line(levels, "assumed: slots in each storage cell or station")]
    if proposal.lanes:
        lines.append(_line(f"  lanes: {proposal.lanes}", "block stacking"))
        lines.append(_line("  shift_time: 20s", "assumed: for each load in the way"))
    if proposal.stock:
        return [*lines, f"  initial: {_path(proposal.stock, target)}"]
    return [*lines, _line("  # initial: stock.csv", "the first stock: columns sku and quantity")]


def _fleet(proposal: Proposal) -> list[str]:
    stated = proposal.drawing.fleet
    values: dict[str, float] = {"count": proposal.vehicles, "speed": 1.5, "length": 1, "width": 1}
    sources = dict.fromkeys(stated, "from the file")
    if proposal.is_slapstack:
        values, sources = {"count": 40, "speed": 2}, {"speed": _SLAPSTACK}
    handling = _SLAPSTACK if proposal.is_slapstack else "assumed"
    return [
        "fleet:",
        *(_line(f"  {k}: {v:g}", sources.get(k, "assumed")) for k, v in (values | stated).items()),
        _line("  load_time: 15s", handling),
        _line("  unload_time: 15s", handling),
        "  # An effect that is left out is not modelled, and the fleet looks better than it is.",
        "  # acceleration: 0.5",
        "  # turn_time: 2s",
        "  # battery: {capacity_kwh: 2, drive_kw: 0.6, idle_kw: 0.05, charge_kw: 3}",
        "  # breakdowns: {every: 40h, repair: 10min}",
    ]


def _demand(proposal: Proposal, target: Path, matrix: Path) -> list[str]:
    flows = f"flows: {_path(matrix, target)}"
    if proposal.log is None:
        return [
            "demand:",
            _line(f"  {flows}", "fill it in: loads an hour, from each row to each column"),
            _line("  # log: orders.csv", "or real orders: columns time, type, from and to"),
        ]
    return [
        "demand:",
        "  log:",
        f"    file: {_path(proposal.log, target)}",
        "    # Where the file needs explaining:",
        "    # columns: {time: Booked at, type: Code, sku: Article, dock: Door}",
        "    # types: {store: [GR], retrieve: [GI], ignore: [Count]}",
        "    # time_format: day_first",
        "    # encoding: cp1252",
        _line(f"  # {flows}", "more work, in loads an hour; needs a duration"),
    ]


def matrix_text(proposal: Proposal) -> str:
    names = [as_text(name) for name in proposal.stations]
    text = io.StringIO()
    rows = [["from \\ to", *names], *([name, *[""] * len(names)] for name in names)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
