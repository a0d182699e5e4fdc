"""The scenarios that come with Neurohaul."""

from __future__ import annotations

import os
from pathlib import Path

from scenarios.errors import ScenarioError, nearest

_FOLDER = Path(__file__).parent / "bundled"
POLICY_FOLDER = _FOLDER / "policies"


def bundled() -> dict[str, str]:
    """Each bundled scenario's name, to the first line of its header."""
    return {
        path.stem: path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        for path in sorted(_FOLDER.glob("*.yaml"))
    }


def bundled_policies() -> list[str]:
    """The trained policies, which `policy` can name in place of a file."""
    return sorted(path.stem for path in POLICY_FOLDER.glob("*.yaml"))


def find_scenario(name: str | os.PathLike[str]) -> Path:
    """A file comes before a bundled scenario of its name; a folder of results does not."""
    path = Path(os.path.expanduser(name))
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    names = list(bundled())
    if str(name) in names:
        return _FOLDER / f"{name}.yaml"
    if os.path.isdir(path):
        raise ScenarioError("expected a scenario file, but this is a folder", file=path)
    neighbours = path.parent.glob("*.y*ml") if os.path.isdir(path.parent) else ()
    guess = nearest(str(name), [*names, *map(str, neighbours)])
    hint = f"did you mean {guess!r}?" if guess else f"the bundled ones are {', '.join(names)}"
    raise ScenarioError(f"there is no such file or bundled scenario; {hint}", file=path)
