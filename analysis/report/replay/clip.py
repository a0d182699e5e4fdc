"""`replay.gif`: the busiest minutes of the replay, for a slide or a message."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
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
from analysis.report.replay.scene import Pose, Scene

if TYPE_CHECKING:
    from analysis.running import RunResult

FRAMES, FRAME_MS = 200, 60
EXCERPT = 96.0  # seconds, which then play at eight times their speed
LONGEST = 600.0  # seconds: a stretch up to this long is shown whole
TRAIL_MS = 6_000  # of the run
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


def _still(result: RunResult, plan: FloorPlan, scene: Scene, speed: float) -> FloorSheet:
    vehicles = wording.count(len(scene.drives), "vehicle")
    caption = f"{vehicles}, at {wording.number(round(speed, 1), 1)} times their speed"
    sheet = FloorSheet("replay", result.summary["name"] or "Replay", caption, plan, 9, top=0.2)
    key = [colours.STATES[state] for state in scene.states] + [("Load", colours.LOAD)]
    sheet.legend(swatches(key), len(key))
    sheet.draw_marks()
    sheet.draw_arrows()
    sheet.figure.set_dpi(_DPI)
    return sheet


def _frames(
    result: RunResult, plan: FloorPlan, scene: Scene, times: Floats
) -> Iterator[Image.Image]:
    """The floor is drawn once, and each frame paints over a copy of it."""
    sheet = _still(result, plan, scene, (times[1] - times[0]) / FRAME_MS)
    canvas: Any = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    floor = canvas.copy_from_bbox(sheet.figure.bbox)
    cells = boxes(plan.shelving.centres, plan.cell * SHELF_SIZE)
    drawn = np.full(len(cells), np.nan)
    size = np.array(vehicle_size(result.site, plan))
    size *= max(1, 0.09 / sheet.inches / size.max())
    trails = LineCollection([], linewidths=sheet.points(size[1] / 3), alpha=0.3, capstyle="round")
    fleet = PolyCollection([], edgecolors=style.INK, linewidths=0.4, snap=False, clip_on=False)
    for layer in (trails, fleet):
        sheet.floor.add_collection(layer, autolim=False)
    stamp = sheet.foot_text(sheet.width - 0.3, "", ha="right", size=10, color=style.INK)
    for time in times:
        canvas.restore_region(floor)
        fill = plan.shelving.fill(scene.stock.at(time))
        if (changed := fill != drawn).any():
            for patch in sheet.shade(cells[changed], fill[changed], colours.STOCK, snap=True):
                sheet.floor.draw_artist(patch)
            floor, drawn = canvas.copy_from_bbox(sheet.figure.bbox), fill
        poses = list(scene.poses(time))
        trails.set_segments([scene.trail(v, time - TRAIL_MS, time) for v in range(len(poses))])
        trails.set_color([colours.STATES[pose.state][1] for pose in poses])
        shapes, fills = zip(*_vehicle_shapes(poses, size), strict=True)
        fleet.set(verts=shapes, facecolor=fills)
        stamp.set_text(clock(scene.start + time / 1000, result.records.end))
        for artist in (trails, fleet, stamp):
            sheet.figure.draw_artist(artist)
        yield snapshot(canvas)


def _vehicle_shapes(poses: list[Pose], size: Floats) -> Iterator[tuple[Floats, str]]:
    for pose in poses:
        cos, sin = np.cos(pose.heading), np.sin(pose.heading)
        turn = np.array([(cos, sin), (-sin, cos)])
        yield (_BODY * size) @ turn + (pose.x, pose.y), colours.STATES[pose.state][1]
        if pose.loaded:
            yield (_LOAD * size) @ turn + (pose.x, pose.y), colours.LOAD


def _palette(first: Image.Image) -> Image.Image:
    """The first frame's colours, and those that may appear only later."""
    states = np.array([to_rgb(colour) for _, colour in colours.STATES.values()])
    roles = [fill for _, fill, _ in colours.ROLES.values()]
    fixed = [*map(to_rgb, (colours.GROUND, colours.WALL, colours.LOAD, *roles)), *states]
    later = [*(0.7 + 0.3 * states), *colours.STOCK(np.linspace(0, 1, 8))[:, :3]]
    exact = np.rint(255 * np.array([*fixed, *later]))
    found = np.reshape(first.quantize(100, Image.Quantize.MAXCOVERAGE).getpalette() or [], (-1, 3))
    # Pillow's matching is coarse: it might take a near neighbour in place of the exact colour.
    distinct = found[abs(found[:, None] - exact).max(axis=2).min(axis=1) > 6]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate([exact, distinct]).astype(np.uint8).tobytes())
    return palette
