"""The kinds of value that keys take: how each is read, written back and described to editors."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    model_validator,
)
from pydantic_core import core_schema

from scenarios import units
from scenarios.distributions import PARAMETERS, Distribution, read_distribution
from scenarios.errors import ScenarioError, shown, unknown
from scenarios.schedules import Schedule, read_schedule


def folded(word: object) -> str:
    """A key or keyword without the differences of letter case, spaces and hyphens."""
    return re.sub(r"[\s-]+", "_", str(word).strip().lower())


class Section(BaseModel):
    """A mapping with fixed keys. A key without a value counts as left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def from_shorthand(cls, value: object) -> object:
        """The mapping that a shorter way of writing this section stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: object) -> object:
        if isinstance(value, cls):
            return value
        value = cls.from_shorthand(value)
        valid = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(value, dict):
            raise ScenarioError(f"expected keys ({', '.join(valid)}), got {shown(value)}")
        entries: dict[str, object] = {}
        for written, entry in value.items():
            key = written if written in valid else folded(written)
            if key not in valid:
                raise ScenarioError(cls._unknown_key(str(written), entry, valid), (str(written),))
            if key in entries:
                raise ScenarioError("this key is given twice", (str(written),))
            entries[key] = entry
        return {key: entry for key, entry in entries.items() if entry is not None}

    @classmethod
    def _unknown_key(cls, written: str, entry: object, valid: list[str]) -> str:
        if entry is None and re.search(r"[:=]", written):
            return f"{shown(written)} needs a colon and a space between the key and its value"
        for name, field in cls.model_fields.items():
            inner = section_in(field.annotation)
            if inner and written in inner.model_fields:
                return f"unknown key {shown(written)} here; it belongs under `{name}`, indented"
        return unknown("key", written, valid)


def section_in(annotation: Any) -> type[Section] | None:
    """The section that a key holds, alone or in a list or a mapping."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)


def value_kind(
    title: str,
    read: Callable[[Any], object],
    write: Callable[[Any], object] = lambda value: value,
    **json_schema: object,
) -> GetPydanticSchema:
    """An annotation that reads a value with `read` alone and writes it with `write`."""
    described = {"title": title, **(json_schema or {"type": ["number", "string"]})}
    schema = partial(
        core_schema.no_info_plain_validator_function,
        read,
        serialization=core_schema.plain_serializer_function_ser_schema(write),
    )
    return GetPydanticSchema(lambda _type, _handler: schema(), lambda *_: dict(described))


def within(
    read: Callable[[object], float],
    least: float = 0,
    most: float = units.LARGEST,
    above: bool = False,
) -> Callable[[object], float]:
    """`read`, for values from `least` (or `above` it) to `most`."""

    def read_within(value: object) -> float:
        amount = read(value)
        if amount < least or (above and amount == least):
            bound = f"more than {least:g}" if above else f"at least {least:g}"
            bound = f"a positive number of {bound}" if amount <= 0 < least < 1 else bound
            raise ScenarioError(f"expected {bound}, got {shown(value)}")
        if amount > most:
            raise ScenarioError(f"expected at most {most:,.0f}, got {shown(value)}")
        return amount

    return read_within


def _measure(title: str, unit: dict[str, float], least: float = 0.001) -> GetPydanticSchema:
    """The least values keep the time of a trip within the simulator's clock."""
    return value_kind(title, within(partial(units.number, units=unit), least, most=1e6))


def keyword(value: object, kind: str, valid: Iterable[str]) -> str:
    if folded(value) not in valid:
        raise ScenarioError(unknown(kind, value, valid))
    return folded(value)


def one_of(kind: str, *valid: str) -> GetPydanticSchema:
    return value_kind(
        " or ".join(f"`{word}`" for word in valid),
        partial(keyword, kind=kind, valid=valid),
        enum=[*valid],
    )


def read_name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real) or not str(value).strip():
        raise ScenarioError(f"expected a name, got {shown(value)}")
    return str(value).strip()


def read_names(value: object) -> tuple[str, ...]:
    return tuple(map(read_name, value if isinstance(value, list | tuple) else [value]))


def read_file_name(value: object) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ScenarioError(f"expected the name of a file, got {shown(value)}")
    return Path(value)


