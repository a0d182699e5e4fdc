"""A floor as it was read, and the parts of it that grids and graphs have in common."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from scenarios.errors import ScenarioError
from scenarios.floor.names import NameBook
from scenarios.schema import Storage
from scenarios.site import Layout


@dataclass(frozen=True, eq=False)
class Plan:
    """The floor before anything unreachable is dropped."""

    layout: Layout
    format: str
    nodes: int  # as the file gave them
    edges: int
    stations: int = 0
    unserved: tuple[tuple[int, int], ...] = ()  # row and column of storage that no floor serves
    notes: tuple[str, ...] = ()
    vehicle_type: str | None = None  # the type that was read, where a file has several


@dataclass(frozen=True)
class Rules:
    """How loads are kept in one zone, or outside every zone."""

    zone: str | None
    levels: int
    lanes: str | None
    single_sku: bool


def rules_by_place(storage: Storage, places: Collection[str]) -> dict[str, Rules]:
    """The rules for each storage cell or node."""
    general = Rules(None, storage.levels, _lanes(storage.lanes), storage.single_sku)
    rules = dict.fromkeys(places, general)
    book = NameBook("storage location", rules)
    for name, zone in storage.zones.items():
        key = ("storage", "zones", name, "cells")
        own = Rules(
            name,
            zone.levels or general.levels,
            _lanes(zone.lanes or general.lanes),
            general.single_sku if zone.single_sku is None else zone.single_sku,
        )
        for place in book.matching(zone.cells, key):
            if rules[place].zone:
                other = rules[place].zone
                raise ScenarioError(f"zones {other!r} and {name!r} overlap at {place}", key)
            rules[place] = own
    return rules


def _lanes(rule: str | None) -> str | None:
    return None if rule == "none" else rule
