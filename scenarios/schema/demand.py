"""The keys under `demand`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from scenarios.errors import Key, ScenarioError, shown
from scenarios.schedules import Schedule
from scenarios.schema.tables import Log
from scenarios.schema.values import (
    ONE_OR_MORE,
    Count,
    Dwells,
    Factor,
    Integer,
    Moment,
    Name,
    Names,
    Period,
    Rates,
    Section,
    Span,
    Takts,
    one_of,
    value_kind,
)
from scenarios.site import OrderType
from scenarios.units import seconds, time_text

STORAGE = "storage"


def read_window(value: object) -> tuple[float, float]:
    ends = list(value) if isinstance(value, list | tuple) else str(value).split("..")
    if len(ends) != 2:
        raise ScenarioError(f"expected a stretch of time such as 0d..14d, got {shown(value)}")
    start = seconds(ends[0] or 0, clock=True)
    end = math.inf if ends[1] in ("", None, math.inf) else seconds(ends[1], clock=True)
    if end <= start:
        raise ScenarioError(f"expected an end after the start, got {shown(value)}")
    return start, end


def _window_text(window: tuple[float, float]) -> str:
    return "..".join("" if time == math.inf else time_text(time) for time in window)


Window = Annotated[
    tuple[float, float],
    value_kind("start..end", read_window, _window_text, type=["string", "array"]),
]


class Order(Section):
    time: Moment = Field(description="When the order is released.")
    type: Annotated[
        Literal["store", "retrieve", "move"], one_of("order type", "store", "retrieve", "move")
    ] = Field(description="Dock to storage, storage to dock, or place to place.")
    sku: Name | None = Field(None, description="What is stored or retrieved.")
    dock: Name | None = Field(
        None, description="Where it arrives or leaves. Left out, the docks in turn."
    )
    origin: Name | None = Field(None, alias="from", description="Where a move begins.")
    destination: Name | None = Field(None, alias="to", description="Where a move ends.")
    quantity: Count = Field(1, description="Loads; each is an order of its own.")
    id: Name | None = Field(None, description="Left out, orders count from 1 as released.")
    group: Name | None = Field(None, description="Orders of one group share a truck.")
    due: Moment | None = Field(None, description="The deadline, from the start of the run.")
    priority: Integer = Field(0, description="Higher goes first.")

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        needed = {"sku": self.sku}
        barred = {"to": self.destination} if self.type == "store" else {"from": self.origin}
        if self.type == "move":
            needed, barred = {"from": self.origin, "to": self.destination}, {"dock": self.dock}
        for key, value in needed.items():
            if value is None:
                raise ScenarioError(f"a {self.type} order needs `{key}`")
        for key, value in barred.items():
            if value is not None and value.lower() != STORAGE:
                raise ScenarioError(f"a {self.type} order takes no `{key}`", (key,))
        if self.due is not None and self.due < self.time:
            raise ScenarioError(
                "the deadline lies before `time`; both count from the start of the run", ("due",)
            )
        return self


class Product(Section):
    name: Name = Field(description="Its SKUs are `name-1`, `name-2` and so on, or just `name`.")
    skus: Count = Field(1, description="SKUs that share the rate equally.")
    rate: Rates = Field(description="Loads that arrive, at random.")
    dwell: Dwells = Field(
        description="From a load's arrival to the retrieve order for its SKU. "
        "A bare time is the mean of an exponential one."
    )

    @property
    def sku_names(self) -> tuple[str, ...]:
        if self.skus == 1:
            return (self.name,)
        return tuple(f"{self.name}-{number}" for number in range(1, self.skus + 1))


class Flow(Section):
    name: Name = Field("", description="Names its figures. Left out, `from-to`.")
    origin: Names = Field(alias="from", description="Stations or patterns, or `storage`.")
    destination: Names = Field(alias="to", description="Stations or patterns, or `storage`.")
    sku: Names = Field(
        (),
        description="SKUs, products or patterns. Left out, a flow stores the SKU `load`, "
        "or retrieves what the other flows store.",
    )
    run: Count | None = Field(
        None, description="Loads of each SKU in turn. Left out, SKUs come at random."
    )
    rate: Rates | None = Field(None, description="Loads, or batches, that come at random.")
    every: Takts | None = Field(
        None, description="A fixed takt, in place of `rate`. In a schedule, `off` is a pause."
    )
    batch: Count = Field(1, description="Loads on a truck, which holds one door until it is done.")
    due: Span | None = Field(None, description="The deadline, counted from release.")
    priority: Integer = Field(0, description="Higher goes first.")

    @property
    def type(self) -> OrderType:
        if _is_storage(self.origin):
            return OrderType.RETRIEVE
        return OrderType.STORE if _is_storage(self.destination) else OrderType.MOVE

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.rate is None) == (self.every is None):
            raise ScenarioError("a flow needs either `rate` (at random) or `every` (a fixed takt)")
        for key, ends in (("from", self.origin), ("to", self.destination)):
            if not ends or (len(ends) > 1 and any(_is_storage((end,)) for end in ends)):
                raise ScenarioError("expected one or more stations, or `storage` alone", (key,))
        if _is_storage(self.origin) and _is_storage(self.destination):
            raise ScenarioError("a flow cannot go from storage to storage", ("to",))
        return self


def _is_storage(ends: tuple[str, ...]) -> bool:
    return len(ends) == 1 and ends[0].lower() == STORAGE


class DemandSettings(Section):
    log: Log | None = Field(None, description="A file of orders: its name, or these keys.")
    orders: Annotated[tuple[Order, ...], ONE_OR_MORE] = Field((), description="Single orders.")
    products: Annotated[tuple[Product, ...], ONE_OR_MORE] = Field(
        (), description="Goods that arrive at any inbound dock, stay, and leave by an outbound one."
    )
    flows: Annotated[tuple[Flow, ...], ONE_OR_MORE] = Field(
        (),
        description="Streams of loads between stations and storage, "
        "or a from-to matrix in loads an hour, named as for `storage.initial`.",
    )
    repeat: Period | None = Field(None, description="Schedules start again after this time.")
    scale: Factor = Field(1.0, description="Multiplies all demand.")
    window: Window | None = Field(
        None, description="A stretch of the log, such as `0d..14d`, with the stock of that time."
    )

    def schedules(self) -> Iterator[tuple[Key, Schedule[Any]]]:
        """Every schedule, with its key under `demand`."""
        for index, product in enumerate(self.products):
            yield ("products", index, "rate"), product.rate
            yield ("products", index, "dwell"), product.dwell
        for index, flow in enumerate(self.flows):
            for key, schedule in (("rate", flow.rate), ("every", flow.every)):
                if schedule:
                    yield ("flows", index, key), schedule

    @model_validator(mode="after")
    def _schedules_fit_repeat(self) -> Self:
        for key, schedule in self.schedules():
            if self.repeat and schedule.times[-1] >= self.repeat:
                raise ScenarioError(
                    f"the step at {time_text(schedule.times[-1])} never comes, "
                    f"for `repeat` starts the schedule again at {time_text(self.repeat)}",
                    key,
                )
            if self.repeat and schedule.starts_late and schedule.values[0] != schedule.values[-1]:
                raise ScenarioError(
                    f"say what holds from 0h to {time_text(schedule.times[1])}: with `repeat`, "
                    "the last step could run on or end there",
                    key,
                )
        return self