def read_share(value: object) -> float:
    share = units.fraction(value)
    if not 0 <= share <= 1:
        hint = f"; for a percentage write {share:g}%" if 1 < share <= 100 else ""
        hint = "" if "%" in str(value) else hint
        raise ScenarioError(f"expected 0% to 100%, got {shown(value)}{hint}")
    return share


def _is_off(value: object) -> bool:
    return folded(value) in ("off", "never", "none", "false")


def _read_rate(value: object) -> float:
    return 0.0 if _is_off(value) else units.per_second(value)


def _read_takt(value: object) -> float:
    return math.inf if _is_off(value) else units.seconds(value) or math.inf


def _takt_text(takt: float) -> str:
    return "off" if takt == math.inf else units.time_text(takt)


def _random_time(plain: str) -> GetPydanticSchema:
    return value_kind(
        "time or distribution",
        partial(read_distribution, plain=plain),
        lambda time: time.written(plain),
        type=["number", "string", "object"],
        propertyNames={"enum": list(PARAMETERS)},
    )


def _scheduled(
    title: str, read: Callable[[object], Any], text: Callable[[Any], object], idle: float | None
) -> GetPydanticSchema:
    return value_kind(
        f"{title}, or a schedule",
        partial(read_schedule, read=read, idle=idle),
        lambda schedule: schedule.written(text),
        type=["number", "string", "object"],
    )


def _as_list(value: object) -> object:
    return [value] if isinstance(value, dict) else value


_clock_time = partial(units.seconds, clock=True)
_NAME = {"type": ["string", "number"]}

Name = Annotated[str, value_kind("name", read_name, **_NAME)]
Names = Annotated[
    tuple[str, ...],
    value_kind("names", read_names, list, type=["string", "number", "array"], items=_NAME),
]
File = Annotated[Path, value_kind("file", read_file_name, str, type="string")]
Flag = Annotated[bool, value_kind("true or false", units.flag, type="boolean")]
Integer = Annotated[
    int, value_kind("integer", within(units.whole_number, -1e9, 1e9), type="integer")
]
Whole = Annotated[int, value_kind("integer", within(units.whole_number, 0, 1e9), type="integer")]
Count = Annotated[int, value_kind("integer", within(units.whole_number, 1, 1e9), type="integer")]
Seed = Annotated[int, value_kind("integer", within(units.whole_number, 0, 2**64), type="integer")]
Number = Annotated[float, value_kind("number", within(units.number, -units.LARGEST))]
Coordinate = Annotated[
    float, value_kind("metres", within(partial(units.number, units=units.METRES), -units.LARGEST))
]
Length = Annotated[float, _measure("metres", units.METRES)]
Speed = Annotated[float, _measure("m/s", units.METRES_A_SECOND)]
Acceleration = Annotated[float, _measure("m/s²", units.METRES_A_SECOND_SQUARED)]
Energy = Annotated[float, _measure("kWh", units.KILOWATT_HOURS, least=1e-6)]
Power = Annotated[float, _measure("kW", units.KILOWATTS)]
Drain = Annotated[float, _measure("kW", units.KILOWATTS, least=0)]
Share = Annotated[float, value_kind("share", read_share, units.fraction_text)]
Factor = Annotated[
    float, value_kind("share", within(units.fraction, above=True), units.fraction_text)
]
Span = Annotated[float, value_kind("time", units.seconds, units.time_text)]
Moment = Annotated[float, value_kind("time", _clock_time, units.time_text)]
Period = Annotated[float, value_kind("time", within(_clock_time, above=True), units.time_text)]
HandlingTime = Annotated[Distribution, _random_time("constant")]
MeanTime = Annotated[Distribution, _random_time("exponential")]
Rates = Annotated[Schedule[float], _scheduled("rate", _read_rate, units.rate_text, 0.0)]
Takts = Annotated[Schedule[float], _scheduled("time", _read_takt, _takt_text, math.inf)]
Dwells = Annotated[
    Schedule[Distribution],
    _scheduled(
        "time or distribution",
        partial(read_distribution, plain="exponential"),
        lambda time: time.written("exponential"),
        None,
    ),
]
ONE_OR_MORE = BeforeValidator(_as_list)
NO_TIME = Distribution("constant", (0.0,))
