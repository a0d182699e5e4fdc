"""Finished runs, kept in SQLite so that a kill at any moment loses none of them."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from analysis.experiments.fingerprints import program_fingerprint
from scenarios import ScenarioError

STORE = ".neurohaul-runs.sqlite"


class Store:
    """Results as JSON text, by key. Without a folder they last only until `close`."""

    def __init__(self, folder: Path | None) -> None:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        path = folder / STORE if folder else ""  # SQLite's name for a temporary file
        self._program = program_fingerprint()
        try:
            self._db = sqlite3.connect(path, isolation_level=None, timeout=60)
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute(
                "CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, program, result)"
            )
            self._db.execute("DELETE FROM runs WHERE program != ?", (self._program,))
        except sqlite3.Error as error:
            message = f"cannot use the stored runs ({error}); delete this file to start afresh"
            raise ScenarioError(message, file=path) from None

    def get(self, key: str) -> str | None:
        query = "SELECT result FROM runs WHERE key = ? AND program = ?"
        row = self._db.execute(query, (key, self._program)).fetchone()
        return row[0] if row else None

    def put(self, key: str, result: str) -> None:
        self._db.execute("REPLACE INTO runs VALUES (?, ?, ?)", (key, self._program, result))

    def close(self) -> None:
        self._db.close()
