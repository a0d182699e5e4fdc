"""What the validator judges: the contents of a run's files, and nothing of how they came about."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scenarios.site import Site
    from sim.records import Records

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

SECONDS = 1e-4  # the slack on every time: clocks and files round to a microsecond
METRES = 1e-4


@dataclass(frozen=True)
class Violation:
    rule: str
    example: str
    count: int = 1


def violations(rule: str, broken: Flags, describe: Callable[[int], str]) -> Iterator[Violation]:
    """One violation that counts the marked rows and describes the first, if there are any."""
    if broken.any():
        yield Violation(rule, describe(int(broken.argmax())), int(broken.sum()))


@dataclass(frozen=True)
class Route:
    """The moves of one vehicle, in order."""

    vehicle: int
    first_place: int  # -1: unknown, for a vehicle that never moved
    arc: Ints
    depart: Floats
    arrive: Floats


@dataclass(frozen=True)
class OrderRows:
    """Times are NaN, and indices -1, where a thing has not happened."""

    ids: list[str] | None
    type: Ints
    sku: Ints
    released: Floats
    assigned: Floats
    picked: Floats
    done: Floats
    vehicle: Ints
    origin: Ints  # a place
    destination: Ints
    location: Ints

    def name(self, row: int) -> str:
        return f"order {self.ids[row] if self.ids else row + 1}"


@dataclass(frozen=True)
class Evidence:
    site: Site
    names: list[str]
    x: Floats
    y: Floats
    arc_from: Ints
    arc_to: Ints
    arc_length: Floats
    routes: list[Route]
    orders: OrderRows
    skus: list[str]
    stock_start: int
    stock_end: int
    stock_by_location: tuple[Ints, Ints] | None = None  # at the start and the end; not in files

    def arc_name(self, arc: int) -> str:
        return f"{self.names[self.arc_from[arc]]} -> {self.names[self.arc_to[arc]]}"

    def move_name(self, route: Route, move: int) -> str:
        return (
            f"vehicle {route.vehicle + 1} drives {self.arc_name(route.arc[move])} "
            f"from {route.depart[move]:.3f} s to {route.arrive[move]:.3f} s"
        )


def split_routes(
    first_places: Ints, vehicle: Ints, arc: Ints, depart: Floats, arrive: Floats
) -> list[Route]:
    order = np.argsort(vehicle.astype(np.int16), kind="stable")
    ends = np.cumsum(np.bincount(vehicle, minlength=len(first_places)))
    return [
        Route(number, int(first_places[number]), arc[rows], depart[rows], arrive[rows])
        for number, rows in enumerate(np.split(order, ends[:-1]))
    ]


def from_records(site: Site, records: Records) -> Evidence:
    if records.trace is None:
        raise ValueError("the run kept no trace: simulate with Recording(trace=True)")
    places, orders, moves = records.places, records.orders, records.trace.moves
    return Evidence(
        site=site,
        names=places.names,
        x=places.x,
        y=places.y,
        arc_from=places.arc_from,
        arc_to=places.arc_to,
        arc_length=places.arc_length,
        routes=split_routes(
            records.trace.first_place, moves.vehicle, moves.arc, moves.depart, moves.arrive
        ),
        orders=OrderRows(**{key: getattr(orders, key) for key in OrderRows.__annotations__}),
        skus=records.skus,
        stock_start=int(records.stock_start.sum()),
        stock_end=int(records.stock_end.sum()),
        stock_by_location=(records.stock_start, records.stock_end),
    )
