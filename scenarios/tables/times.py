"""A log's `time` and `due` columns as seconds from the start of the run."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import polars as pl

from scenarios.errors import ScenarioError, unknown
from scenarios.tables.rows import TableOptions
from scenarios.tables.stamps import (
    DAY_FIRST,
    EPOCH,
    MONTH_FIRST,
    SPREADSHEET_EPOCH,
    midnights,
    split_stamps,
    zone_offset,
)
from scenarios.tables.table import Table
from scenarios.tables.values import given, numbers
from scenarios.units import DAY, SECONDS_IN

SPREADSHEET = "spreadsheet"
_UNITS = SECONDS_IN | {"milliseconds": 0.001}
_FORMATS = (DAY_FIRST, MONTH_FIRST, SPREADSHEET, "seconds", "minutes", "hours", "milliseconds")
_STAMP = r":|^\d{1,4}[-/.] ?\d\d?[-/.] ?(\d\d|\d{4})$|^\d{4}[-/.]\d\d?[-/.]\d$|[A-Za-z]{3}.*\d\d$"
_WITH_UNIT = r"^(?<amount>.*\d)\s*(?<unit>[A-Za-z]+)$"
_COMPACT = r"^(20\d\d[01]\d[0-3]\d)[T _-]?([0-2]\d)([0-5]\d)([0-5]\d)?(Z?)$"
_BARE_CLOCK = r"^([0-2]?\d)([0-5]\d)([0-5]\d)$"
_SPREADSHEET_DAY_ZERO = (SPREADSHEET_EPOCH - EPOCH).days * DAY
_SPREADSHEET_CLOCK_ZERO = _SPREADSHEET_DAY_ZERO + DAY  # the date that a bare time of day comes with
_TEN_YEARS = 3650 * DAY
_EXPECTED = (
    "expected seconds or a timestamp such as 2026-03-31 14:05:00, like the other rows, got {}. "
    "For another spelling, set `time_format` beside `file`, such as '%d.%m.%Y %H.%M'"
)


@dataclass(frozen=True)
class _Moments:
    seconds: pl.Series
    dated: bool = False  # counted from 1970
    unit: str | None = None  # of bare numbers
    order: str | None = None  # of day and month
    zone: float | None = None  # the first row's offset
    suffixed: bool = False  # written as 45min


def read_times(table: Table, options: TableOptions) -> tuple[pl.Series, pl.Series]:
    """The release and the deadline of each row; the deadline may be null."""
    stated = options.time_format
    if stated and "%" not in stated and stated not in (*_FORMATS, *_UNITS):
        problem = unknown("format", stated, _FORMATS)
        raise ScenarioError(f"`time_format`: {problem}, or a pattern such as '%d/%m/%Y %H:%M'")
    table = _with_dates(table, options)
    table.refuse(table["time"].is_null(), "time", "the time is missing")
    release = _moments(table, "time", stated)
    zero = _zero(table, release, options.start)
    time = release.seconds - zero
    table.refuse(time < 0, "time", "expected a time of 0 or more, got {}")
    table.refuse(time > _TEN_YEARS, "time", "{} is over ten years after the log's start")
    due = _deadlines(table, release, stated) - zero
    if release.dated:  # a float holds seconds since 1970 only to a fraction of a microsecond
        return time.round(6), due.round(6)
    return time, due


def _with_dates(table: Table, options: TableOptions) -> Table:
    """The table with its date column, if it has one, joined to the time of day."""
    if "date" not in table:
        return table
    if "time" not in table:
        headers = table.headers | {"time": table.headers["date"]}
        return replace(table, frame=table.frame.with_columns(time="date"), headers=headers)
    dates = table["date"].str.replace(r"[ T]00:00:00(\.0+)?$", "")
    clocks = table["time"].str.strip_prefix("1899-12-31 ")
    if "%" not in (options.time_format or ""):
        if clocks.str.contains(_BARE_CLOCK).all():
            clocks = clocks.str.replace(_BARE_CLOCK, "$1:$2:$3")
        if _needs_no_date(clocks, dates):
            table.notes.append(f"column {table.headers['date']!r} is not needed beside the time")
            return table
        table.refuse(
            ~clocks.str.contains(r"^\d\d?:"),
            "time",
            "expected a time of day to go with the date, got {}. To leave the date aside, "
            "set `columns: {date: ''}` beside `file`",
        )
    table.refuse(dates.is_null(), "date", "the date is missing")
    return replace(table, frame=table.frame.with_columns(time=dates + " " + clocks))


def _needs_no_date(times: pl.Series, dates: pl.Series) -> bool:
    """Whether the times are whole timestamps, or seconds that do not start again each day."""
    if times.str.contains(r"^[^:]{6,}[ T]\d+:").all():
        return True
    seconds = times.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return not seconds.has_nulls() and (dates.n_unique() == 1 or (seconds > DAY).any())


def _moments(table: Table, name: str, stated: str | None, like: _Moments | None = None) -> _Moments:
    cells = given(table[name])
    sample = cells.drop_nulls().head(200)
    if stated and "%" in stated:
        moments = _by_pattern(cells, stated)
    elif not stated and sample.str.contains(_COMPACT).all():
        spelled = cells.str.replace(_COMPACT, "$1 $2:$3:$4$5").str.replace(r":(Z?)$", "$1")
        moments = _stamps(table, name, spelled, None)
    elif sample.str.contains(_STAMP).sum() * 2 > len(sample):
        order = stated if stated in (DAY_FIRST, MONTH_FIRST) else like.order if like else None
        moments = _stamps(table, name, cells, order)
    else:
        unit = stated if stated in (*_UNITS, SPREADSHEET) else table.units.get(name)
        known = unit in (*_UNITS, SPREADSHEET)
        moments = _amounts(table, name, cells, unit if known else like.unit if like else None)
    unread = moments.seconds.is_null() & (cells if like else table[name]).is_not_null()
    table.refuse(unread, name, "{} does not fit `time_format`" if stated else _EXPECTED)
    return moments


def _by_pattern(cells: pl.Series, pattern: str) -> _Moments:
    dated = re.search(r"%-?[deYyjFDsc+]", pattern) is not None
    try:
        if not dated:
            return _Moments(cells.str.to_time(pattern, strict=False).cast(pl.Int64) / 1e9)
        stamps = cells.str.to_datetime(pattern, time_unit="us", strict=False)
    except pl.exceptions.PolarsError as error:
        raise ScenarioError(f"`time_format`: {str(error).splitlines()[0]}") from None
    # A workbook's true dates reach us in this spelling, however they were shown.
    true_dates = cells.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    return _Moments(stamps.dt.epoch("us").fill_null(true_dates.dt.epoch("us")) / 1e6, dated=True)


def _amounts(table: Table, name: str, cells: pl.Series, unit: str | None) -> _Moments:
    if cells.str.contains(r"[A-Za-z]$").any():
        amounts, units = cells.str.extract_groups(_WITH_UNIT).struct.unnest()
        units = units.str.to_lowercase().fill_null(unit or "s")
        scales = units.replace_strict(_UNITS, default=None, return_dtype=pl.Float64)
        return _Moments(numbers(table, name, amounts.fill_null(cells)) * scales, suffixed=True)
    values = numbers(table, name, cells)
    unit = unit or _unit_of(table, name, values.drop_nulls())
    if unit == SPREADSHEET:
        return _Moments((values * DAY).round(2) + _SPREADSHEET_DAY_ZERO, True, unit)
    seconds = values * _UNITS[unit]
    return _Moments(seconds, (seconds > _TEN_YEARS).all(), unit)


def _unit_of(table: Table, name: str, values: pl.Series) -> str:
    """Bare numbers are seconds, unless all of them look like dates in another count."""
    if (values > _TEN_YEARS * 1000).all():
        return "milliseconds"
    if values.is_between(20000101, 20991231).all() and (values % 100).is_between(1, 31).all():
        problem = "{} could be seconds or a date; set `time_format: seconds` or '%Y%m%d'"
        table.refuse(table[name].is_not_null(), name, f"{problem} beside `file`")
    are_dates = values.is_between(36526, 55000).all()  # a spreadsheet's years 2000 to 2050
    if are_dates or (values < 1).all():
        on_the_second = ((values * DAY - (values * DAY).round()).abs() < 0.01).all()
        if on_the_second and (values != values.round(4)).any():
            table.notes.append(f"read column {table.headers[name]!r} as a spreadsheet's days")
            return SPREADSHEET if are_dates else "days"
    if values.is_between(44000, 48000).all() and (values - values[0]).abs().lt(800).all():
        problem = "{} could be seconds or a spreadsheet's date; set `time_format: seconds`"
        table.refuse(table[name].is_not_null(), name, f"{problem} or `spreadsheet` beside `file`")
    return "seconds"


def _stamps(table: Table, name: str, cells: pl.Series, order: str | None) -> _Moments:
    dates, clock, zones = split_stamps(cells)
    if dates.is_null().all():
        _refuse_passing_midnight(table, name, clock)
        return _Moments(clock)
    _refuse_doubtful_dates(table, name, dates)
    order = order or _day_and_month(table, name, dates)
    days = midnights(dates.drop_nulls().unique(), order)
    seconds = dates.replace_strict(days, default=None, return_dtype=pl.Float64) + clock
    if (seconds < _SPREADSHEET_CLOCK_ZERO + 59 * DAY).all():
        _refuse_passing_midnight(table, name, seconds)
        return _Moments(seconds - _SPREADSHEET_CLOCK_ZERO)
    if zones.is_null().all():
        return _Moments(seconds, dated=True, order=order)
    mixed = zones.is_null() & seconds.is_not_null()
    table.refuse(mixed, name, "{} has no time zone, though other rows have one")
    known = {zone: zone_offset(zone) for zone in zones.drop_nulls().unique()}
    default = 0.0 if len(known) == 1 else None  # a single zone changes no difference of times
    known = {zone: default if offset is None else offset for zone, offset in known.items()}
    offsets = zones.replace_strict(known, default=None, return_dtype=pl.Float64)
    seconds = seconds - offsets
    return _Moments(seconds, dated=True, order=order, zone=offsets[seconds.arg_min() or 0] or 0.0)


def _refuse_passing_midnight(table: Table, name: str, clock: pl.Series) -> None:
    """Times of day that rise, drop from evening to morning and rise again are of several days."""
    steps = clock.diff()
    if name == "time" and (steps > 0).any() and not steps.is_between(-DAY / 2, 0, "none").any():
        table.refuse(steps < 0, name, "at {} the clock passes midnight; add a `date` column")


def _refuse_doubtful_dates(table: Table, name: str, dates: pl.Series) -> None:
    """Dates that could all be read, but would be read wrongly."""
    distinct = dates.drop_nulls().unique()
    short = distinct.filter(distinct.str.contains(r"^\d\d[-/.]\d\d[-/.]\d\d$"))
    if short.str.tail(2).n_unique() > short.str.head(2).n_unique():
        problem = "in {} the year may come first; set `time_format` beside `file`"
        table.refuse(dates.is_in(short.to_list()), name, f"{problem}, such as '%y-%m-%d %H:%M'")
    converted = distinct.filter(distinct.str.contains(r"^\d{4}-\d\d-\d\d$"))
    left_as_text = distinct.str.contains(r"^\d\d?/\d\d?/").any()
    if left_as_text and len(converted) and (converted.str.tail(2) <= "12").all():
        table.refuse(
            dates.is_in(converted.to_list()),
            name,
            "{} stands among dates of another spelling, as when a spreadsheet has swapped day "
            "and month wherever it could; use the file as it was exported",
        )


def _day_and_month(table: Table, name: str, dates: pl.Series) -> str | None:
    """Which comes first, by the evidence of every date in the log."""
    distinct = dates.drop_nulls().unique()
    if not distinct.str.contains(r"^\D*\d\d?[-/] ?\d\d?[-/]").any():
        return None
    texts = {*distinct, *split_stamps(given(table["due"]).drop_nulls()).date.drop_nulls().unique()}
    day_first, month_first = midnights(texts, DAY_FIRST), midnights(texts, MONTH_FIRST)
    misses = [list(days.values()).count(None) for days in (day_first, month_first)]
    if misses[0] != misses[1]:
        return DAY_FIRST if misses[0] < misses[1] else MONTH_FIRST
    shifts = {(day_first[text] or 0) - (month_first[text] or 0) for text in texts}
    if misses[0] or shifts == {0}:
        return DAY_FIRST
    advice = f"set `time_format: {DAY_FIRST}` or `{MONTH_FIRST}` beside `file`"
    if len(shifts) == 1:
        table.notes.append(
            f"{distinct[0]} could have the day or the month first, which changes no time in "
            f"this log; to be sure of the date, {advice}"
        )
        return DAY_FIRST
    doubtful = dates.is_in([text for text in texts if day_first[text] != month_first[text]])
    problem = f"{{}} is ambiguous, for the day or the month could come first; {advice}"
    table.refuse(doubtful if doubtful.any() else dates.is_not_null(), name, problem)
    raise AssertionError("a doubtful date is always refused")


def _zero(table: Table, release: _Moments, start: str | None) -> float:
    """The moment at which the run begins."""
    if not release.dated or release.seconds.is_empty():
        return 0.0
    offset = release.zone or 0.0
    first: float = release.seconds.to_numpy().min()
    table.refuse(~release.seconds.is_between(0, 4e9), "time", "{} is not a likely date")
    zero = (first + offset) // DAY * DAY - offset if start == "midnight" else first
    moment = datetime(1970, 1, 1) + timedelta(seconds=zero + offset)
    table.notes.append(f"time 0 is {moment.day} {moment:%b %Y %H:%M:%S}")
    return zero


def _deadlines(table: Table, release: _Moments, stated: str | None) -> pl.Series:
    """On the clock of `release`."""
    cells = given(table["due"])
    if cells.is_null().all():
        return cells.cast(pl.Float64)
    lengths = cells.str.contains(r"^[\d.,]+\s*[A-Za-z]+$").all()
    due = _moments(table, "due", None if lengths else stated, like=release)
    if due.suffixed and not release.suffixed:
        return release.seconds + due.seconds
    advice = "write a moment as the time is written, or a time after release such as 45min"
    if due.dated != release.dated or (due.zone is None) != (release.zone is None):
        table.refuse(cells.is_not_null(), "due", f"{{}} is not on the log's clock; {advice}")
    early = due.seconds < release.seconds
    if early.sum() * 2 > early.count():
        table.refuse(early, "due", f"{{}} is before its order, as most are; {advice}")
    table.note(early, "some orders are due before their release")
    return due.seconds
