"""The first stock, and which SKUs may go where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from scenarios.errors import ScenarioError, dotted, listing
from scenarios.floor.names import NameBook, cell_name
from scenarios.includes import existing, table_options
from scenarios.schema import Storage, TableFile
from scenarios.site import Layout, Location, StockLine
from scenarios.source import Source, under
from scenarios.work.flows import Skus

if TYPE_CHECKING:
    from scenarios.tables.rows import StockList, StockRow

_KEY = ("storage", "initial")
ZoneOfSku = dict[str, tuple[str, ...]]


def read_stock_list(source: Source, table: TableFile) -> StockList:
    from scenarios.tables import read_stock

    with under(*_KEY):
        return source.stage(
            "stock list",
            table,
            lambda: read_stock(existing(table.file, _KEY), table_options(table)),
        )


def zones_of_skus(storage: Storage, skus: Skus) -> tuple[ZoneOfSku, list[str]]:
    """A zone stays reserved for goods that this run lacks, unless their name looks misspelt."""
    zones: ZoneOfSku = {}
    notes = []
    for name, zone in storage.zones.items():
        key = ("storage", "zones", name, "only")
        taken: list[str] = []
        for pattern in zone.only:
            try:
                taken += skus.expanded([pattern], key)
            except ScenarioError:
                if skus.is_near_miss(pattern):
                    raise
                taken.append(pattern)
                notes.append(f"{dotted(key)}: no SKU of this scenario matches {pattern!r}.")
        for sku in dict.fromkeys(taken):
            zones[sku] = (*zones.get(sku, ()), name)
    return zones, notes


class Room:
    """The slots that each SKU may use."""

    def __init__(self, layout: Layout, zone_of_sku: ZoneOfSku) -> None:
        self.zone_of_sku = zone_of_sku
        self.slots: Counter[str | None] = Counter()
        for location in layout.locations:
            self.slots[location.zone] += location.capacity
        reserved = {zone for zones in zone_of_sku.values() for zone in zones}
        self.general = tuple(zone for zone in self.slots if zone not in reserved)

    def zones(self, sku: str) -> tuple[str | None, ...]:
        return self.zone_of_sku.get(sku, self.general)

    def slots_in(self, zones: Iterable[str | None]) -> int:
        return sum(self.slots[zone] for zone in zones)

    def described(self, zones: tuple[str | None, ...]) -> str:
        """Such as `the 120 slots of chilled`."""
        where = "" if set(zones) == set(self.slots) else " outside the reserved zones"
        if where and zones != self.general:
            where = f" of zone {listing(zones)}"
        return f"the {self.slots_in(zones):,} slots{where}"

    def require_for(self, skus: Iterable[str]) -> None:
        homeless = [sku for sku in dict.fromkeys(skus) if not self.slots_in(self.zones(sku))]
        if homeless:
            raise ScenarioError(
                f"no zone takes the SKU {listing(homeless)}; add it to a zone's `only`, "
                "or leave some storage outside the zones",
                ("storage", "zones"),
            )


def place_stock(
    rows: Iterable[StockRow], file: Path, layout: Layout, room: Room
) -> tuple[StockLine, ...]:
    """The rows with their locations resolved, if all of them fit."""
    locations = locations_by_name(layout)
    book = NameBook("storage location", locations)
    held: Counter[str] = Counter()
    kept_for: dict[str, str] = {}
    by_zones: Counter[tuple[str | None, ...]] = Counter()
    lines = []
    for row in rows:
        by_zones[room.zones(row.sku)] += row.quantity
        try:
            location = locations[book.one(row.location, _KEY)] if row.location else None
            if location and row.quantity:
                held[location.name] += row.quantity
                other = kept_for.setdefault(location.name, row.sku)
                _require_fit(row.sku, other, held[location.name], location, room)
        except ScenarioError as error:
            raise ScenarioError(error.message, _KEY, file, row.line) from None
        lines.append(StockLine(row.sku, row.quantity, location.name if location else None))
    for zones in (*by_zones, tuple(room.slots)):
        loads = sum(count for others, count in by_zones.items() if set(others) <= set(zones))
        if loads > room.slots_in(zones):
            message = f"the first stock does not fit: {loads:,} loads for {room.described(zones)}"
            raise ScenarioError(message, _KEY)
    return tuple(lines)


def _require_fit(sku: str, first_sku: str, loads: int, location: Location, room: Room) -> None:
    if loads > location.capacity:
        raise ScenarioError(
            f"the first stock does not fit: {loads} loads for the {location.capacity} slots "
            f"of {location.name}"
        )
    if location.zone not in room.zones(sku):
        raise ScenarioError(f"the zones do not let SKU {sku!r} stand at {location.name}")
    if location.single_sku and sku != first_sku:
        raise ScenarioError(f"{location.name} takes one SKU, but gets {first_sku!r} and {sku!r}")


def locations_by_name(layout: Layout) -> dict[str, Location]:
    """A lane answers to the name of any of its cells."""
    locations = {location.name: location for location in layout.locations}
    if size := layout.cell_size:
        for location in layout.locations:
            for x, y in location.cells[1:]:
                locations[cell_name(round(y / size), round(x / size))] = location
    return locations
