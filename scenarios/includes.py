"""The files that a scenario names: where they are, and those that stand for keys of its own."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scenarios.catalogue import POLICY_FOLDER, bundled_policies
from scenarios.document import Entries, Items, Position, read_document
from scenarios.errors import Key, ScenarioError, nearest
from scenarios.schema import POLICY_NAMES, TableFile
from scenarios.schema.floor import is_share
from scenarios.schema.policy import OWN_POLICY
from scenarios.source import Source, under, value_at, with_value
from scenarios.validation import validated

if TYPE_CHECKING:
    from scenarios.tables.rows import TableOptions

TABLE_KEYS = (("storage", "initial"), ("demand", "log"), ("demand", "flows"))
_FILE_KEYS = (("layout", "file"), ("policy",), *TABLE_KEYS, *((*k, "file") for k in TABLE_KEYS))
_POLICY_KEYS = [("policy", part, *rest) for part in POLICY_NAMES for rest in ((), ("name",))]


def with_paths(keys: Any, change: Callable[[str], str]) -> Any:
    """The keys with every file name passed through `change`."""
    for key in (*_FILE_KEYS, *_POLICY_KEYS):
        given = value_at(keys, key)
        if not isinstance(given, str | Path) or not str(given).strip() or is_share(given):
            continue
        if key in _FILE_KEYS:
            changed = change(str(given))
        elif own := OWN_POLICY.fullmatch(str(given)):
            changed = f"{change(own['file'])}:{own['class_name']}"
        else:
            continue
        if changed != given:
            keys = with_value(keys, key, changed)
    return keys


def anchored(keys: Any, folder: Path) -> Any:
    """The keys with relative file names made absolute from `folder`."""

    def absolute(name: str) -> str:
        return os.path.abspath(folder / os.path.expanduser(name.strip().replace("\\", "/")))

    return with_paths(keys, absolute)


def existing(path: Path, key: Key) -> Path:
    if os.path.exists(path):
        return path
    neighbours = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    guess = nearest(path.name, neighbours)
    hint = f"; did you mean {guess!r}?" if guess else ""
    raise ScenarioError(f"there is no file {path}{hint}", key)


def table_options(table: TableFile) -> TableOptions:
    from scenarios.tables.rows import TableOptions

    options = table.model_dump(exclude={"file"}, exclude_none=True)
    options["columns"] = {
        ours: theirs if len(theirs) > 1 else "".join(theirs)
        for ours, theirs in table.columns.items()
    }
    options["types"] = {ours: words for ours, words in options.get("types", {}).items() if words}
    return TableOptions(**options)


def include_policy_file(source: Source) -> None:
    key = ("policy",)
    name = value_at(source.keys, key)
    if not isinstance(name, str):
        return
    if not Path(name).suffix and not os.path.exists(name):
        name, trained = Path(name).name, bundled_policies()
        if name not in trained:
            guess = nearest(name, trained)
            hint = f"; did you mean {guess!r}?" if guess else ""
            example = f"policy: {{storage: {name}}}"
            raise ScenarioError(f"expected a YAML file, or keys as in `{example}`{hint}", key)
        name = str(POLICY_FOLDER / f"{name}.yaml")
    path = existing(Path(name), key)
    document = read_document(path)
    keys = document if list(document) == ["policy"] else {"policy": document}
    source.keys = with_value(source.keys, key, anchored(keys, path.parent)["policy"])
    source.included[path] = ()


def include_matrix(source: Source) -> None:
    key = ("demand", "flows")
    given = value_at(source.keys, key)
    if not isinstance(given, str) and value_at(given, ("file",)) is None:
        return
    from scenarios.tables import read_matrix

    table = validated(TableFile, given, key)
    with under(*key):
        matrix = read_matrix(existing(table.file, key), table_options(table))
    flows = Items()
    for index, flow in enumerate(matrix.flows):
        ends = {"from": flow.origin, "to": flow.destination}
        flows.append(Entries({**ends, "rate": f"{flow.per_hour!r}/h"}))
        flows.positions[index] = Position(table.file, flow.line)
    source.keys = with_value(source.keys, key, flows)
    source.included[table.file] = matrix.notes
