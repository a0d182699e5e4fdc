"""The `layout` keys to a Plan, whichever way they give the floor."""

from __future__ import annotations

from dataclasses import replace

from scenarios import limits
from scenarios.document import Position
from scenarios.floor.aisles import draw_aisles
from scenarios.floor.grid import plan_grid
from scenarios.floor.network import draw_nodes, plan_network
from scenarios.floor.plan import Plan
from scenarios.formats.drawing import Drawing
from scenarios.includes import existing
from scenarios.schema import LayoutSettings, Storage
from scenarios.source import Source, under


def read_plan(source: Source, settings: LayoutSettings, storage: Storage) -> Plan:
    """The same Plan as last time, unless a key that shapes the floor has changed."""
    inputs = settings, storage.levels, storage.lanes, storage.single_sku, storage.zones
    return source.stage("plan", inputs, lambda: _plan(source, settings, storage))


def _plan(source: Source, settings: LayoutSettings, storage: Storage) -> Plan:
    given = next(key for key in ("grid", "file", "aisles", "nodes") if getattr(settings, key))
    with under("layout", given):
        drawing = _drawing(source, settings)
        if drawing.grid is None:
            plan = plan_network(drawing, settings, storage)
        else:
            start = Position(settings.file, drawing.grid_line)
            if not settings.file:
                file, line = source.position(("layout", given))
                start = Position(file, line and line + 1)
            plan = plan_grid(drawing.grid, start, drawing.format, settings, storage)
    with under("storage"):
        limits.SLOTS.check(sum(location.capacity for location in plan.layout.locations))
    return replace(plan, notes=drawing.notes + plan.notes)


def _drawing(source: Source, settings: LayoutSettings) -> Drawing:
    if settings.grid:
        return Drawing("drawn grid", settings.grid)
    if settings.aisles:
        return Drawing("generated aisles", draw_aisles(settings.aisles, settings.cell_size))
    if settings.file is None:
        return draw_nodes(settings.nodes or {}, settings.edges or ())
    from scenarios.formats import read_layout

    path = settings.file
    options = settings.model_dump(include={"vehicle_type", "encoding", "sheet"})
    return source.stage(
        "drawing", (path, options), lambda: read_layout(existing(path, ()), **options)
    )
