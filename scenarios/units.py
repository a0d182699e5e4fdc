"""Numbers as people type them (`5 min`, `120/h`, `25%`, `1,5`), to and from SI values."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from numbers import Real

from scenarios.errors import ScenarioError, shown

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0

SECONDS_IN = {
    "ms": 0.001,
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "week", "weeks"), 7 * DAY),
}
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "ft": 0.3048}
METRES_A_SECOND = {"m/s": 1.0, "mm/s": 0.001, "m/min": 1 / 60, "km/h": 1 / 3.6, "mph": 0.44704}
METRES_A_SECOND_SQUARED = {"m/s2": 1.0, "m/s^2": 1.0, "m/s²": 1.0}
KILOWATTS = {"kw": 1.0, "w": 0.001}
KILOWATT_HOURS = {"kwh": 1.0, "wh": 0.001}

# Past this, whole microseconds no longer fit the simulator's clock with room to spare.
LARGEST = 1e12

_NUMBER = r"[-+]?(?:\d[\d_]*(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?"
_QUANTITY = re.compile(rf"({_NUMBER})\s*(\D.*)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_CLOCK = re.compile(r"(?:(\d+)\s*d\s*)?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_TIME_PART = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_RATE_UNIT = re.compile(r"(?:/|per |an? )\s*([a-z]+)")


def _expected(what: str, value: object) -> ScenarioError:
    return ScenarioError(f"expected {what}, got {shown(value)}")


def _split(value: object, what: str) -> tuple[float, str]:
    """A finite number and the unit after it, in lower case."""
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise _expected(what, value)
    text = str(value).strip().lower().replace("\N{MINUS SIGN}", "-")
    match = _QUANTITY.fullmatch(text)
    if not match:
        infinite = text.strip("+-.").startswith(("inf", "nan"))
        raise _expected("a finite number" if infinite else what, value)
    digits = match[1].replace("_", "")
    if _THOUSANDS.fullmatch(digits):
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise ScenarioError(f"{shown(value)} could mean {whole} or {decimal}; write one of those")
    amount = float(digits.replace(",", "."))
    if not math.isfinite(amount):
        raise _expected("a finite number", value)
    return amount, match[2] or ""


def number(value: object, units: Mapping[str, float] | None = None) -> float:
    """A number, bare or with one of `units`, whose first entry is the bare number's unit."""
    what = f"a number in {next(iter(units))}" if units else "a number"
    amount, unit = _split(value, what)
    if unit and unit not in (units or {}):
        raise _expected(what, value)
    return amount * units[unit] if units and unit else amount


def whole_number(value: object) -> int:
    if re.fullmatch(r"[-+]?\d{1,30}", str(value)):  # exact, where a float would round a long seed
        return int(str(value))
    if re.fullmatch(r"[1-9]\d{0,2}\.000", str(value)):
        raise ScenarioError(f"{shown(value)} is ambiguous; write it without the point")
    amount, unit = _split(value, "a whole number")
    if unit or not amount.is_integer():
        raise _expected("a whole number", value)
    return int(amount)


def seconds(value: object, clock: bool = False) -> float:
    """A time. With `clock`, `08:30` is hours and minutes; otherwise that form is ambiguous."""
    text = str(value).strip().lower()
    if match := _CLOCK.fullmatch(text):
        days, hours, minutes, rest = match.groups()
        if rest is None and not clock:
            raise ScenarioError(
                f"{shown(value)} could be hours or minutes; "
                f"write {int(hours)}h{int(minutes)}min or {int(hours)}min{int(minutes)}s"
            )
        amount = float(days or 0) * DAY + float(hours) * HOUR + float(minutes) * MINUTE
        amount += float(rest or 0)
    else:
        amount = _sum_of_parts(text) or _plain_seconds(value)
    if not 0 <= amount <= LARGEST:
        raise _expected("a time of 0 or more" if amount < 0 else "a shorter time", value)
    return amount


def _sum_of_parts(text: str) -> float | None:
    parts = _TIME_PART.findall(text)
    if len(parts) < 2 or _TIME_PART.sub("", text) or any(u not in SECONDS_IN for _, u in parts):
        return None
    return sum(float(amount) * SECONDS_IN[unit] for amount, unit in parts)


def _plain_seconds(value: object) -> float:
    what = "a time such as 90s, 5min, 2h or 3d"
    amount, unit = _split(value, what)
    if unit and unit not in SECONDS_IN:
        raise _expected(what, value)
    return amount * SECONDS_IN[unit or "s"]


def per_second(value: object) -> float:
    """A rate. It needs its unit, for a bare 120 would be meant by the hour."""
    what = "a rate with its unit, such as 120/h"
    amount, unit = _split(value, what)
    if amount < 0:
        raise _expected("a rate of 0 or more", value)
    if amount == 0 and not unit:
        return 0.0
    match = _RATE_UNIT.fullmatch(unit)
    if not match or match[1] not in SECONDS_IN:
        raise _expected(what, value)
    return amount / SECONDS_IN[match[1]]


def fraction(value: object) -> float:
    what = "a share such as 25% or 0.25"
    amount, unit = _split(value, what)
    if unit not in ("", "%"):
        raise _expected(what, value)
    return amount / 100 if unit else amount


def flag(value: object) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "yes", "on", "y", "1", "false", "no", "off", "n", "0"):
        raise _expected("true or false", value)
    return text in ("true", "yes", "on", "y", "1")


def _exact(amount: float) -> str:
    return repr(float(amount)).removesuffix(".0")


def time_text(time: float) -> str:
    """The shortest natural text that `seconds` reads back as exactly this time."""
    for unit, least in (("d", 3), ("h", 1), ("min", 2)):
        count = time / SECONDS_IN[unit]
        if count >= least and count.is_integer():
            return f"{count:.0f}{unit}"
    return f"{_exact(time)}s"


def rate_text(rate: float) -> str:
    hourly = f"{rate * HOUR:.12g}/h"
    return hourly if per_second(hourly) == rate else f"{_exact(rate)}/s"


def fraction_text(share: float) -> str:
    percent = f"{share * 100:.12g}%"
    return percent if fraction(percent) == share else _exact(share)
