"""A generated hall: docks on the front wall, parallel aisles, parking on the back wall."""

from __future__ import annotations

from scenarios import limits
from scenarios.errors import ScenarioError
from scenarios.schema import Aisles

_KEY = ("layout", "aisles")


def draw_aisles(aisles: Aisles, cell_size: float) -> str:
    """The hall as a grid, with a two-lane road before and behind the aisles."""
    rows = max(1, round(aisles.length / cell_size))
    width = aisles.count * (aisles.width + 2 * aisles.depth)
    limits.GRID_CELLS.check(width * (rows + aisles.cross_aisles + 6))
    if aisles.cross_aisles >= rows:
        message = f"expected fewer than the {rows} cells along an aisle"
        raise ScenarioError(message, (*_KEY, "cross_aisles"))
    if aisles.one_way and aisles.count < 2:
        raise ScenarioError("one-way aisles need a second aisle for the way back", (*_KEY, "count"))
    side = "S" * aisles.depth
    marks = ["v^"[number % 2] if aisles.one_way else "." for number in range(aisles.count)]
    racks = "".join(side + mark * aisles.width + side for mark in marks)
    road = "." * width
    blocks = aisles.cross_aisles + 1
    hall = [_front_wall(aisles, width), road, road]
    for block in range(blocks):
        hall += [racks] * (rows * (block + 1) // blocks - rows * block // blocks) + [road]
    return "\n".join([*hall, road, _back_wall(aisles, width)])


def _front_wall(aisles: Aisles, width: int) -> str:
    count = aisles.inbound + aisles.outbound
    if count > width:
        raise ScenarioError(f"{count} docks do not fit on a wall of {width} cells", _KEY)
    wall = ["#"] * width
    for number in range(count):
        wall[(2 * number + 1) * width // (2 * count)] = "I" if number < aisles.inbound else "O"
    return "".join(wall)


def _back_wall(aisles: Aisles, width: int) -> str:
    parking = max(0, width - aisles.chargers) if aisles.parking is None else aisles.parking
    if parking + aisles.chargers > width:
        message = f"{parking} parking places and {aisles.chargers} chargers do not fit"
        raise ScenarioError(f"{message} on a wall of {width} cells", _KEY)
    return ("P" * parking + "C" * aisles.chargers).center(width, "#")
