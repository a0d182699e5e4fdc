"""A run's records as data frames and CSV files. Vehicles count from 1."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scenarios.site import OrderType, Site
from scenarios.tables.cells import as_text
from sim.records import Moves, Places, Records

Quote = Callable[[str], str]
ROWS_AT_ONCE = 500_000


def orders_frame(site: Site, records: Records, quote: Quote = str) -> pl.DataFrame:
    """An order that starts or ends in storage has the location's name there."""
    orders, places = records.orders, records.places.names
    ends = _names([*places, *(location.name for location in site.layout.locations)], quote)

    def end(place: NDArray[np.int32], in_storage: OrderType) -> pl.Series:
        stored = (orders.type == in_storage) & (orders.location >= 0)
        return _pick(ends, np.where(stored, orders.location + len(places), place))

    rows = len(orders.released)
    return pl.DataFrame(
        {
            "id": np.arange(1, rows + 1) if orders.ids is None else _names(orders.ids, quote),
            "type": _pick(_names([kind.name.lower() for kind in OrderType], quote), orders.type),
            "sku": _pick(_names(records.skus, quote), orders.sku),
            "released_s": orders.released,
            "assigned_s": orders.assigned,
            "picked_s": orders.picked,
            "done_s": orders.done,
            "vehicle": pl.Series(orders.vehicle + 1).replace(0, None),
            "origin": end(orders.origin, OrderType.RETRIEVE),
            "destination": end(orders.destination, OrderType.STORE),
            "flow": _pick(_names(records.flows, quote), orders.flow),
        },
        nan_to_null=True,
    )


def places_frame(places: Places, quote: Quote = str) -> pl.DataFrame:
    return pl.DataFrame({"name": _names(places.names, quote), "x": places.x, "y": places.y})


def moves_frames(places: Places, moves: Moves, quote: Quote = str) -> Iterator[pl.DataFrame]:
    """In pieces, because the names of millions of moves would take many times their arrays."""
    names = _names(places.names, quote)
    for start in range(0, max(len(moves.arc), 1), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        arcs = moves.arc[rows]
        yield pl.DataFrame(
            {
                "vehicle": moves.vehicle[rows] + 1,
                "from": names.gather(places.arc_from[arcs]),
                "to": names.gather(places.arc_to[arcs]),
                "depart_s": moves.depart[rows],
                "arrive_s": moves.arrive[rows],
                "length_m": places.arc_length[arcs],
            }
        )


def write_tables(folder: Path, site: Site, records: Records) -> None:
    _write(folder / "orders.csv", [orders_frame(site, records, as_text)])
    if records.trace is not None:
        _write(folder / "places.csv", [places_frame(records.places, as_text)])
        _write(folder / "moves.csv", moves_frames(records.places, records.trace.moves, as_text))


def write_small_table(path: Path, frame: pl.DataFrame) -> None:
    """Write numbers in full, with every name made safe for a spreadsheet."""
    texts = [
        _names(column, as_text).alias(column.name) for column in frame.select(pl.col(pl.String))
    ]
    frame.with_columns(texts).rename(as_text).write_csv(path)


def _write(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        for index, frame in enumerate(frames):
            frame.write_csv(file, include_header=index == 0, float_precision=6)


def _names(names: Sequence[str] | pl.Series, quote: Quote) -> pl.Series:
    return pl.Series([quote(name) if name else None for name in names], dtype=pl.String)


def _pick(names: pl.Series, indices: NDArray[Any]) -> pl.Series:
    """Index -1 gives the null at the end."""
    return names.extend_constant(None, 1).gather(indices.astype(np.int64))
