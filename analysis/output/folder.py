"""An output folder: its files appear whole or not at all, and never in place of a user's own."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scenarios import ScenarioError

MANIFEST = ".neurohaul.json"
_HASHED_BYTES = 1 << 26  # with the size, enough to know a file; a trace can be gigabytes
_INPUT = "it is an input of this command"
_FOREIGN = "Neurohaul did not write it"


class OutputFolder:
    """A hidden manifest lists what was written here. A file edited since then is the user's."""

    def __init__(self, path: str | Path, command: str, inputs: Iterable[Path] = ()) -> None:
        self.path = Path(path).expanduser()
        self._command = command
        self._inputs = tuple(inputs)

    def claim(self, names: Iterable[str]) -> None:
        """Refuse now, before any long work, if these files could not be written."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            reason = "it is a file" if self.path.is_file() else error.strerror
            raise ScenarioError(f"cannot write to the folder {self.path}: {reason}") from None
        manifest = self._read_manifest()
        for name in names:
            if (self.path / name).parent.is_file():
                raise _refusal((self.path / name).parent, _FOREIGN)
            if reason := self._why_kept(name, manifest):
                raise _refusal(self.path / name, reason)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Give a scratch folder, whose files take their places here if nothing goes wrong.

        What the same command wrote earlier and did not write again is removed, or it would pass
        for a part of the new result.
        """
        self.claim(())
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".writing-") as scratch:
            yield Path(scratch)
            self._move_in(Path(scratch))

    def _move_in(self, scratch: Path) -> None:
        files = {f.relative_to(scratch).as_posix(): f for f in scratch.rglob("*") if f.is_file()}
        self.claim(files)
        before = self._read_manifest()
        written = {
            name: {"command": self._command, "fingerprints": [_fingerprint(file)]}
            for name, file in files.items()
        }
        # Until all have moved, either version of a file may stand here, and both are ours.
        self._write_manifest(scratch, before | _merged(before, written))
        for name, file in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(file, self.path / name)
        stale = [n for n in before if n not in files and before[n]["command"] == self._command]
        for name in stale:
            inside = (self.path / name).resolve().is_relative_to(self.path.resolve())
            if inside and not self._why_kept(name, before):
                (self.path / name).unlink(missing_ok=True)
            del before[name]
        self._write_manifest(scratch, before | written)

    def _why_kept(self, name: str, manifest: dict[str, Any]) -> str | None:
        file = self.path / name
        if not os.path.lexists(file):
            return None
        if _is_among(file, self._inputs):
            return _INPUT
        if name not in manifest or file.is_symlink() or not file.is_file():
            return _FOREIGN
        if _fingerprint(file) not in manifest[name]["fingerprints"]:
            return "it was changed after Neurohaul wrote it"
        return None

    def _read_manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / MANIFEST).read_bytes())["files"])
        except (OSError, ValueError, KeyError, TypeError):
            return {}  # without a record, every file counts as the user's

    def _write_manifest(self, scratch: Path, files: dict[str, Any]) -> None:
        write_json(scratch / MANIFEST, {"files": files})
        os.replace(scratch / MANIFEST, self.path / MANIFEST)


def write_file(
    path: Path, text: str, inputs: Iterable[Path], is_ours: Callable[[Path], bool]
) -> None:
    """Write one file whole. It replaces only a file that `is_ours` knows by its contents."""
    check_replaceable(path, inputs, is_ours)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        Path(scratch, path.name).write_text(text, encoding="utf-8")
        os.replace(Path(scratch, path.name), path)


def check_replaceable(path: Path, inputs: Iterable[Path], is_ours: Callable[[Path], bool]) -> None:
    """Refuse now, before any long work, what `write_file` would refuse."""
    OutputFolder(path.parent, "").claim(())
    if _is_among(path, inputs):
        raise _refusal(path, _INPUT)
    if os.path.lexists(path) and not (path.is_file() and is_ours(path)):
        raise _refusal(path, _FOREIGN)


def _is_among(file: Path, inputs: Iterable[Path]) -> bool:
    return file.exists() and any(read.exists() and file.samefile(read) for read in inputs)


def _refusal(file: Path, reason: str) -> ScenarioError:
    return ScenarioError(f"will not replace {file}: {reason}. Move it, or write elsewhere")


def write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def _merged(before: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    return {
        name: entry
        | {"fingerprints": entry["fingerprints"] + before.get(name, {}).get("fingerprints", [])}
        for name, entry in written.items()
    }


def _fingerprint(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while stream.tell() < _HASHED_BYTES and (block := stream.read(1 << 20)):
            digest.update(block)
    return f"{file.stat().st_size}:{digest.hexdigest()}"
