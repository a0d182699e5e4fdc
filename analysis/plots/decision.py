"""One storage decision on the floor plan."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from analysis import wording
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.drawing import FloorSheet
from analysis.report.floor.plan import Mark, floor_plan
from analysis.report.locations import value_range

if TYPE_CHECKING:
    from analysis.explaining import Explanation

_FULL = "#B4BCC6"


def write_decision_map(explanation: Explanation, path: Path) -> None:
    candidates, places = explanation.candidates, explanation.places
    full = np.array([candidate.full for candidate in candidates])
    is_neuron = candidates[0].availability is not None
    what = "availability" if is_neuron else "distance"
    values = np.array([c.availability if is_neuron else c.inputs["travel_m"] for c in candidates])
    low, high, *ends = value_range(values[~full])
    plan = floor_plan(explanation.site.layout, [explanation.origin], places)
    title = style.title(explanation.site.scenario.name, f"{what} for order {explanation.order}")
    caption = f"A load of {explanation.sku}, at {wording.span(explanation.time_s)}."
    caption += "" if is_neuron else " Metres from the pick-up."
    caption += " Grey locations cannot take it." if full.any() else ""
    with style.styled():
        sheet = FloorSheet(path.stem, title, caption, plan, 8)
        if full.any():
            sheet.fill(plan.locations[full], _FULL)
        shares = (values[~full] - low) / (high - low)
        sheet.shade(plan.locations[~full], shares, colours.AVAILABILITY)
        chosen = plan.locations[[c.location for c in candidates].index(explanation.chosen)]
        sheet.fill(chosen[None], "none", edgecolor=style.RED, linewidth=2, zorder=6)
        _name(sheet, f"To {explanation.chosen}", chosen[[0, 2]].mean(), chosen[[1, 3]].max(), 1)
        origin = places.names.index(explanation.origin)
        _name(sheet, "Pick-up", places.x[origin], places.y[origin], -1)
        sheet.draw_marks()
        sheet.key(colours.AVAILABILITY, *ends)
        sheet.save(path.parent)


def _name(sheet: FloorSheet, text: str, x: float, y: float, side: int) -> None:
    plate = {"boxstyle": "round,pad=0.25", "facecolor": style.RED, "linewidth": 0}
    sheet.label(Mark("", text, x, y, (0, side)), "white", bbox=plate)
