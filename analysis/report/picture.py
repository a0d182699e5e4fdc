"""A picture that serves twice: as a file with its heading, and in the page without it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from PIL import Image

from analysis import wording
from analysis.plots import style

CHART_SIZE = (6.0, 3.3)
DPI = 180
SHADES = 16


@dataclass(frozen=True)
class Picture:
    path: Path
    title: str
    caption: str
    width: int
    height: int  # of the part that the page shows

    @property
    def is_wide(self) -> bool:
        return self.width > CHART_SIZE[0] * DPI


class Sheet:
    """A figure laid out in inches. Fixed margins halve the time: it is drawn only once."""

    def __init__(
        self, name: str, title: str, caption: str, size: tuple[float, float] = CHART_SIZE
    ) -> None:
        self.name, self.title, self.caption = name, title, caption
        self.width, self.height = size
        self.figure = style.new_figure(
            title, caption, (self.width, self.height + style.heading_height(caption, self.width))
        )
        self.figure.set_layout_engine(None)

    def axes(
        self, left: float = 0.85, bottom: float = 0.52, right: float = 0.2, top: float = 0.36
    ) -> Axes:
        width, height = self.figure.get_size_inches()
        across, up = self.width - left - right, self.height - bottom - top
        axes = self.figure.add_axes((left / width, bottom / height, across / width, up / height))
        axes.xaxis.set_label_coords(0.5, -0.3 / up)
        axes.yaxis.set_label_coords((0.26 - left) / across, 0.5)
        return axes

    def legend(self, handles: Sequence[Artist], columns: int = 4) -> None:
        """A key along the top, in the margin."""
        self.figure.legend(
            handles=handles,
            ncols=columns,
            loc="upper left",
            bbox_to_anchor=(0.06, self.height),
            bbox_transform=self.figure.dpi_scale_trans,
            borderaxespad=0,
            columnspacing=1.2,
            handlelength=1.1,
            handletextpad=0.5,
            labelspacing=0.3,
            fontsize=9,
        )

    def key(self, scale: Colormap, low: str, high: str, *, at: float = 0.25) -> None:
        """A colour scale on the right, `at` inches from the foot."""
        right = 0.3 + 0.068 * len(high)
        left, inches = self.width - right - 1.3, self.figure.dpi_scale_trans
        edges = np.linspace(left, left + 1.3, SHADES + 1)
        mesh = np.stack(np.meshgrid(edges, (at - 0.05, at + 0.05)), axis=-1)
        steps = scale(np.linspace(0, 1, SHADES))
        self.figure.add_artist(QuadMesh(mesh, facecolors=steps, linewidth=0, transform=inches))
        for x, text, side in ((edges[0] - 0.07, low, "right"), (edges[-1] + 0.07, high, "left")):
            self.figure.text(x, at, text, transform=inches, ha=side, va="center", size=8.5)

    def save(self, folder: Path) -> Picture:
        path = folder / f"{self.name}.png"
        folder.mkdir(exist_ok=True)
        self.figure.set_dpi(DPI)
        image = rendered(self.figure)
        image.save(path, compress_level=3)
        return Picture(path, self.title, self.caption, image.width, int(self.height * DPI))


def save_headed(figure: Figure, path: Path) -> Picture:
    """Save a figure that `style.new_figure` began, and give the page its heading as text."""
    title, caption = (text.get_text().replace("\n", " ") for text in figure.texts[:2])
    engine: Any = figure.get_layout_engine()
    share = engine.get()["rect"][3]
    figure.set_dpi(DPI)
    image = rendered(figure)
    image.save(path, compress_level=3)
    title = wording.sentence_case(title.rpartition(": ")[2])
    return Picture(path, title, caption, image.width, int(image.height * share))


def abridged(name: str, width: int) -> str:
    """Shortened in the middle, since long names tend to differ at their ends."""
    name = wording.printable(name).replace("\n", " ")
    return name if len(name) <= width else f"{name[: (width - 1) // 2]}…{name[-(width // 2) :]}"


def swatches(entries: Iterable[tuple[str, str]]) -> list[Artist]:
    return [Patch(label=label, facecolor=colour) for label, colour in entries]


def rendered(figure: Figure) -> Image.Image:
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return snapshot(canvas)


def snapshot(canvas: Any) -> Image.Image:
    pixels = canvas.buffer_rgba()
    return Image.frombuffer("RGBA", pixels.shape[1::-1], pixels).convert("RGB")
