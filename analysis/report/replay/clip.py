"""`replay.gif`: the busiest minutes of the replay, for a slide or a message."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from PIL import Image

from analysis import wording
from analysis.figures.times import Floats
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.drawing import FloorSheet
from analysis.report.floor.plan import SHELF_SIZE, FloorPlan, boxes
from analysis.report.picture import snapshot, swatches
from analysis.report.replay.embedding import clock, vehicle_size
from analysis.report.replay.scene import Scene

if TYPE_CHECKING:
    from analysis.running import RunResult

FRAMES, FRAME_MS = 200, 60
EXCERPT = 96.0  # seconds, which then play at eight times their speed
LONGEST = 600.0  # seconds: a stretch up to this long is shown whole
_DPI = 100
_BODY = np.array([(-0.5, -0.5), (0.3, -0.5), (0.5, -0.25), (0.5, 0.25), (0.3, 0.5), (-0.5, 0.5)])
_LOAD = np.array([(-0.32, -0.28), (0.22, -0.28), (0.22, 0.28), (-0.32, 0.28)])


def write_clip(path: Path, result: RunResult, plan: FloorPlan, scene: Scene) -> None:
    frames = _frames(result, plan, scene, clip_times(scene))
    first = next(frames)
    palette = _palette(first)
    # One palette for all, so that a frame need hold only what has changed.
    head = first.quantize(palette=palette, dither=Image.Dither.NONE)
    rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    head.save(path, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def clip_times(scene: Scene) -> Floats:
    """Each frame's milliseconds from the start of the scene."""
    length = scene.end - scene.start
    if length <= LONGEST:
        return np.linspace(0, length * 1000, int(np.clip(length * 1000 / FRAME_MS, 2, FRAMES)))
    departures = np.concatenate([drives.depart for drives in scene.drives])
    counts, starts = np.histogram(departures, np.arange(0, length, EXCERPT) * 1000)
    return np.asarray(starts[counts.argmax()] + np.linspace(0, EXCERPT * 1000, FRAMES))


def _frames(
    result: RunResult, plan: FloorPlan, scene: Scene, times: Floats
) -> Iterator[Image.Image]:
    speed = (times[1] - times[0]) / FRAME_MS
    vehicles = wording.count(len(scene.drives), "vehicle")
    caption = f"{vehicles}, at {wording.number(round(speed, 1), 1)} times their speed"
    sheet = FloorSheet("replay", result.summary["name"] or "Replay", caption, plan, 9, top=0.2)
    present = np.concatenate([spells.state for spells in scene.spells])
    sheet.legend(swatches(look for use, look in colours.STATES.items() if use in present), 7)
    sheet.draw_marks()
    sheet.draw_arrows()
    cells = boxes(plan.shelving.centres, plan.cell * SHELF_SIZE)
    drawn = plan.shelving.fill(scene.stock.at(times[0]))
    sheet.shade(cells, drawn, colours.STOCK)
    sheet.figure.set_dpi(_DPI)
    canvas: Any = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    floor = canvas.copy_from_bbox(sheet.figure.bbox)

    fleet = PolyCollection([], edgecolors=style.INK, linewidths=0.4, snap=False, clip_on=False)
    sheet.floor.add_collection(fleet, autolim=False)
    stamp = sheet.foot_text(sheet.width - 0.3, "", ha="right", size=10, color=style.INK)
    size = np.array(vehicle_size(result.site, plan))
    size *= max(1, 0.09 / sheet.inches / size.max())
    for time in times:
        canvas.restore_region(floor)
        fill = plan.shelving.fill(scene.stock.at(time))
        if (changed := fill != drawn).any():
            for patch in sheet.shade(cells[changed], fill[changed], colours.STOCK):
                sheet.floor.draw_artist(patch)
            floor, drawn = canvas.copy_from_bbox(sheet.figure.bbox), fill
        shapes, fills = zip(*_vehicle_shapes(scene, time, size), strict=True)
        fleet.set(verts=shapes, facecolor=fills)
        stamp.set_text(clock(scene.start + time / 1000, result.records.end))
        sheet.floor.draw_artist(fleet)
        sheet.figure.draw_artist(stamp)
        yield snapshot(canvas)


def _vehicle_shapes(scene: Scene, time: float, size: Floats) -> Iterator[tuple[Floats, str]]:
    for pose in scene.poses(time):
        cos, sin = np.cos(pose.heading), np.sin(pose.heading)
        turn = np.array([(cos, sin), (-sin, cos)])
        yield (_BODY * size) @ turn + (pose.x, pose.y), colours.STATES[pose.state][1]
        if pose.loaded:
            yield (_LOAD * size) @ turn + (pose.x, pose.y), colours.LOAD


def _palette(first: Image.Image) -> Image.Image:
    """The first frame's colours, and those that may appear only later."""
    later = [colour for _, colour in colours.STATES.values()] + [colours.LOAD, colours.GROUND]
    exact = [*map(to_rgb, later), *colours.STOCK(np.linspace(0, 1, 8))[:, :3]]
    found = first.quantize(128 - len(exact), Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([round(255 * part) for colour in exact for part in colour] + found)
    return palette
