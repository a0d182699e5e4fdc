"""Order logs."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scenarios import limits
from scenarios.errors import ScenarioError, listing, shown, unknown
from scenarios.site import OrderType
from scenarios.tables import slapstack, use_cases
from scenarios.tables.rows import OrderLog, TableOptions
from scenarios.tables.source import reading
from scenarios.tables.stock import QUANTITY_HEADERS, SKU_HEADERS
from scenarios.tables.table import Form, Header, Table, folded
from scenarios.tables.times import read_times
from scenarios.tables.values import clean_name, coded, given, name_cells, whole_numbers

LOG = Form(
    headers={
        "time": ("timestamp", "datetime", "released", "released_s", "release time", "time_s"),
        "date": (),
        "type": ("order type", "movement type", "kind"),
        "sku": SKU_HEADERS,
        "dock": ("door", "gate"),
        "from": ("origin", "source"),
        "to": ("destination",),
        "quantity": QUANTITY_HEADERS,
        "id": ("order id",),
        "group": (),
        "due": ("deadline", "due_s", "due time"),
        "priority": (),
    },
    needs=[("time", "type"), ("date", "type"), ("time", "from", "to"), ("date", "from", "to")],
    label="type",
)
_IGNORE = -1
_CODES = {kind.name.lower(): int(kind) for kind in OrderType} | {"ignore": _IGNORE}
_USUAL_WORDS = {
    "store": ("store", "putaway", "inbound"),
    "retrieve": ("retrieve", "retrieval", "outbound"),
    "move": ("move", "transfer"),
}


def read(path: Path, options: TableOptions) -> OrderLog:
    path = use_cases.file_in(path, use_cases.ORDERS)
    with reading(path):
        table = Header(LOG, options).read(path, from_json=slapstack.order_sheet)
        table = _with_quantities(_with_types(table, options))
        if table.frame.is_empty():
            raise ScenarioError("the log has no orders")
        time, due = read_times(table, options)
        frame = table.frame.drop("time", "date", "type", "due", "quantity", strict=False)
        frame = frame.with_columns(seconds=time, due_seconds=due)
        if not time.is_sorted():
            frame = frame.sort("seconds", maintain_order=True)
        return _orders(replace(table, frame=frame), path)


def _words(options: TableOptions) -> dict[str, int]:
    codes = {word: _CODES[kind] for kind, words in _USUAL_WORDS.items() for word in words}
    own: dict[str, int] = {}
    for kind, words in options.types.items():
        if kind not in _CODES:
            raise ScenarioError(f"`types`: {unknown('type', kind, _CODES)}")
        for word in [words] if isinstance(words, str) else words:
            if own.setdefault(_keyword(word), _CODES[kind]) != _CODES[kind]:
                raise ScenarioError(f"`types`: {shown(word)} stands for two types")
    return codes | own


def _keyword(word: str) -> str:
    """A sign tells +1 from -1."""
    return "-" * word.startswith("-") + folded(word)


def _with_types(table: Table, options: TableOptions) -> Table:
    if "type" not in table:
        if "sku" in table or "dock" in table:
            table.notes.append("there is no `type` column, so every order is a move")
        return replace(table, frame=table.frame.with_columns(code=pl.lit(OrderType.MOVE, pl.Int8)))
    cells, words = table["type"], _words(options)
    table.refuse(cells.is_null(), "type", "the type is missing")
    found = {cell: words.get(_keyword(cell)) for cell in cells.unique(maintain_order=True)[:1000]}
    codes = cells.replace_strict(found, default=None, return_dtype=pl.Int8)
    strange = listing(shown(cell) for cell, code in found.items() if code is None)
    table.refuse(
        codes.is_null(),
        "type",
        f"expected store, retrieve or move, got {strange}. Say what your words mean beside `file`: "
        "`types: {store: [...], retrieve: [...], move: [...], ignore: [...]}`",
    )
    table = replace(table, frame=table.frame.with_columns(code=codes))
    return table.without(codes == _IGNORE, "rows of the types to ignore")


def _with_quantities(table: Table) -> Table:
    if "quantity" not in table:
        return replace(table, frame=table.frame.with_columns(loads=pl.lit(1, pl.Int32)))
    loads = whole_numbers(table, "quantity", least=0)
    table.note(loads.is_null(), "an empty quantity counts as one load")
    table = replace(table, frame=table.frame.with_columns(loads=loads.fill_null(1)))
    return table.without(loads == 0, "rows with a quantity of 0")


def _ends(table: Table) -> tuple[pl.Series, pl.Series]:
    """Where each load is picked up and set down, so far as the log decides that."""
    dock, origin, destination = (name_cells(table, name) for name in ("dock", "from", "to"))
    store, retrieve, move = (table["code"] == kind for kind in OrderType)
    table.refuse(move & origin.is_null(), "from", "a move needs a place to start from")
    table.refuse(move & destination.is_null(), "to", "a move needs a place to go to")
    table.note(
        (store & destination.is_not_null()) | (retrieve & origin.is_not_null()),
        "the simulation chooses storage locations itself, so those in the log are not used",
    )
    ends = pl.select(
        origin=pl.when(move).then(origin).when(store).then(dock.fill_null(origin)),
        destination=pl.when(move)
        .then(destination)
        .when(retrieve)
        .then(dock.fill_null(destination)),
    )
    return ends["origin"], ends["destination"]


def _ids(table: Table, rows: pl.Series) -> tuple[str, ...] | None:
    """The log's ids. Loads that share one are numbered: A7-1, A7-2."""
    cells = given(table["id"])
    if cells.is_null().all():
        return None
    table.note(cells.is_null(), "an order without an id is named after its line")
    cells = cells.fill_null("line" + table["line"].cast(pl.String))
    odd = cells.filter(cells.str.contains(r"^['=]|[^\x00-\x7f]")).unique()
    ids = cells.replace(odd, pl.Series([clean_name(c) for c in odd], dtype=pl.String)).gather(rows)
    while ids.hash().n_unique() < len(ids) and ids.n_unique() < len(ids):  # the first is quicker
        name = pl.col("id")
        numbered = name + "-" + name.cum_count().over(name).cast(pl.String)
        unique = pl.when(name.is_duplicated()).then(numbered).otherwise(name)
        ids = ids.to_frame("id").select(unique).to_series()
    return tuple(ids.to_list())


