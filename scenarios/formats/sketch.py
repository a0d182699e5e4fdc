"""Collects what a reader finds, and makes a sound Drawing of it whatever the format."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from scenarios import limits
from scenarios.errors import ScenarioError, listing, shown
from scenarios.formats.drawing import ROLES, Counts, Drawing, DrawnEdge, DrawnNode, Role
from scenarios.site import Point
from scenarios.tables.cells import plain

SHORTEST_EDGE = 0.01  # metres, for an edge between two nodes at one spot
_LARGEST = 1e9
_ROLE_WORDS: dict[Role, str] = {
    "charger": r"charg|\bladestation",
    "parking": r"\bpark|\bdwell",
    "inbound": r"goods ?in\b|\binbound|\breceiving|wareneingang",
    "outbound": r"goods ?out\b|\boutbound|\bshipping|warenausgang",
    "storage": r"\bstorage|\brack|\bshelf|\bregal|\blager",
}


def name_of(value: object, what: str) -> str:
    name = plain(str(value)).strip()
    if isinstance(value, bool) or not isinstance(value, str | int) or not name:
        raise ScenarioError(f"expected a name for {what}, got {shown(value)}")
    return name.encode(errors="replace").decode()


def optional_number(value: object, what: str) -> float | None:
    """Exporters write numbers as text, and `None` or `NaN` for no value."""
    text = str(value).strip()
    if text.lower() in ("", "none", "null", "nan"):
        return None
    if not re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    try:
        amount = float(text)
    except ValueError:
        amount = math.inf
    if abs(amount) > _LARGEST:
        raise ScenarioError(f"expected a number for {what}, got {shown(value)}")
    return amount


def number(value: object, what: str) -> float:
    amount = optional_number(value, what)
    if amount is None:
        raise ScenarioError(f"expected a number for {what}, got {shown(value)}")
    return amount


def is_true(value: object) -> bool:
    return str(value).strip().lower() in ("true", "yes", "1")


def length_of(points: Iterable[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def role_in(*texts: object) -> Role | None:
    """The role that a station's name or description suggests; the first text counts most."""
    for text in texts:
        words = re.sub(r"[\W_\d]+", " ", str(text or "").lower())
        for role, pattern in _ROLE_WORDS.items():
            if re.search(pattern, words):
                return role
    return None


