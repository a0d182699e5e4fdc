"""A site back to YAML."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import yaml

from scenarios.document import Quoted
from scenarios.includes import with_paths
from scenarios.schema.values import Section
from scenarios.site import Site

_EMITTER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_NUMBERS = yaml.representer.SafeRepresenter()
_TEXT = "tag:yaml.org,2002:str"


def dump(site: Site, out_dir: str | os.PathLike[str] | None = None) -> str:
    """YAML that repeats the run when saved in `out_dir`, with defaults and overrides written in."""
    keys = site.source.scenario.model_dump(by_alias=True, exclude_none=True)
    if out_dir is not None:
        keys = with_paths(keys, lambda name: _seen_from(Path(out_dir), name))
    node = _node(_without_empty(keys, site.source.scenario), depth=0)
    return str(yaml.serialize(node, Dumper=_EMITTER, allow_unicode=True, width=100))


def _seen_from(folder: Path, name: str) -> str:
    """Relative for a file nearby, so that a project can move as a whole."""
    for steps, above in enumerate([folder.resolve(), *folder.resolve().parents][:3]):
        if Path(name).is_relative_to(above) and above != above.parent:
            return "../" * steps + Path(name).relative_to(above).as_posix()
    return name


def _without_empty(keys: Any, model: Any) -> Any:
    """Drop keys that were left out and hold nothing; an empty `weights` that was given stays."""
    if isinstance(model, Section) and isinstance(keys, dict):
        kept = {}
        for name, field in type(model).model_fields.items():
            key = field.alias or name
            value = _without_empty(keys.get(key), getattr(model, name))
            is_empty = value in ("", [], {}, ()) and name not in model.model_fields_set
            if value is not None and not is_empty:
                kept[key] = value
        return kept
    if isinstance(model, dict):
        return {key: _without_empty(keys[key], value) for key, value in model.items()}
    if isinstance(model, tuple) and isinstance(keys, list | tuple):
        return [_without_empty(*pair) for pair in zip(keys, model, strict=True)]
    return keys


def _node(value: Any, depth: int) -> yaml.Node:
    """The top two levels take a line for each key, and so does whatever holds a mapping."""
    if not isinstance(value, dict | list | tuple):
        return _scalar(value)
    inner = list(value.values() if isinstance(value, dict) else value)
    in_line = not any(isinstance(item, dict) for item in inner)
    if isinstance(value, dict):
        pairs = [(_scalar(key), _node(item, depth + 1)) for key, item in value.items()]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=in_line and depth > 1)
    items = [_node(item, depth + 1) for item in inner]
    return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=in_line)


def _scalar(value: Any) -> yaml.Node:
    if not isinstance(value, str):
        return _NUMBERS.represent_data(value)
    if "\n" in value:
        rows = "\n".join(row.rstrip() for row in value.splitlines())
        return yaml.ScalarNode(_TEXT, rows + "\n" * value.endswith("\n"), style="|")
    return yaml.ScalarNode(_TEXT, str(value), style='"' if isinstance(value, Quoted) else None)
