"""The names of the figures that a scenario has, and targets on them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis import wording
from analysis.figures.flows import FLOW_FIGURES, TRUCK_FIGURES
from analysis.figures.summary import RUN_FIGURES, SHARE_FIGURES
from scenarios import ScenarioError, units
from scenarios.errors import unknown
from scenarios.site import OrderType, Site
from sim.demand import draw_demand

_TARGET = re.compile(r"(.+?)\s*(<=|>=|≤|≥)\s*(.+)")
_OUTPUT = ("throughput_per_h", "orders_completed", "count", "trucks")


@dataclass(frozen=True)
class Target:
    figure: str
    at_most: bool
    bound: float

    def __str__(self) -> str:
        sign = "<=" if self.at_most else ">="
        if wording.unit(self.figure) == "%":
            return f"{self.figure}{sign}{self.bound * 100:.10g}%"
        return f"{self.figure}{sign}{self.bound:.10g}"

    def holds(self, value: float | None) -> bool:
        return value is not None and (value <= self.bound if self.at_most else value >= self.bound)

    @property
    def survives_overload(self) -> bool:
        """An amount of work done is true even of a fleet that falls behind."""
        return self.figure.rpartition(".")[2] in _OUTPUT


def more_is_better(figure: str) -> bool:
    return figure.rpartition(".")[2] in (*_OUTPUT, "on_time", "battery_min", "idle")


def parse_targets(texts: str | Iterable[str], site: Site) -> list[Target]:
    texts = [texts] if isinstance(texts, str) else list(texts)
    figures = figures_of(site) if texts else {}
    targets = []
    for text in texts:
        try:
            targets.append(_parse(text, figures))
        except ScenarioError as error:
            raise ScenarioError(f"--target {text}: {error}") from None
    return targets


def check_figure(name: str, figures: dict[str, str | None]) -> str:
    """The figure that `name` means, among those that `figures_of` gave."""
    name = name.strip()
    name = name if name in figures else name.removeprefix("flows.")
    if name not in figures:
        raise ScenarioError(unknown("figure", name, figures))
    if lack := figures[name]:
        raise ScenarioError(f"this scenario has no {name}, since {lack}")
    return name


def figures_of(site: Site) -> dict[str, str | None]:
    """Every figure's name, with the reason if this scenario can never give it a value."""
    demand = draw_demand(site)
    groups = {kind.name.lower(): demand.type == kind for kind in OrderType if kind in demand.type}
    groups |= {name: demand.flow == flow for flow, name in enumerate(demand.flows)}
    figures: dict[str, str | None] = dict.fromkeys((*RUN_FIGURES, *SHARE_FIGURES))
    if np.isnan(demand.due).all():
        figures["on_time"] = "no order has a `due` time"
    if site.scenario.fleet.battery is None:
        figures["battery_min"] = "the fleet has no `battery`"
    if not site.layout.locations:
        figures["peak_fill"] = "the layout has no storage"
    for group, rows in groups.items():
        figures |= dict.fromkeys(f"{group}.{name}" for name in (*FLOW_FIGURES, *TRUCK_FIGURES))
        if rows.any() and np.isnan(demand.due[rows]).all():
            figures[f"{group}.on_time"] = f"no order of {group} has a `due` time"
        if rows.any() and (demand.group[rows] < 0).all():
            figures |= {f"{group}.{name}": f"{group} has no batches" for name in TRUCK_FIGURES}
    return figures


def _parse(text: str, figures: dict[str, str | None]) -> Target:
    match = _TARGET.fullmatch(text.strip())
    if not match:
        raise ScenarioError(
            "expected a figure, <= or >=, and a value, all in quotes: 'service_time_p95_s<=5min'"
        )
    figure = check_figure(match[1], figures)
    return Target(figure, match[2] in ("<=", "≤"), _bound(figure, match[3]))


def _bound(figure: str, text: str) -> float:
    unit = wording.unit(figure)
    if unit == "s":
        return units.seconds(text)
    if unit == "%":
        share = units.fraction(text)
        if not 0 <= share <= 1:
            raise ScenarioError(f"expected a share from 0 to 1, or from 0% to 100%, got {text}")
        return share
    per_hour = {"/h": 1.0, "/min": 60.0, "/s": 3_600.0, "/d": 1 / 24}
    bound = units.number(text, {"m": units.METRES, "orders/h": per_hour}.get(unit))
    if bound < 0:
        raise ScenarioError(f"expected 0 or more, got {text}")
    return bound
