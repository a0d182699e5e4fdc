"""What a site was made from: its keys as written, and the work that need not be done again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from scenarios.document import Entries, Items, Position
from scenarios.errors import Key, ScenarioError
from scenarios.schema.values import folded

if TYPE_CHECKING:
    from scenarios.floor.plan import Plan
    from scenarios.schema import Scenario
    from scenarios.site import Site

T = TypeVar("T")


@dataclass
class Source:
    """Filled in while a site is built, and left alone afterwards."""

    keys: Any  # never changed in place, so that an untouched section keeps its identity
    file: Path | None = None
    included: dict[Path, tuple[str, ...]] = field(default_factory=dict)  # files, to their notes
    stages: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # their inputs and result

    def copy(self) -> Source:
        return Source(self.keys, self.file, dict(self.included), dict(self.stages))

    def stage(self, name: str, inputs: object, work: Callable[[], T]) -> T:
        """The result of `work`, or the last one under this name if its inputs were equal."""
        if name not in self.stages or (self.stages[name][0],) != (inputs,):
            self.stages[name] = inputs, work()
        return cast("T", self.stages[name][1])

    @property
    def scenario(self) -> Scenario:
        """With names as they were written: aliases and patterns are not resolved."""
        return cast("Scenario", self.stages["scenario"][1])

    @property
    def plan(self) -> Plan:
        """The floor as it was read, before anything unreachable was dropped."""
        return cast("Plan", self.stages["plan"][1])

    def position(self, key: Key) -> Position:
        """Where the key was written, or else the nearest key above it."""
        position, value = Position(self.file), self.keys
        for part in key:
            slot = slot_of(value, part)
            if slot is None:
                break
            position = getattr(value, "positions", {}).get(slot, position)
            value = value[slot]
        return position

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give the file and line of its key to a ScenarioError that has none."""
        try:
            yield
        except ScenarioError as error:
            if error.file is None:
                error.file, error.line = self.position(error.key)
                if error.file and error.file == self.file and error.key and not error.line:
                    error.line = 1
            raise


@contextmanager
def located(site: Site) -> Iterator[None]:
    """Add the file and line to any ScenarioError that is raised about this site."""
    with site.source.locating():
        yield


@contextmanager
def under(*key: str | int) -> Iterator[None]:
    """Give this key to a ScenarioError that has none."""
    try:
        yield
    except ScenarioError as error:
        error.key = error.key or key
        raise


def slot_of(value: Any, part: str | int) -> Any:
    """The key or index of `value` that a part of a dotted key means, or None."""
    if isinstance(value, dict):
        if part in value:
            return part
        return next((key for key in value if folded(key) == folded(part)), None)
    if not isinstance(value, list | tuple):
        return None
    if str(part).isdecimal() and int(part) < len(value):
        return int(part)
    return next((i for i, item in enumerate(value) if value_at(item, ("name",)) == part), None)


def value_at(value: Any, key: Key) -> Any:
    for part in key:
        slot = slot_of(value, part)
        if slot is None:
            return None
        value = value[slot]
    return value


def with_value(container: Any, key: Key, value: object, position: Position | None = None) -> Any:
    """A copy with the value at this key. Only the containers on the way there are copied."""
    if not key:
        return value
    slot = slot_of(container, key[0])
    changed: Any = (Items if isinstance(container, list | tuple) else Entries)(container or ())
    changed.positions.update(getattr(container, "positions", {}))
    inner = None if slot is None else container[slot]
    if position and (len(key) == 1 or slot is None):
        changed.positions[key[0] if slot is None else slot] = position
    changed[key[0] if slot is None else slot] = with_value(inner, key[1:], value, position)
    return changed
