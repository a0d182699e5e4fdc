"""Digests of everything that a run's result depends on, the same in every process."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from importlib.metadata import version
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from scenarios.site import Layout, ListedOrders, Site

_PACKAGES = ("analysis", "neurons", "scenarios", "sim")
_LIBRARIES = ("networkx", "numba", "numpy", "scipy", "simpy")
_known: WeakKeyDictionary[Layout | ListedOrders, str] = WeakKeyDictionary()


@cache
def source_fingerprint() -> str:
    root = Path(__file__).parents[2]
    files = [file for package in _PACKAGES for file in (root / package).rglob("*.py")]
    # Read as text, so that a checkout with Windows line ends is the same program.
    return _digest(sorted(file.read_text(encoding="utf-8") for file in files))


@cache
def program_fingerprint() -> str:
    return _digest([source_fingerprint(), *map(version, _LIBRARIES)])


def site_fingerprint(site: Site) -> str:
    """From what was read, not from the files, which may have changed since."""
    tables = [part_fingerprint(site.layout), part_fingerprint(site.listed)]
    rest = [site.scenario, site.stock, site.stations, site.zone_of_sku, site.policy_sources]
    return _digest(tables + rest)


def part_fingerprint(part: Layout | ListedOrders) -> str:
    if part not in _known:
        values = {field.name: getattr(part, field.name) for field in fields(part)}
        if isinstance(part, Layout):
            values["graph"] = [*part.graph.nodes(data=True), *part.graph.edges(data=True)]
        _known[part] = _digest(values.values())
    return _known[part]


def _digest(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        data = value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()[:32]
