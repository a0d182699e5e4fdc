"""Reads the evidence from the output folder of `run --trace`."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import polars as pl

import scenarios
from analysis.validator.evidence import Evidence, OrderRows, split_routes
from scenarios.errors import ScenarioError
from scenarios.site import OrderType, Site
from scenarios.tables.cells import as_text, from_text

FILES = ("scenario.yaml", "summary.json", "orders.csv", "places.csv", "moves.csv")


def from_folder(folder: Path) -> Evidence:
    for name in FILES:
        if not (folder / name).is_file():
            raise ScenarioError(
                f"no {name} here; expected the output of `run --trace`", file=folder
            )
    site = scenarios.load(folder / "scenario.yaml")
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    places = pl.read_csv(
        folder / "places.csv",
        schema_overrides={"name": pl.String, "x": pl.Float64, "y": pl.Float64},
    )
    cells = places["name"].to_list()
    place_type = pl.Enum(cells)
    types = dict.fromkeys(("depart_s", "arrive_s", "length_m"), pl.Float64)
    moves = (
        pl.scan_csv(folder / "moves.csv", infer_schema=False, schema_overrides=types)
        .with_columns(
            pl.col("vehicle").cast(pl.Int16) - 1,
            pl.col("from", "to").cast(place_type).to_physical().cast(pl.Int32),
        )
        .collect(engine="streaming")
    )
    arcs = moves.select("from", "to", "length_m").unique(maintain_order=True).with_row_index("arc")
    moves = moves.join(arcs, on=["from", "to", "length_m"], maintain_order="left")
    orders, skus = _read_orders(folder / "orders.csv", site, cells)
    first_places = np.full(site.scenario.fleet.count, -1)
    first_places[orders.vehicle[orders.picked >= 0]] = orders.origin[orders.picked >= 0]
    first_moves = moves.unique("vehicle", keep="first")
    first_places[first_moves["vehicle"].to_numpy()] = first_moves["from"].to_numpy()
    columns = (moves[name].to_numpy() for name in ("vehicle", "arc", "depart_s", "arrive_s"))
    return Evidence(
        site=site,
        names=[from_text(cell) for cell in cells],
        x=places["x"].to_numpy(),
        y=places["y"].to_numpy(),
        arc_from=arcs["from"].to_numpy(),
        arc_to=arcs["to"].to_numpy(),
        arc_length=arcs["length_m"].to_numpy(),
        routes=split_routes(first_places, *columns),
        orders=orders,
        skus=skus,
        stock_start=summary["stock_start"],
        stock_end=summary["stock_end"],
    )


def _read_orders(path: Path, site: Site, cells: list[str]) -> tuple[OrderRows, list[str]]:
    table = pl.read_csv(path, infer_schema=False)

    def numbers(column: str, known: dict[str, int]) -> np.ndarray:
        return np.array([known.get(cell, -1) for cell in table[column].to_list()], dtype=np.int64)

    place_of = {cell: index for index, cell in enumerate(cells)}
    locations = site.layout.locations
    location_of = {as_text(location.name): index for index, location in enumerate(locations)}
    mouth = np.array([*(place_of.get(as_text(location.node), -1) for location in locations), -1])
    skus = table["sku"].drop_nulls().unique(maintain_order=True).to_list()
    kind = numbers("type", {kind.name.lower(): kind for kind in OrderType})
    stores, retrievals = kind == OrderType.STORE, kind == OrderType.RETRIEVE
    location = np.select(
        [stores, retrievals],
        [numbers("destination", location_of), numbers("origin", location_of)],
        -1,
    )
    times = {
        step: table[f"{step}_s"].cast(pl.Float64).to_numpy()
        for step in ("released", "assigned", "picked", "done")
    }
    orders = OrderRows(
        ids=table["id"].to_list(),
        type=kind,
        sku=numbers("sku", {sku: index for index, sku in enumerate(skus)}),
        vehicle=table["vehicle"].cast(pl.Int32).fill_null(0).to_numpy() - 1,
        origin=np.where(retrievals, mouth[location], numbers("origin", place_of)),
        destination=np.where(stores, mouth[location], numbers("destination", place_of)),
        location=location,
        **times,
    )
    return orders, [from_text(sku) for sku in skus]