class Sketch:
    def __init__(self, format: str) -> None:
        self.format = format
        self.nodes: dict[str, DrawnNode] = {}
        self.edges: dict[tuple[str, str], DrawnEdge] = {}
        self.stations: dict[str, str] = {}
        self.capacities: dict[str, int] = {}
        self.blocks: dict[object, list[str]] = {}
        self._roles: dict[bool, dict[Role, dict[str, None]]] = {False: {}, True: {}}
        self._aliases: dict[str, set[str]] = {}
        self._remarks: dict[str, dict[str, None]] = {}

    def remark(self, what: str, name: str = "") -> None:
        """Remarks with the same wording become one note that lists their names."""
        self._remarks.setdefault(what, {})[name] = None

    def add_node(self, name: str, node: DrawnNode) -> None:
        if self.nodes.setdefault(name, node) != node:
            raise ScenarioError(f"two nodes in different places are both named {shown(name)}")
        limits.NODES.check(len(self.nodes))

    def position(self, name: str) -> Point:
        return self.nodes[name].x or 0.0, self.nodes[name].y or 0.0

    def add_edge(
        self,
        origin: str,
        destination: str,
        length: float | None = None,
        speed_limit: float | None = None,
        delay: float | None = None,
        shape: Sequence[Point] | None = None,
    ) -> None:
        label = f"{origin} > {destination}"
        if min(length or 0, speed_limit or 0, delay or 0) < 0:
            raise ScenarioError(f"edge {shown(label)} has a negative length, speed or delay")
        if origin == destination:
            self.remark("left out edges from a node to itself", origin)
            return
        if not length:
            length = length_of(shape or (self.position(origin), self.position(destination)))
            if length < SHORTEST_EDGE:
                self.remark(f"edges between nodes at one spot count as {SHORTEST_EDGE} m", label)
                length = SHORTEST_EDGE
        curve = tuple(shape) if shape and len(shape) > 2 else None
        edge = DrawnEdge(origin, destination, length, speed_limit or None, delay or None, curve)
        if rival := self.edges.get((origin, destination)):
            self.remark("of edges that run in parallel, the shortest is kept", label)
            edge = min(rival, edge, key=lambda e: (e.length, -(e.speed_limit or math.inf)))
        self.edges[origin, destination] = edge
        limits.EDGES.check(len(self.edges))

    def add_station(self, name: str, nodes: Sequence[str]) -> str | None:
        """Call once all edges are in. Gives the name that the station goes by, if it is kept."""
        known = [node for node in nodes if node in self.nodes]
        if not known:
            self.remark("left out stations that are linked to no usable node", name)
            return None
        node = known[0] if len(known) == 1 else self._best_connected(known)
        if len(known) > 1:
            self.remark("stations with several nodes are served from one", f"{name} from {node}")
        if name in self.nodes and name != node:
            self.remark("stations named as another node have ' station' added", name)
            name += " station"
        if self.stations.setdefault(name, node) != node:
            raise ScenarioError(f"two stations in different places are both named {shown(name)}")
        return name

    def _best_connected(self, nodes: Sequence[str]) -> str:
        return max(nodes, key=self._part_sizes.__getitem__)

    @cached_property
    def _part_sizes(self) -> dict[str, int]:
        """For each node, how many nodes it can both reach and be reached from."""
        import networkx as nx

        graph = nx.DiGraph(list(self.edges))
        graph.add_nodes_from(self.nodes)
        return {n: len(part) for part in nx.strongly_connected_components(graph) for n in part}

    def add_alias(self, alias: object, node: str) -> None:
        """A second name, which is kept only if nothing else has it."""
        if isinstance(alias, str) and alias.strip():
            self._aliases.setdefault(name_of(alias, "a station"), set()).add(node)

    def add_role(self, role: Role | None, name: str, guessed: bool = False) -> None:
        if role:
            self._roles[guessed].setdefault(role, {})[name] = None

    def with_role(self, role: Role) -> list[str]:
        return list(self._roles[False].get(role, ()))

    def add_stated(self, name: str, roles: object, capacity: object) -> None:
        """Roles and slots as our own exports, and GraphML files, give them."""
        for word in re.findall(r"\w+", str(roles or "").lower()):
            if word in ROLES:
                self.add_role(word, name)
            else:
                self.remark(f"left out roles other than {listing(ROLES)}", word)
        slots = optional_number(capacity, f"the capacity of {shown(name)}")
        if slots and (slots < 1 or not slots.is_integer()):
            raise ScenarioError(f"expected a whole capacity for {shown(name)}, got {slots:g}")
        if slots and name in self.nodes:
            self.nodes[name] = replace(self.nodes[name], capacity=int(slots))
        if slots:
            self.capacities[name] = int(slots)

    def finish(self, counts: Counts) -> Drawing:
        if not self.nodes:
            raise ScenarioError(f"this {self.format} file has no nodes")
        taken = self.nodes.keys() | self.stations.keys()
        stated, guessed = (
            {role: tuple(found[role]) for role in ROLES if role in found}
            for found in self._roles.values()
        )
        blocks = (tuple(dict.fromkeys(nodes)) for nodes in self.blocks.values())
        return Drawing(
            self.format,
            nodes=self.nodes,
            edges=tuple(self.edges.values()),
            stations=self.stations,
            aliases={
                alias: next(iter(nodes))
                for alias, nodes in self._aliases.items()
                if len(nodes) == 1 and alias not in taken
            },
            roles=stated,
            guessed_roles=guessed,
            capacities=self.capacities,
            blocks=tuple(block for block in blocks if len(block) > 1),
            counts=counts,
            notes=tuple(
                f"{what}: {listing(names, 5)}" if any(names) else what
                for what, names in self._remarks.items()
            ),
        )
