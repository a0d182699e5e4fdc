"""The keys that name a table and say how to read it."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from pydantic import Field

from scenarios.schema.values import File, Name, Names, Section, one_of, read_names, value_kind


def _read_headers(value: object) -> tuple[str, ...]:
    return () if value in (None, "") else read_names(value)


Headers = Annotated[
    tuple[str, ...], value_kind("header", _read_headers, list, type=["string", "array", "null"])
]


class TableFile(Section):
    file: File = Field(description="CSV, TSV, gzip, xlsx or Parquet.")
    columns: dict[Name, Headers] = Field(
        {},
        description="Our name for a column, such as `sku`, to the header in the file. "
        "A log's `time` may be a date and a time column. An empty header means no such column.",
    )
    sheet: Name | None = Field(None, description="The worksheet of an xlsx file.")
    encoding: Name | None = Field(None, description="Such as `cp1252`. Left out, UTF-8.")
    decimal: Annotated[str, one_of("decimal mark", ".", ",")] | None = Field(
        None, description="The decimal mark, where the numbers leave it open."
    )

    @classmethod
    def from_shorthand(cls, value: object) -> object:
        return {"file": value} if isinstance(value, str | Path) else value


class OrderWords(Section):
    store: Names = Field((), description="The log's words for a store order.")
    retrieve: Names = Field((), description="Its words for a retrieve order.")
    move: Names = Field((), description="Its words for a move order.")
    ignore: Names = Field((), description="Its words for rows that are no orders.")


class Log(TableFile):
    types: OrderWords = Field(
        default_factory=OrderWords, description="What the log calls the types of order."
    )
    time_format: Name | None = Field(
        None, description="How timestamps are written, such as `%d/%m/%Y %H:%M`."
    )
    start: Annotated[str, one_of("start", "first_order", "midnight")] | None = Field(
        None, description="Where time 0 lies among timestamps. Left out, at the first order."
    )
