"""A floor drawn with a character for each cell."""

from __future__ import annotations

import re
from collections.abc import Iterator

import networkx as nx

from scenarios import limits
from scenarios.document import Position
from scenarios.errors import ScenarioError, listing, shown
from scenarios.floor.names import NameBook, cell_name
from scenarios.floor.plan import Plan, Rules, rules_by_place
from scenarios.schema import LayoutSettings, Storage
from scenarios.site import Layout, Location

Cell = tuple[int, int]

# In the order in which a rack cell looks for its aisle: the step, and the arrow that forbids it.
_STEPS = (((0, -1), ">"), ((0, 1), "<"), ((-1, 0), "V"), ((1, 0), "^"))
_AISLE = frozenset(".><^V")
_ROLE_MARKS = {"inbound": "I", "outbound": "O", "parking": "P", "charger": "C"}
_LEGEND = ". floor, # wall, I and O docks, S storage, P parking, C charger, > < ^ v one-way"


def plan_grid(
    text: str, start: Position, format: str, settings: LayoutSettings, storage: Storage
) -> Plan:
    """`start` is where the first row was written."""
    marks = _marks(text, start)
    floor = {cell: cell_name(*cell) for cell, mark in marks.items() if mark != "S"}
    if not floor:
        raise ScenarioError(f"the grid has no floor; draw it with {_LEGEND}", (), *start)
    limits.NODES.check(len(floor))
    graph = _graph(marks, floor, settings.cell_size)
    given = {
        role: NameBook("floor cell", graph).matching(patterns, ("layout", "roles", role))
        for role, patterns in settings.roles
        if patterns
    }
    roles = {}
    for role, mark in _ROLE_MARKS.items():
        drawn = [name for cell, name in floor.items() if marks[cell] == mark]
        roles[role] = tuple(dict.fromkeys(drawn + given.get(role, [])))
    shelves = _Shelves(marks, given.get("storage", []), storage, settings.cell_size)
    layout = Layout(
        graph,
        tuple(shelves.locations()),
        roles["inbound"],
        roles["outbound"],
        roles["parking"],
        roles["charger"],
        aliases={
            f"{_ROLE_MARKS[role]}{number}": dock
            for role in ("inbound", "outbound")
            for number, dock in enumerate(roles[role], 1)
        },
        cell_size=settings.cell_size,
    )
    unserved = tuple(shelves.unserved)
    notes = (unserved_note(unserved),) if unserved else ()
    return Plan(layout, format, len(graph), graph.size(), unserved=unserved, notes=notes)


def unserved_note(cells: tuple[Cell, ...]) -> str:
    names = listing((cell_name(*cell) for cell in cells), 5)
    return (
        f"No floor cell serves the storage at {names}, so it is left out. "
        "For block stacking, set `storage.lanes` to columns or rows."
    )


def _marks(text: str, start: Position) -> dict[Cell, str]:
    """Every cell but the walls, in reading order. A short row ends in wall."""
    rows = [row.rstrip() for row in text.lstrip("\r\n").splitlines()]
    skipped = len(text.splitlines()) - len(rows)
    limits.GRID_CELLS.check(sum(map(len, rows)))
    marks = {}
    for row, line in enumerate(rows):
        if odd := re.search(r"[^.#IOPCSViopcsv><^ \xa0]", line):
            raise ScenarioError(
                f"unknown character {shown(odd[0])} at {cell_name(row, odd.start())}; "
                f"expected {_LEGEND}",
                file=start.file,
                line=start.line and start.line + skipped + row,
            )
        for column, mark in enumerate(line.upper()):
            if mark not in "# \xa0":
                marks[row, column] = mark
    return marks


def _graph(marks: dict[Cell, str], floor: dict[Cell, str], size: float) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from(
        (name, {"x": column * size, "y": row * size}) for (row, column), name in floor.items()
    )
    graph.add_edges_from(
        (
            (name, floor[beside])
            for (row, column), name in floor.items()
            for (down, right), against in _STEPS
            if (beside := (row + down, column + right)) in floor
            and marks[row, column] != against != marks[beside]
        ),
        length=size,
    )
    return graph


class _Shelves:
    """Turns storage cells into racks and lanes."""

    def __init__(
        self, marks: dict[Cell, str], on_floor: list[str], storage: Storage, size: float
    ) -> None:
        self.marks = marks
        self.size = size
        chosen = set(on_floor)
        cells = {
            cell_name(*cell): cell
            for cell, mark in marks.items()
            if mark == "S" or (chosen and cell_name(*cell) in chosen)
        }
        self.rules = {cells[name]: rules for name, rules in rules_by_place(storage, cells).items()}
        self.unserved: list[Cell] = []

    def locations(self) -> Iterator[Location]:
        for cell, rules in self.rules.items():
            if self.marks[cell] != "S":
                yield self._location([cell], cell, rules, is_lane=False)
            elif rules.lanes:
                yield from self._lanes_from(cell, rules)
            elif aisle := self._aisle_beside(cell):
                yield self._location([cell], aisle, rules, is_lane=False)
            else:
                self.unserved.append(cell)

    def _aisle_beside(self, cell: Cell) -> Cell | None:
        beside = ((cell[0] + down, cell[1] + right) for (down, right), _ in _STEPS)
        return next((other for other in beside if self.marks.get(other) in _AISLE), None)

    def _lanes_from(self, first: Cell, rules: Rules) -> Iterator[Location]:
        """The lanes of the run of cells that starts here; nothing for a cell further along."""
        down, right = (1, 0) if rules.lanes == "columns" else (0, 1)
        before = (first[0] - down, first[1] - right)
        if self._continues(before, rules):
            return
        run, after = [], first
        while self._continues(after, rules):
            run.append(after)
            after = (after[0] + down, after[1] + right)
        open_before, open_after = (self.marks.get(end) in _AISLE for end in (before, after))
        if not (open_before or open_after):
            self.unserved += run
            return
        split = (len(run) + 1) // 2 if open_before and open_after else len(run) * open_before
        for cells, aisle in ((run[:split], before), (run[split:][::-1], after)):
            if cells:
                yield self._location(cells, aisle, rules, is_lane=True)

    def _continues(self, cell: Cell, rules: Rules) -> bool:
        return self.rules.get(cell) is rules and self.marks[cell] == "S"

    def _location(self, cells: list[Cell], aisle: Cell, rules: Rules, is_lane: bool) -> Location:
        return Location(
            name=cell_name(*cells[0]),
            node=cell_name(*aisle),
            capacity=len(cells) * rules.levels,
            cells=tuple((column * self.size, row * self.size) for row, column in cells),
            depths=tuple((n + 1) * self.size for n in range(len(cells))) if is_lane else (),
            zone=rules.zone,
            single_sku=rules.single_sku,
        )
