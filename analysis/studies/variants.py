"""Every combination of the varied keys, checked before anything runs."""

from __future__ import annotations

import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import scenarios
import sim
from scenarios import ScenarioError
from scenarios.site import Site

MOST_VARIANTS = 1_000
Vary = Mapping[str, Iterable[object]]


@dataclass(frozen=True)
class Setup:
    label: str
    settings: dict[str, str]  # each varied key's value, as text
    site: Site = field(repr=False)


def combinations(site: Site, vary: Vary) -> list[Setup]:
    choices = {key: _values(key, values) for key, values in vary.items()}
    total = math.prod(len(values) for values in choices.values())
    if total > MOST_VARIANTS:
        raise ScenarioError(f"--vary: {total:,} combinations; the limit is {MOST_VARIANTS:,}")
    return [
        _setup(site, dict(zip(choices, values, strict=True)))
        for values in itertools.product(*choices.values())
    ]


def value_text(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {value_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(value_text, value)) + "]"
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _values(key: str, given: Iterable[object]) -> list[object]:
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    values = list(itertools.islice(given, MOST_VARIANTS + 1)) if several else []
    if not values:
        raise ScenarioError(f"--vary {key}: expected a list of values")
    text, times = Counter(map(value_text, values)).most_common(1)[0]
    if times > 1:
        raise ScenarioError(f"--vary {key}: {text} is given twice")
    return values


def _setup(site: Site, values: dict[str, object]) -> Setup:
    settings = {key: value_text(value) for key, value in values.items()}
    changes = {key: value for key, value in values.items() if not _is_own_policy(site, key, value)}
    try:
        varied = scenarios.vary(site, changes) if changes else site
        with scenarios.located(varied):
            sim.survey(varied)
    except ScenarioError as error:
        if not settings:
            raise
        variant = " ".join(f"{key}={text}" for key, text in settings.items())
        reason = str(error)
        for key in settings:
            reason = reason.removeprefix(f"--set {key}: ")
        raise ScenarioError(f"--vary {variant}: {reason}") from None
    return Setup(_label(settings) or site.scenario.name or "the scenario", settings, varied)


def _is_own_policy(site: Site, key: str, value: object) -> bool:
    """Naming the scenario's own policy must not throw away its weights."""
    own = {f"policy.{part}": choice.name for part, choice in site.scenario.policy}
    return isinstance(value, str) and own.get(key) == value.strip()


def _label(settings: dict[str, str]) -> str:
    """`fastest` speaks for itself; `12` needs its key."""
    if len(settings) == 1 and next(iter(settings)).count(".") == 1:
        ((key, text),) = settings.items()
        if key.startswith("policy."):
            return text
    ends = [key.rpartition(".")[2] for key in settings]
    names = ends if len(set(ends)) == len(ends) > 1 else list(settings)
    return ", ".join(f"{name}={text}" for name, text in zip(names, settings.values(), strict=True))
