"""The ways to get a Site."""

from __future__ import annotations

import os
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

from scenarios.building import build_site
from scenarios.catalogue import find_scenario
from scenarios.document import read_document
from scenarios.errors import ScenarioError
from scenarios.floor.plan import Plan
from scenarios.floor.reading import read_plan
from scenarios.includes import anchored
from scenarios.overrides import apply_overrides
from scenarios.schema import LayoutSettings, Storage
from scenarios.site import Site
from scenarios.source import Source
from scenarios.validation import validated

Overrides = Mapping[str, object]


def load(scenario: str | os.PathLike[str], overrides: Overrides | None = None) -> Site:
    """Read a YAML file or a bundled scenario. Overrides have dotted keys, as `fleet.count`."""
    path = find_scenario(scenario)
    return _build(Source(anchored(read_document(path), path.parent), path), overrides)


def from_mapping(
    keys: Mapping[str, object],
    base_dir: str | os.PathLike[str] = ".",
    overrides: Overrides | None = None,
) -> Site:
    """Take the keys of a scenario file from Python. File names count from `base_dir`."""
    return _build(Source(anchored(deepcopy(dict(keys)), Path(base_dir))), overrides)


def vary(site: Site, overrides: Overrides) -> Site:
    """The site with some keys changed. It reads no file again, and shares all that is untouched."""
    return _build(site.source.copy(), overrides)


def load_plan(path: Path, overrides: Overrides) -> Plan:
    """Read a bare layout file. Overrides under `layout` and `storage` apply to it."""
    source = Source({"layout": {"file": str(path.absolute())}, "storage": {}}, path)
    with source.locating():
        apply_overrides(source, overrides)
        for key in source.keys.keys() - {"layout", "storage"}:
            raise ScenarioError("a bare layout takes only keys under layout and storage", (key,))
        settings = validated(LayoutSettings, source.keys["layout"], ("layout",))
        return read_plan(source, settings, validated(Storage, source.keys["storage"], ("storage",)))


def _build(source: Source, overrides: Overrides | None) -> Site:
    with source.locating():
        apply_overrides(source, deepcopy(dict(overrides or {})))
        return build_site(source)
