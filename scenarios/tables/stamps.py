"""Dates and times of day, in whatever spelling, as seconds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from scenarios.units import DAY, HOUR, MINUTE

EPOCH = date(1970, 1, 1)
SPREADSHEET_EPOCH = date(1899, 12, 30)
DAY_FIRST, MONTH_FIRST = "day_first", "month_first"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2}
_ZONES |= {"MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]*\s*")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY_MONTH_NAME = re.compile(r"(\d\d?)[-/. ]*([a-z]{3,9})[-/., ]*(\d{4}|\d\d)")
_MONTH_NAME_DAY = re.compile(r"([a-z]{3,9})[-/. ]*(\d\d?)[-/., ]+(\d{4}|\d\d)")
_BEFORE_COLON = r"^(?:(?<date>.{1,40}?)(?:[Tt_]|,?\s+))?(?<hour>\d{1,5})$"
_AFTER_COLON = (
    r"^(?<minute>[0-5]\d)(?::(?<second>[0-5]\d(?:[.,]\d+)?))?"
    r"\s*(?<half>[AaPp]\.?[Mm]\.?)?\s*(?<zone>[A-Za-z]{0,4}\s*(?:[+-][\d:]{1,5})?)$"
)


class Stamps(NamedTuple):
    """For each cell; null where it has no such part, or one that cannot be read."""

    date: pl.Series  # text
    clock: pl.Series  # seconds since midnight; 0 for a bare date
    zone: pl.Series  # text


def _by_distinct(cells: pl.Series, parse: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
    """Millions of timestamps have only thousands of different halves."""
    distinct = cells.drop_nulls().unique()
    parsed = parse(distinct).with_columns(cell=distinct)
    return cells.to_frame("cell").join(parsed, on="cell", how="left", maintain_order="left")


def _date_and_hour(cells: pl.Series) -> pl.DataFrame:
    parts = cells.str.extract_groups(_BEFORE_COLON).struct.unnest()
    return parts.with_columns(pl.col("hour").cast(pl.Int32, strict=False))


def _rest_of_clock(cells: pl.Series) -> pl.DataFrame:
    second = pl.col("second").fill_null("0").str.replace(",", ".", literal=True)
    minute = pl.col("minute").cast(pl.Float64, strict=False)
    parts = cells.str.extract_groups(_AFTER_COLON).struct.unnest()
    return parts.select(
        rest=minute * MINUTE + second.cast(pl.Float64, strict=False),
        afternoon=pl.col("half").str.contains("[Pp]"),
        zone=pl.col("zone").replace("", None),
    )


def split_stamps(cells: pl.Series) -> Stamps:
    before, after = cells.str.splitn(":", 2).struct.unnest()
    head, tail = _by_distinct(before, _date_and_hour), _by_distinct(after, _rest_of_clock)
    parts = head.drop("cell").hstack(tail).with_columns(whole=cells)
    hour, afternoon = pl.col("hour"), pl.col("afternoon")
    hour = (
        pl.when(afternoon.is_null())
        .then(pl.when(pl.col("date").is_null() | (hour <= 24)).then(hour))
        .when(hour <= 12)
        .then(hour % 12 + 12 * afternoon)
    )
    bare = pl.col("cell").is_null() & pl.col("whole").is_not_null()
    return Stamps(
        *parts.select(
            date=pl.when(bare).then("whole").otherwise("date"),
            clock=pl.when(bare).then(0.0).otherwise(hour * HOUR + pl.col("rest")),
            zone="zone",
        )
    )


def day_of(text: str, order: str | None) -> date | None:
    """`order` settles 3/4/2026. Without one, 3.4.2026 is day first and the others are no date."""
    text = _WEEKDAY.sub("", text.lower())
    if re.fullmatch(r"[345]\d{4}", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text))
    if match := _YEAR_FIRST.fullmatch(text):
        year, _, month, day = match.groups()
    elif match := _YEAR_LAST.fullmatch(text):
        day, mark, month, year = match.groups()
        if order == MONTH_FIRST:
            day, month = month, day
        elif order is None and mark != ".":
            return None
    elif match := _DAY_MONTH_NAME.fullmatch(text):
        day, month, year = match.groups()
    elif match := _MONTH_NAME_DAY.fullmatch(text):
        month, day, year = match.groups()
    else:
        return None
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        return date(int(year) + 2000 * (len(year) == 2), number, int(day))
    except ValueError:
        return None


def midnights(dates: Iterable[str], order: str | None) -> dict[str, float | None]:
    """Seconds since 1970 at the start of each date."""
    days = {text: day_of(text, order) for text in dates}
    return {text: (day - EPOCH).days * DAY if day else None for text, day in days.items()}


def zone_offset(zone: str) -> float | None:
    """Seconds ahead of UTC."""
    if match := _OFFSET.fullmatch(zone.upper()):
        sign, hours, minutes = match.groups()
        return (int(hours) * HOUR + int(minutes or 0) * MINUTE) * (-1 if sign == "-" else 1)
    return _ZONES[zone.upper()] * HOUR if zone.upper() in _ZONES else None