def _priorities(table: Table) -> NDArray[np.int32]:
    if "priority" not in table:
        return np.zeros(table.frame.height, np.int32)
    table = replace(table, frame=table.frame.with_columns(priority=given(table["priority"])))
    return whole_numbers(table, "priority").fill_null(0).to_numpy()


def _orders(table: Table, path: Path) -> OrderLog:
    loads = table["loads"].to_numpy()
    if loads.sum(dtype=np.int64) > limits.ORDERS.most:
        raise ScenarioError(
            f"{limits.ORDERS.refusal}. A quantity counts loads, not pieces; to leave that column "
            "aside, set `columns: {quantity: ''}` beside `file`"
        )
    rows = np.repeat(np.arange(len(loads)), loads)
    sku_cells = name_cells(table, "sku")
    needs_sku = (table["code"] != OrderType.MOVE) & sku_cells.is_null()
    if "sku" not in table and needs_sku.any():
        raise ScenarioError(
            "store and retrieve orders need a `sku` column; say which it is beside `file`: "
            "`columns: {sku: ITS HEADER}`"
        )
    table.refuse(needs_sku, "sku", "a store or retrieve order needs its SKU")
    sku, skus = coded(sku_cells)
    place, places = coded(pl.concat(_ends(table)))
    group, groups = coded(name_cells(table, "group"))
    return OrderLog(
        time=table["seconds"].to_numpy()[rows],
        type=table["code"].to_numpy()[rows],
        sku=sku[rows],
        origin=place[rows],
        destination=place[len(loads) + rows],
        group=group[rows],
        due=table["due_seconds"].to_numpy()[rows],
        priority=_priorities(table)[rows],
        line=table["line"].to_numpy()[rows],
        skus=skus,
        places=places,
        groups=groups,
        ids=_ids(table, pl.Series(rows)),
        notes=table.notes_on(path),
    )
