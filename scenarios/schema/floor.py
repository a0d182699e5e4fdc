"""The keys under `layout`, `storage`, `stations` and `closures`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
    model_validator,
)

from scenarios.errors import ScenarioError, shown
from scenarios.schema.tables import TableFile
from scenarios.schema.values import (
    Coordinate,
    Count,
    File,
    Flag,
    HandlingTime,
    Integer,
    Length,
    Moment,
    Name,
    Names,
    Section,
    Span,
    Speed,
    Whole,
    keyword,
    one_of,
    read_names,
    read_share,
    value_kind,
)
from scenarios.units import fraction_text

ROLES = ("inbound", "outbound", "storage", "parking", "charger")


def _read_roles(value: object) -> tuple[str, ...]:
    return tuple(keyword(role, "role", ROLES) for role in read_names(value))


def _read_grid(value: object) -> str:
    if isinstance(value, list | tuple) and all(isinstance(row, str) for row in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise ScenarioError(f"expected rows of cells under `grid: |`, got {shown(value)}")
    return value


def is_share(value: object) -> bool:
    """Whether `storage.initial` gives a share of the slots rather than a file."""
    return not isinstance(value, Path) and bool(re.fullmatch(r"[-+\d.,e\s]+%?", str(value)))


def _read_initial(value: object, read_table: ValidatorFunctionWrapHandler) -> object:
    return read_share(value) if is_share(value) else read_table(value)


def _write_initial(initial: object, write_table: SerializerFunctionWrapHandler) -> object:
    return fraction_text(initial) if isinstance(initial, float) else write_table(initial)


LaneRule = Annotated[
    Literal["columns", "rows", "none"], one_of("lane rule", "columns", "rows", "none")
]
RoleNames = Annotated[
    tuple[str, ...],
    value_kind(
        ", ".join(f"`{role}`" for role in ROLES),
        _read_roles,
        list,
        anyOf=[{"enum": [*ROLES]}, {"type": "array", "items": {"enum": [*ROLES]}}],
    ),
]
Grid = Annotated[str, value_kind("text", _read_grid, type=["string", "array"])]
if TYPE_CHECKING:
    Initial = float | TableFile
else:  # a union would put its members' names into the key of every error
    Initial = Annotated[TableFile, WrapValidator(_read_initial), WrapSerializer(_write_initial)]


class Node(Section):
    x: Coordinate | None = Field(None, description="Without positions, every edge needs a length.")
    y: Coordinate | None = Field(None, description="Grows upward on a plan.")
    role: RoleNames = Field((), description="What happens here; a list gives several roles.")
    capacity: Count | None = Field(
        None, description="Slots of a storage node. Left out, `storage.levels`."
    )
    level: Integer | None = Field(
        None, description="The storey. Vehicles on different storeys never touch."
    )

    @classmethod
    def from_shorthand(cls, value: object) -> object:
        if isinstance(value, list | tuple) and len(value) == 2:
            return {"x": value[0], "y": value[1]}
        return {} if value is None else value


class Edge(Section):
    origin: Name = Field(alias="from", description="A node. `[A, B]` is short for from A to B.")
    destination: Name = Field(alias="to", description="Another node.")
    one_way: Flag = Field(False, description="Whether driving back is forbidden.")
    length: Length | None = Field(None, description="Left out, the straight line between the ends.")
    speed_limit: Speed | None = Field(None, description="The top speed on this edge.")
    delay: Span = Field(0.0, description="Added to every passage, as for a door.")

    @classmethod
    def from_shorthand(cls, value: object) -> object:
        if isinstance(value, list | tuple):
            if len(value) != 2:
                raise ScenarioError(f"expected two nodes, as in [A, B], got {shown(value)}")
            return {"from": value[0], "to": value[1]}
        return value


class Aisles(Section):
    count: Count = Field(description="Aisles side by side, each with storage on both sides.")
    length: Length = Field(description="Storage along one side of an aisle, in whole cells.")
    width: Count = Field(1, description="Cells across an aisle.")
    depth: Count = Field(
        1, description="Cells of storage on each side. More than 1 needs `storage.lanes: rows`."
    )
    cross_aisles: Whole = Field(0, description="Cross aisles, apart from those at both ends.")
    one_way: Flag = Field(False, description="Whether aisles run up and down in turn.")
    inbound: Count = Field(1, description="Inbound docks, on the left of the front wall.")
    outbound: Count = Field(1, description="Outbound docks, on the right of the front wall.")
    parking: Whole | None = Field(
        None, description="Parking places on the back wall. Left out, as many as fit."
    )
    chargers: Whole = Field(2, description="Chargers on the back wall.")


class Roles(Section):
    inbound: Names | None = Field(None, description="Docks at which loads arrive.")
    outbound: Names | None = Field(None, description="Docks at which loads leave.")
    storage: Names | None = Field(None, description="Storage locations.")
    parking: Names | None = Field(None, description="Parking places.")
    charger: Names | None = Field(None, description="Chargers.")


class LayoutSettings(Section):
    grid: Grid | None = Field(None, description="The floor, drawn with a character for each cell.")
    file: File | None = Field(
        None,
        description="A drawn grid (.txt, .csv, .xlsx), MovingAI map (.map), LIF (.json), "
        "openTCS model (.xml) or GraphML file.",
    )
    nodes: dict[Name, Node] | None = Field(None, description="Named points of the floor.")
    edges: tuple[Edge, ...] | None = Field(None, description="The ways between `nodes`.")
    aisles: Aisles | None = Field(None, description="A generated hall of parallel aisles.")
    cell_size: Length = Field(1.0, description="The side of a grid's cell.")
    roles: Roles = Field(
        default_factory=Roles,
        description="Roles by name, by a pattern with `*` and `?`, or by a rectangle of cells. "
        "They add to those of a grid or of `nodes`, and replace those that another file states.",
    )
    vehicle_type: Name | None = Field(
        None, description="Whose paths to read from a LIF file with several vehicle types."
    )
    sheet: Name | None = Field(None, description="The worksheet of an xlsx `file`.")
    encoding: Name | None = Field(None, description="Of a text `file`. Left out, UTF-8.")
    add_parking: Flag = Field(
        True, description="Whether to add bays where parking places are too few, or to refuse."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = [key for key in ("grid", "file", "nodes", "aisles") if getattr(self, key)]
        if len(given) != 1:
            raise ScenarioError(
                "expected one of grid, file, nodes with edges, or aisles, "
                f"got {' and '.join(given) or 'none'}",
                tuple(given[1:2]),
            )
        if self.nodes and not self.edges:
            raise ScenarioError("`nodes` need `edges` between them, such as [[A, B]]", ("nodes",))
        if self.edges and not self.nodes:
            raise ScenarioError(f"`edges` go with `nodes`, not with `{given[0]}`", ("edges",))
        return self


class Zone(Section):
    cells: Names = Field(
        description="Its storage: rectangles such as `r3c22:r12c27`, names or patterns."
    )
    only: Names = Field(
        (), description="SKUs, products or patterns. They go only here, and nothing else does."
    )
    levels: Count | None = Field(None, description="In place of `storage.levels`.")
    lanes: LaneRule | None = Field(None, description="In place of `storage.lanes`.")
    single_sku: Flag | None = Field(None, description="In place of `storage.single_sku`.")


class Storage(Section):
    levels: Count = Field(1, description="Slots in a storage cell.")
    access_time: Span = Field(0.0, description="Added to every visit to a location.")
    lanes: LaneRule | None = Field(
        None,
        description="Block stacking: each run of storage cells is a last-in-first-out lane. "
        "Left out, every slot can be reached directly.",
    )
    shift_time: Span = Field(0.0, description="For each load in front of the wanted one.")
    initial: Initial | None = Field(
        None,
        description="The first stock: a file with the columns sku, quantity and optionally "
        "location, or a share of the slots. Left out, the products' steady stock.",
    )
    retrieval: Annotated[
        Literal["least_buried", "oldest", "nearest"],
        one_of("retrieval rule", "least_buried", "oldest", "nearest"),
    ] = Field("least_buried", description="Which load of its SKU a retrieval takes.")
    single_sku: Flag = Field(False, description="Whether a location holds one SKU at a time.")
    zones: dict[Name, Zone] = Field({}, description="Parts of the storage with their own rules.")


class StationSettings(Section):
    buffer: Count | None = Field(
        None, description="Loads that can wait here. A full buffer stops the line that feeds it."
    )
    load_time: HandlingTime | None = Field(None, description="In place of `fleet.load_time`.")
    unload_time: HandlingTime | None = Field(None, description="In place of `fleet.unload_time`.")


class Closure(Section):
    nodes: Names = Field(description="Names, patterns or rectangles that no vehicle may enter.")
    start: Moment = Field(0.0, alias="from", description="When the closure begins.")
    end: Moment = Field(alias="to", description="When it ends.")

    @model_validator(mode="after")
    def _ends_after_start(self) -> Self:
        if self.end <= self.start:
            raise ScenarioError("expected a time after `from`", ("to",))
        return self
