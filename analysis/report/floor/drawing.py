"""Drawing a floor to scale. Shapes of one colour make one path, so a large floor is quick too."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.colors import Colormap
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from analysis import wording
from analysis.figures.times import Floats
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.plan import SHELF_SIZE, FloorPlan, Mark, boxes
from analysis.report.picture import SHADES, Sheet, abridged

NAME_WIDTH = 26
_MARGIN, _FOOT = 0.3, 0.42  # inches: for names round the floor, and for a key under it
_LABEL_SIZE = 7.5
_MOST_LABELS = 150


class FloorSheet(Sheet):
    def __init__(
        self, name: str, title: str, caption: str, plan: FloorPlan, width: float, top: float = 0
    ) -> None:
        """`top` is room for a legend."""
        across, up = plan.size
        self.plan = plan
        self.inches = min((width - 2 * _MARGIN) / across, 0.72 * width / up)  # for each metre
        height = up * self.inches + 2 * _MARGIN + _FOOT + top
        super().__init__(name, title, caption, (width, height))
        side = (width - across * self.inches) / 2
        self.floor = self.axes(side, _MARGIN + _FOOT, side, _MARGIN + top)
        self.floor.set_axis_off()
        left, low, right, high = plan.bounds
        self.floor.set(xlim=(left, right), ylim=(high, low) if plan.is_grid else (low, high))
        self._labelled: list[tuple[float, float, float]] = []
        self._draw_ground()
        self._draw_scale()

    def points(self, metres: float) -> float:
        return metres * self.inches * 72

    def fill(self, rows: Floats, colour: Any, **look: Any) -> PathPatch:
        patch = PathPatch(box_path(rows), facecolor=colour, **{"linewidth": 0, **look})
        self.floor.add_artist(patch)
        return patch

    def stroke(self, lines: Floats, colour: Any, points: float, **look: Any) -> None:
        codes = np.tile([Path.MOVETO, Path.LINETO], len(lines))
        look = {"capstyle": "round", "fill": False, "snap": False, **look}
        path = Path(lines.reshape(-1, 2), codes)
        self.floor.add_artist(PathPatch(path, edgecolor=colour, linewidth=points, **look))

    def shade(self, rows: Floats, shares: Floats, scale: Colormap, **look: Any) -> list[PathPatch]:
        return [self.fill(rows[chosen], scale(share), **look) for share, chosen in shades(shares)]

    def _outline_locations(self) -> None:
        """On a network they lie on the lanes, and a pale one would be lost there."""
        if not self.plan.is_grid:
            self.fill(
                self.plan.locations, "none", edgecolor=colours.OUTLINE, linewidth=0.6, zorder=3
            )

    def draw_marks(self) -> None:
        """Docks, chargers and parking places, with the docks' names."""
        plan = self.plan
        self._outline_locations()
        size = max(plan.cell * (1 if plan.is_grid else SHELF_SIZE), 0.045 / self.inches)
        for role, (_, fill, outline) in reversed(colours.ROLES.items()):
            centres = np.array([(mark.x, mark.y) for mark in plan.marks if mark.role == role])
            if len(centres):
                self.fill(boxes(centres, size), fill, edgecolor=outline, linewidth=0.6, zorder=3)
        for mark in plan.marks:
            if any(mark.side):
                self.label(mark, colours.ROLES[mark.role][2] if mark.role else style.GREY)

    def draw_arrows(self, colour: str = "#8D97A3") -> None:
        lines = self.plan.one_way
        step = lines[:, 2:] - lines[:, :2]
        ahead = step / np.maximum(np.hypot(*step.T), 1e-9)[:, None]
        ahead *= np.clip(0.16 * self.plan.cell, 0.012 / self.inches, 0.04 / self.inches)
        tips, aside = lines[:, :2] + step / 2 + ahead / 2, ahead[:, ::-1] * (1, -1)
        barbs = [np.hstack([tips - ahead + side, tips]) for side in (aside, -aside)]
        self.stroke(np.concatenate(barbs), colour, 0.8, zorder=4)

    def label(self, mark: Mark, colour: str, gap: float = 0, **look: Any) -> None:
        """Write a name beside its place, unless it would run into another."""
        text = abridged(mark.name, NAME_WIDTH)
        half = len(text) * _LABEL_SIZE * 0.33 + 1
        gap = gap or max(self.points(self.plan.cell * (0.75 if self.plan.is_grid else 0.5)), 2) + 3
        across, up = mark.side[0] * (gap + half), mark.side[1] * (gap + _LABEL_SIZE * 0.6)
        left, _, right, _ = map(self.points, self.plan.bounds)
        reach = (self.width * 72 - (right - left)) / 2 - half
        x = min(max(self.points(mark.x) + across, left - reach), right + reach)
        y = self.points(mark.y) + up
        if len(self._labelled) >= _MOST_LABELS or any(
            abs(x - at_x) < half + other and abs(y - at_y) < _LABEL_SIZE * 1.25
            for at_x, at_y, other in self._labelled
        ):
            return
        self._labelled.append((x, y, half))
        look = {"ha": "center", "va": "center_baseline", "weight": "bold", "zorder": 8, **look}
        metres = 1 / self.points(1)
        self.floor.text(x * metres, y * metres, text, color=colour, size=_LABEL_SIZE, **look)

    def foot_text(self, inches: float, text: str, **look: Any) -> Any:
        look = {"size": 8.5, "color": style.GREY, "va": "center", **look}
        return self.figure.text(inches, 0.25, text, transform=self.figure.dpi_scale_trans, **look)

    def _draw_ground(self) -> None:
        plan = self.plan
        if plan.is_grid:
            self.fill(np.array([plan.bounds]), colours.WALL)
            self.fill(plan.ground, colours.GROUND)
        width = self.points(plan.cell * (0.3 if plan.is_grid else 0.6))
        self.stroke(plan.lanes, colours.LANE, max(width, 1.2))

    def _draw_scale(self) -> None:
        if not self.plan.to_scale:
            self.foot_text(_MARGIN, "Not to scale")
            return
        metres = round_down(1.0 / self.inches)
        end = _MARGIN + metres * self.inches
        bar = Path([(_MARGIN, 0.28), (_MARGIN, 0.22), (end, 0.22), (end, 0.28)])
        look: dict[str, Any] = {"transform": self.figure.dpi_scale_trans, "fill": False}
        self.figure.add_artist(PathPatch(bar, edgecolor=style.GREY, linewidth=0.9, **look))
        self.foot_text(end + 0.07, f"{wording.number(metres, 1)} m")


def box_path(rows: Floats) -> Path:
    return Path.make_compound_path_from_polys(rows[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])


def shades(shares: Floats) -> list[tuple[float, Any]]:
    """Each shade from 0 to 1 that occurs, lightest first, with a mask of its rows."""
    steps = np.rint(np.clip(shares, 0, 1) * (SHADES - 1))
    return [(float(step / (SHADES - 1)), steps == step) for step in np.unique(steps[steps >= 0])]


def round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return max((step for step in (2, 5) if step * power <= value), default=1) * power
