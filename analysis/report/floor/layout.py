"""`layout.png`: the floor as it was read, with its roles, directions and unreachable parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from analysis import wording
from analysis.output.folder import OutputFolder
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.drawing import FloorSheet
from analysis.report.floor.plan import (
    NAME_ONLY,
    SHELF_SIZE,
    Mark,
    boxes,
    floor_plan,
    free_side,
    place_labels,
)
from scenarios.site import Layout

if TYPE_CHECKING:
    from analysis.checking import Check

_ZONE_COLOURS = ("#A9D6EE", "#C5DE9E", "#D7C3EC", "#F3BFA8", "#F3E88C", "#A5DCD6")
_STORAGE = "#E3CC9F"
_MOST_ZONES = len(_ZONE_COLOURS)
_MOST_NAMED_NODES = 60


def write_layout_picture(checked: Check, out: str | Path) -> Path:
    folder = OutputFolder(out, "check", checked.inputs)
    with folder.writing() as scratch, style.styled():
        picture = layout_sheet(checked).save(scratch)
    return folder.path / picture.path.name


def layout_sheet(checked: Check) -> FloorSheet:
    layout, facts = checked.layout, dict(checked.rows)
    plan = floor_plan(
        layout, () if layout.cell_size else place_labels(layout), also=checked.unserved
    )
    title = checked.site.scenario.name if checked.site else checked.inputs[0].name
    caption = "  ·  ".join(facts[label] for label in ("Layout", "Floor") if label in facts)
    sheet = FloorSheet("layout", title, caption, plan, 11, top=0.45)
    key = [*_draw_storage(sheet, layout), *_draw_network(sheet, layout)]
    sheet.draw_marks()
    key += [
        Patch(label=name, facecolor=fill, edgecolor=outline)
        for role, (name, fill, outline) in colours.ROLES.items()
        if any(mark.role == role for mark in plan.marks)
    ]
    key += _draw_left_out(sheet, checked)
    if plan.is_grid:
        _number_cells(sheet)
        key.append(Patch(label="Wall", color=colours.WALL))
    else:
        _name_nodes(sheet, layout, checked.dropped)
    sheet.legend(key, columns=6)
    return sheet


def _draw_storage(sheet: FloorSheet, layout: Layout) -> Iterator[Artist]:
    zones = np.array([location.zone or "" for location in layout.locations], object)
    tints = cycle(_ZONE_COLOURS)
    for index, zone in enumerate(dict.fromkeys(zones)):
        colour = next(tints) if zone else _STORAGE
        sheet.fill(sheet.plan.locations[zones == zone], colour, zorder=2)
        if index <= _MOST_ZONES:
            yield Patch(
                label=f"Zone {style.shorten(zone, 14)}" if zone else "Storage", color=colour
            )
    # A stroke from each location towards the cell from which it is served.
    nodes = layout.graph.nodes
    ends = [(*at.cells[0], nodes[at.node]["x"], nodes[at.node]["y"]) for at in layout.locations]
    if sheet.plan.is_grid and ends:
        cell, node = np.hsplit(np.array(ends), 2)
        lines = np.hstack([cell + (node - cell) * 0.3, cell + (node - cell) * 0.62])
        width = min(sheet.points(sheet.plan.cell * 0.14), 1.5)
        sheet.stroke(lines, colours.FILL(0.9), width, zorder=2)
        yield _symbol("_", colours.FILL(0.9), "Served from")


def _draw_network(sheet: FloorSheet, layout: Layout) -> Iterator[Artist]:
    plan = sheet.plan
    if not plan.is_grid:
        sheet.stroke(plan.lanes, colours.ROLES["parking"][2], 0.6)
        size = np.clip(sheet.points(plan.cell * 0.2), 1.5, 4)
        x, y = _points(layout, list(layout.graph)).T
        sheet.floor.plot(x, y, "o", color=style.GREY, markersize=size, markeredgewidth=0, zorder=4)
        yield _symbol("o", style.GREY, "Node")
    if len(plan.one_way):
        sheet.draw_arrows(style.INK)
        yield _symbol("4", style.INK, "One way")


def _draw_left_out(sheet: FloorSheet, checked: Check) -> Iterator[Artist]:
    nodes, shelves = _points(checked.layout, sorted(checked.dropped)), np.array(checked.unserved)
    for centres, colour, label in (
        (nodes, style.RED, f"Unreachable: {wording.count(len(nodes), 'node')}"),
        (shelves, style.PURPLE, f"Storage out of reach: {wording.count(len(shelves), 'cell')}"),
    ):
        if len(centres):
            tint, squares = to_rgba(colour, 0.35), boxes(centres, sheet.plan.cell * SHELF_SIZE)
            sheet.fill(squares, tint, edgecolor=colour, linewidth=0.6, zorder=5)
            yield Patch(label=label, facecolor=tint, edgecolor=colour)


def _number_cells(sheet: FloorSheet) -> None:
    """Rows and columns, as the names of cells have them."""
    cell, (left, top, right, bottom) = sheet.plan.cell, sheet.plan.bounds
    step = next(s for s in (5, 10, 20, 50, 100, 500, 10**6) if sheet.points(s * cell) > 36)
    columns, rows = (
        [n for n in range(0, int(high / cell), step) if n * cell > low]
        for low, high in ((left, right), (top, bottom))
    )
    marks = [Mark(NAME_ONLY, f"c{column}", column * cell, top, (0, -1)) for column in columns]
    marks += [Mark(NAME_ONLY, f"r{row}", left, row * cell, (-1, 0)) for row in rows]
    for mark in marks:
        sheet.label(mark, style.GREY, gap=3, weight="normal")


def _name_nodes(sheet: FloorSheet, layout: Layout, dropped: Iterable[str]) -> None:
    """Those that have a role or a fault, and all others if they are few."""
    labels, written = place_labels(layout), {m.name for m in sheet.plan.marks if any(m.side)}
    marked = [*labels, *layout.chargers, *sorted(dropped), *(at.node for at in layout.locations)]
    gaps = dict.fromkeys([*marked, *layout.parking], 0)
    if len(layout.graph) <= _MOST_NAMED_NODES:
        gaps |= {node: 3 for node in layout.graph if node not in gaps}
    for node, gap in gaps.items():
        if (name := labels.get(node, node)) not in written:
            x, y = _points(layout, [node])[0]
            mark = Mark(NAME_ONLY, name, x, y, free_side(layout, node))
            sheet.label(mark, style.GREY if gap else style.INK, gap, weight="normal")


def _points(layout: Layout, names: list[str]) -> np.typing.NDArray[np.float64]:
    nodes = layout.graph.nodes
    return np.array([(nodes[name]["x"], nodes[name]["y"]) for name in names]).reshape(-1, 2)


def _symbol(marker: str, colour: object, label: str) -> Line2D:
    size = 4 if marker == "o" else 9
    return Line2D([], [], label=label, marker=marker, markersize=size, color=colour, linestyle="")  # type: ignore[arg-type]
