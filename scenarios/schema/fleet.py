"""The keys under `fleet`."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scenarios.errors import ScenarioError
from scenarios.schema.values import (
    NO_TIME,
    Acceleration,
    Count,
    Drain,
    Energy,
    HandlingTime,
    Length,
    MeanTime,
    Period,
    Power,
    Section,
    Share,
    Span,
    Speed,
    one_of,
)


class Battery(Section):
    capacity_kwh: Energy = Field(description="What a full battery holds.")
    drive_kw: Drain = Field(description="Drain while driving.")
    idle_kw: Drain = Field(0.0, description="Drain while standing.")
    charge_kw: Power = Field(description="What a charger delivers.")
    charge_below: Share = Field(0.25, description="Below this, a vehicle goes to charge.")
    charge_to: Share = Field(0.9, description="Charging ends here.")
    recovery: Span = Field(1800.0, description="How long a vehicle with an empty battery is out.")

    @model_validator(mode="after")
    def _can_charge(self) -> Self:
        if self.charge_below >= self.charge_to:
            raise ScenarioError(
                f"expected less than charge_to ({self.charge_to:.0%}), got {self.charge_below:.0%}",
                ("charge_below",),
            )
        if self.charge_kw <= self.idle_kw:
            raise ScenarioError(
                f"expected more than idle_kw ({self.idle_kw:g}), got {self.charge_kw:g}",
                ("charge_kw",),
            )
        return self


class Breakdowns(Section):
    every: Period = Field(description="The mean time between one vehicle's breakdowns.")
    repair: MeanTime = Field(description="A bare time is the mean of an exponential one.")


class Fleet(Section):
    count: Count = Field(description="The number of vehicles.")
    speed: Speed = Field(description="Top speed.")
    loaded_speed: Speed | None = Field(None, description="Top speed with a load, if lower.")
    load_time: HandlingTime = Field(NO_TIME, description="Every pick-up.")
    unload_time: HandlingTime = Field(NO_TIME, description="Every set-down.")
    length: Length = Field(1.0, description="Keeps vehicles apart along a lane.")
    width: Length = Field(1.0, description="Keeps vehicles apart across lanes.")
    spacing: Annotated[Literal["safe", "tight"], one_of("spacing", "safe", "tight")] = Field(
        "safe",
        description="`safe` keeps the place behind a moving vehicle clear; "
        "`tight` lets the next vehicle follow at once.",
    )
    acceleration: Acceleration | None = Field(
        None, description="Left out, vehicles reach their speed at once."
    )
    deceleration: Acceleration | None = Field(None, description="Left out, as `acceleration`.")
    turn_time: Span = Field(0.0, description="For each 90 degrees.")
    battery: Battery | None = Field(None, description="Left out, vehicles never charge.")
    breakdowns: Breakdowns | None = Field(None, description="Left out, vehicles never fail.")

    @property
    def braking(self) -> float | None:
        """The deceleration in force."""
        return self.deceleration or self.acceleration

    @model_validator(mode="after")
    def _loaded_is_no_faster(self) -> Self:
        if self.loaded_speed and self.loaded_speed > self.speed:
            raise ScenarioError(
                f"expected at most `speed` ({self.speed:g}), got {self.loaded_speed:g}",
                ("loaded_speed",),
            )
        return self
