"""Scenario files, read and checked. Names load on first use, which keeps `--help` quick."""

from importlib import import_module
from typing import TYPE_CHECKING

from scenarios.catalogue import bundled
from scenarios.errors import ScenarioError

if TYPE_CHECKING:
    from scenarios.document import parse_value
    from scenarios.loading import from_mapping, load, vary
    from scenarios.schema import POLICY_NAMES
    from scenarios.site import Site
    from scenarios.source import located
    from scenarios.writing import dump

__all__ = [
    "POLICY_NAMES",
    "ScenarioError",
    "Site",
    "bundled",
    "dump",
    "from_mapping",
    "load",
    "located",
    "parse_value",
    "vary",
]

_HOMES = {
    "POLICY_NAMES": "schema",
    "Site": "site",
    "dump": "writing",
    "from_mapping": "loading",
    "load": "loading",
    "located": "source",
    "parse_value": "document",
    "vary": "loading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'scenarios' has no attribute {name!r}")
    return getattr(import_module(f"scenarios.{_HOMES[name]}"), name)
