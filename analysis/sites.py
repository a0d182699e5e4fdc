"""The ways to name a scenario from Python, and the changes that experiments make to one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import scenarios
from scenarios.site import Site

Source = str | Path | Mapping[str, Any] | Site  # a file, a bundled name, its contents, or a site
Overrides = Mapping[str, object]


def load_site(source: Source, overrides: Overrides | None = None, seed: int | None = None) -> Site:
    changes = {**(overrides or {}), **({} if seed is None else {"seed": seed})}
    if isinstance(source, str | Path):
        return scenarios.load(source, changes)
    site = source if isinstance(source, Site) else scenarios.from_mapping(source)
    return scenarios.vary(site, changes) if changes else site


def with_run_settings(site: Site, **settings: float) -> Site:
    """Set `seed` or `warmup`. Unlike `scenarios.vary`, this needs none of the scenario's files."""
    return replace(site, scenario=site.scenario.model_copy(update=settings))


def has_auto_warmup(site: Site) -> bool:
    return bool(site.scenario.warmup == "auto")
