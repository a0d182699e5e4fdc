"""The one look of every picture. Draw and save inside `with styled():`."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from analysis import wording

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, FAINT = "#1F2933", "#66707A", "#E4E7EB"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_DASHES = ("solid", "dashed", "dotted", "dashdot")

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a `$` in a user's name is a dollar sign
    "text.usetex": False,
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "savefig.dpi": 130,
}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def new_figure(title: str, subtitle: str = "", size: tuple[float, float] = (9, 5)) -> Figure:
    """A figure with its heading at the top left, and room kept for it."""
    width, height = size
    figure = Figure(figsize=size, layout="constrained")
    lines = _wrapped(subtitle, width)
    left, top = 0.12 / width, 1 - 0.12 / height
    figure.text(left, top, shorten(title, int(width * 9)), size=13, weight="bold", va="top")
    figure.text(left, top - 0.28 / height, "\n".join(lines), color=GREY, va="top", linespacing=1.3)
    engine: Any = figure.get_layout_engine()
    engine.set(rect=(0, 0, 1, 1 - heading_height(subtitle, width) / height), w_pad=0.12, h_pad=0.08)
    return figure


def heading_height(subtitle: str, width: float) -> float:
    """The inches that `new_figure` keeps for its heading."""
    return 0.42 + 0.19 * len(_wrapped(subtitle, width))


def _wrapped(subtitle: str, width: float) -> list[str]:
    return textwrap.wrap(wording.printable(subtitle), int(width * 13), max_lines=3)


def title(name: str | None, what: str) -> str:
    """The scenario's name, if it has one, and what the picture shows."""
    return f"{shorten(name, 44)}: {what}" if name else wording.sentence_case(what)


def legend(axes: Axes, *, overloaded: bool = False) -> None:
    """Below the chart, where it hides nothing. `overloaded` explains the hollow markers."""
    if overloaded:
        axes.plot([], [], "o", color=GREY, markerfacecolor="white", label="overloaded")
    # Given outright, since matplotlib would drop a name that starts with an underscore.
    lines = [
        line for line in axes.lines if not re.fullmatch(r"(_child\d+)?", str(line.get_label()))
    ]
    names = [str(line.get_label()) for line in lines]
    if names:
        widths = [len(name) + 9 for name in names]
        columns = len(names) if sum(widths) <= 105 else max(105 // max(widths), 1)
        axes.figure.legend(lines, names, loc="outside lower center", ncols=columns)


def fit_range(axes: Axes, values: Iterable[float | None]) -> None:
    """Start the y axis at 0, or make it logarithmic where a few values would flatten the rest."""
    known = [value for value in values if value is not None]
    if known and max(known) > 12 * min(known) > 0:
        formatter = axes.yaxis.get_major_formatter()
        axes.set_yscale("log")
        axes.set_ylim(min(known) / 1.5, max(known) * 1.5)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(formatter)
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(0, max([axes.get_ylim()[1], *known]) * 1.05)


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path)


def series(index: int) -> dict[str, Any]:
    """The colour and dashes of the `index`th line of a chart."""
    lap, colour = divmod(index, len(PALETTE))
    return {"color": PALETTE[colour], "linestyle": _DASHES[lap % len(_DASHES)]}


def shorten(text: str, width: int = 48) -> str:
    text = wording.printable(text).replace("\n", " ")
    return text if len(text) <= width else text[: width - 1] + "…"


def time_unit(seconds: float) -> tuple[float, str]:
    """The size and name of the unit in which to show times up to `seconds`."""
    for least, size, name in ((432_000, 86_400, "days"), (10_800, 3_600, "h"), (600, 60, "min")):
        if seconds >= least:
            return size, name
    return 1, "s"


def time_axis(axes: Axes, end: float) -> float:
    """Label the x axis for a run that ends at `end`; divide seconds by the result to plot them."""
    size, name = time_unit(end)
    axes.set_xlabel(f"Time ({name})")
    axes.set_xlim(0, (end or 1) / size)
    steps = [1, 2, 3, 6, 10] if name == "h" and end > 12 * size else [1, 2, 5, 10]
    axes.xaxis.set_major_locator(MaxNLocator(12, steps=steps))
    return size


def shade_warmup(axes: Axes, until: float, *, named: bool = True) -> None:
    if not until:
        return
    axes.axvspan(0, until, color=FAINT, alpha=0.6, linewidth=0, zorder=0)
    if named:
        place = axes.get_xaxis_transform()
        axes.text(0, 0.98, " warm-up", transform=place, color=GREY, size=9, va="top")


def figure_axis(axes: Axes, figure: str, which: str = "y") -> None:
    """Name an axis after one of the figures of `summary.json`, with its unit."""
    axis = axes.yaxis if which == "y" else axes.xaxis
    name, unit = wording.sentence_case(shorten(wording.label(figure))), wording.unit(figure)
    axis.set_label_text(f"{name} ({unit})" if unit and unit != "%" else name)
    axis.set_major_formatter(PercentFormatter(1) if unit == "%" else plain_numbers())


def plain_numbers() -> FuncFormatter:
    return FuncFormatter(lambda value, _: f"{round(value, 9):,.10g}")
