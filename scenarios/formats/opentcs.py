"""openTCS plant models, versions 0.0.1 to 7. The files count in millimetres."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from scenarios.errors import ScenarioError, shown, unknown
from scenarios.formats.curves import bezier
from scenarios.formats.drawing import Counts, Drawing, DrawnNode
from scenarios.formats.sketch import Sketch, is_true, name_of, number, optional_number, role_in
from scenarios.site import Point

_NO_LENGTH = 0.001  # metres: what the editor gives a path whose length was never calculated


def read_opentcs(model: Element) -> Drawing:
    sketch, picture = Sketch("openTCS"), _Picture(model)
    points, locations = model.findall("point"), model.findall("location")
    _add_points(sketch, points, picture)
    paths = model.findall("path")
    edges = sum(_add_path(sketch, path, picture) for path in paths)
    operations = {
        kind.get("name"): " ".join(op.get("name", "") for op in kind.iter("allowedOperation"))
        for kind in model.findall("locationType")
    }
    for location in locations:
        _add_location(sketch, location, operations.get(location.get("type"), ""))
    members = {_name(path): _ends(path) for path in paths}
    for block in model.findall("block"):
        _add_block(sketch, block, members)
    drawing = sketch.finish(Counts(len(points), edges, len(locations)))
    return replace(drawing, fleet=_fleet(model.findall("vehicle")))


def _name(element: Element, key: str = "name") -> str:
    return name_of(element.get(key), f"`{key}` of a {element.tag}")


def _metres(element: Element, *keys: str) -> float | None:
    value = next((element.get(key) for key in keys if key in element.attrib), None)
    amount = optional_number(value, f"`{keys[0]}` of {element.tag} {shown(element.get('name'))}")
    return None if amount is None else amount / 1000


def _ends(path: Element) -> tuple[str, str]:
    return _name(path, "sourcePoint"), _name(path, "destinationPoint")


class _Picture:
    """How the editor draws the model. Old versions keep that apart, under `visualLayout`."""

    def __init__(self, model: Element) -> None:
        view = next(model.iter("visualLayout"), Element("visualLayout"))
        self.scale = _metres(view, "scaleX") or 0.05, -(_metres(view, "scaleY") or 0.05)
        self.properties = {
            element.get("visualizedObjectName"): {
                entry.get("name", ""): entry.get("value", "") for entry in element.iter("property")
            }
            for element in view.iter("modelLayoutElement")
        }
        self.displaced: set[str] = set()  # points that are drawn away from where they stand

    def _element(self, owner: Element, tag: str) -> Element:
        return next(owner.iter(tag), Element(tag, self.properties.get(owner.get("name"), {})))

    def position(self, point: Element) -> Point | None:
        drawn = self._element(point, "pointLayout")
        x, y = _metres(drawn, "xPosition", "POSITION_X"), _metres(drawn, "yPosition", "POSITION_Y")
        return None if x is None or y is None else (x, y)

    def shape(self, path: Element, start: Point, end: Point) -> list[Point] | None:
        if self.displaced.intersection(_ends(path)):
            return None
        drawn, what = self._element(path, "pathLayout"), f"a control point of {shown(_name(path))}"
        pairs = [(c.get("x"), c.get("y")) for c in drawn.iter("controlPoint")]
        pairs += re.findall(r"([-\d.]+),([-\d.]+)", drawn.get("CONTROL_POINTS", ""))
        inner = [
            (number(x, what) * self.scale[0], number(y, what) * self.scale[1]) for x, y in pairs
        ]
        points = [start, *inner, end]
        kind = drawn.get("connectionType") or drawn.get("CONN_TYPE")
        if kind == "BEZIER" and len(inner) in (1, 2):
            return bezier(points)
        if kind == "BEZIER_3" and len(inner) == 5:
            return bezier(points[:4]) + bezier(points[3:])[1:]
        return points if kind == "POLYPATH" else None


def _add_points(sketch: Sketch, points: list[Element], picture: _Picture) -> None:
    stated = [
        (_metres(p, "positionX", "xPosition") or 0.0, _metres(p, "positionY", "yPosition") or 0.0)
        for p in points
    ]
    unset = len(points) > 1 and len(set(stated)) == 1
    if unset:
        sketch.remark("the points have no positions of their own, so those of the drawing are used")
    for point, position in zip(points, stated, strict=True):
        name, drawn = _name(point), picture.position(point) or position
        x, y = drawn if unset else position
        if math.dist(drawn, (x, y)) > 0.1:
            picture.displaced.add(name)
        sketch.add_node(name, DrawnNode(x, y))
        if point.get("type", "").upper() == "PARK_POSITION":
            sketch.add_role("parking", name)
        elif point.get("type", "").upper() == "REPORT_POSITION":
            sketch.remark("vehicles may wait on report points too", name)
    if len(points) > 1 and len({sketch.position(name) for name in sketch.nodes}) == 1:
        sketch.nodes = dict.fromkeys(sketch.nodes, DrawnNode())


def _add_path(sketch: Sketch, path: Element, picture: _Picture) -> int:
    """Gives the number of directions that the path has."""
    name, ends = _name(path), _ends(path)
    for end in ends:
        if end not in sketch.nodes:
            raise ScenarioError(f"path {shown(name)}: {unknown('point', end, sketch.nodes)}")
    forward, reverse = _metres(path, "maxVelocity"), _metres(path, "maxReverseVelocity")
    directions = (forward != 0) + bool(reverse)
    if is_true(path.get("locked")) or not directions:
        sketch.remark("left out paths that are locked or allow no speed", name)
        return directions
    start, end_point = map(sketch.position, ends)
    length, straight = _metres(path, "length"), math.dist(start, end_point)
    if length == _NO_LENGTH:
        sketch.remark("paths with no length of their own are measured from the drawing", name)
        length = None
    if length and length < 0.99 * straight:
        sketch.remark("these paths keep a stated length shorter than the straight line", name)
    if path.find("peripheralOperation") is not None:
        sketch.remark("doors and other peripheral operations take no time", name)
    shape = picture.shape(path, start, end_point)
    if forward != 0:
        sketch.add_edge(*ends, length, forward, shape=shape)
    if reverse:
        sketch.add_edge(ends[1], ends[0], length, abs(reverse), shape=shape and shape[::-1])
    return directions


def _add_location(sketch: Sketch, location: Element, operations: str) -> None:
    if is_true(location.get("locked")):
        sketch.remark("left out locked locations", _name(location))
        return
    points = [_name(link, "point") for link in location.iter("link")]
    name = sketch.add_station(_name(location), points)
    if name and role_in(operations) == "charger":
        sketch.add_role("charger", name)
    elif name:
        sketch.add_role(role_in(name, location.get("type")), name, guessed=True)


def _add_block(sketch: Sketch, block: Element, paths: dict[str, tuple[str, str]]) -> None:
    name = _name(block)
    if block.get("type", "SINGLE_VEHICLE_ONLY").upper() != "SINGLE_VEHICLE_ONLY":
        sketch.remark("left out same-direction blocks, which the timetable does not need", name)
        return
    members = [_name(member) for member in block.iter("member")]
    nodes = [node for m in members for node in paths.get(m, [sketch.stations.get(m, m)])]
    sketch.blocks[name] = [node for node in nodes if node in sketch.nodes]


def _fleet(vehicles: list[Element]) -> dict[str, float]:
    """The number of vehicles, the slowest one's speed and the largest one's size."""
    if not vehicles:
        return {}
    bodies = [next(vehicle.iter("boundingBox"), vehicle) for vehicle in vehicles]
    fleet = {
        "count": len(vehicles),
        "speed": min(_metres(vehicle, "maxVelocity") or 0.0 for vehicle in vehicles),
        "length": max(_metres(body, "length") or 0.0 for body in bodies),
        "width": max(_metres(body, "width") or 0.0 for body in bodies),
    }
    return {key: value for key, value in fleet.items() if value > 0}
