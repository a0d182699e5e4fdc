"""The top-level keys."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scenarios.errors import ScenarioError
from scenarios.schema.demand import DemandSettings
from scenarios.schema.fleet import Fleet
from scenarios.schema.floor import Closure, LayoutSettings, StationSettings, Storage
from scenarios.schema.policy import Policies
from scenarios.schema.values import ONE_OR_MORE, Name, Period, Section, Seed, folded, value_kind
from scenarios.units import seconds, time_text


def _read_warmup(value: object) -> float | str:
    return "auto" if folded(value) == "auto" else seconds(value, clock=True)


def _warmup_text(warmup: float | str) -> str:
    return warmup if isinstance(warmup, str) else time_text(warmup)


Warmup = Annotated[float | Literal["auto"], value_kind("time or auto", _read_warmup, _warmup_text)]


class Scenario(Section):
    name: Name = Field("", description="Heads the results. Left out, the file's name.")
    seed: Seed = Field(1, description="The same seed gives the same run.")
    duration: Period | None = Field(
        None,
        description="Simulated time. With only a log or a list it may be left out, "
        "and the run ends when no order is left that can be done.",
    )
    warmup: Warmup = Field(
        0.0, description="Figures cover the time after this; `auto` picks it from the run."
    )
    layout: LayoutSettings = Field(
        description="The floor: one of `grid`, `file`, `nodes` with `edges`, or `aisles`."
    )
    storage: Storage = Field(default_factory=Storage, description="How loads are kept.")
    stations: dict[Name, StationSettings] = Field(
        {},
        description="Settings for docks and other stops, by name or pattern. "
        "A name wins over a pattern, and a later pattern over an earlier one.",
    )
    fleet: Fleet = Field(description="The vehicles, all alike.")
    closures: Annotated[tuple[Closure, ...], ONE_OR_MORE] = Field(
        (), description="Parts of the floor that are shut for a time, known in advance."
    )
    demand: DemandSettings = Field(description="The work: any mix of these keys.")
    policy: Policies = Field(
        default_factory=Policies,
        description="Where loads go, who fetches them and by which way; "
        "or the name of a YAML file with these keys.",
    )

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if self.duration is None and (self.demand.products or self.demand.flows):
            raise ScenarioError(
                "products and flows never end, so the run needs one, such as `duration: 24h`",
                ("duration",),
            )
        if self.duration and self.warmup != "auto" and self.warmup >= self.duration:
            raise ScenarioError(
                f"expected less than the duration ({time_text(self.duration)}), "
                f"got {time_text(self.warmup)}",
                ("warmup",),
            )
        return self
