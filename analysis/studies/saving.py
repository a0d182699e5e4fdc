"""The tables and files that all studies have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.experiments.outcome import Outcome
from analysis.output.folder import OutputFolder, write_json
from scenarios.site import Site

if TYPE_CHECKING:
    import polars as pl

_SUMMARIES = {"compare": "comparison.json", "size": "size.json", "capacity": "capacity.json"}
_PLOTS = {
    "compare": ["comparison.png", "throughput.png", "offered_load.png", "service_times.png"],
    "size": ["size.png"],
    "capacity": ["capacity.png"],
}


def claim(out: str | Path | None, command: str, sites: Iterable[Site], *, plots: bool) -> None:
    """Refuse before the study, not after it, if its files could not be written."""
    if out is not None:
        pictures = [*_PLOTS[command], "report.html"] if plots else []
        _folder(out, command, sites).claim([_SUMMARIES[command], "runs.csv", *pictures])


@contextmanager
def writing(
    out: str | Path, command: str, sites: Iterable[Site], summary: object, runs: pl.DataFrame
) -> Iterator[Path]:
    """Write a study's summary and runs, and give the scratch folder for its pictures."""
    from analysis.output.tables import write_small_table

    with _folder(out, command, sites).writing() as scratch:
        write_json(scratch / _SUMMARIES[command], summary)
        write_small_table(scratch / "runs.csv", runs)
        yield scratch


def runs_frame(runs: Iterable[tuple[Mapping[str, Any], Outcome]]) -> pl.DataFrame:
    """A row a run: what sets it apart, its seed and its figures."""
    return frame(
        {**first, "run_seed" if "seed" in first else "seed": outcome.seed, **outcome.figures}
        for first, outcome in runs
    )


def frame(rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """Rows may lack columns. A varied key whose values are all numbers becomes a number column."""
    import polars as pl

    columns: dict[str, list[Any]] = {}
    for index, row in enumerate(rows):
        for name in row.keys() - columns.keys() and row:
            columns.setdefault(name, [None] * index)
        for name, values in columns.items():
            values.append(row.get(name))
    return pl.DataFrame(
        {name: values if name == "variant" else _typed(values) for name, values in columns.items()},
        strict=False,
    )


def _typed(values: list[Any]) -> list[Any]:
    """Only where no text is lost: `007` is a name."""
    if not all(isinstance(value, str) for value in values):
        return values
    with suppress(ValueError):
        numbers = [float(text) if "." in text else int(text) for text in values]
        if [str(number) for number in numbers] == values:
            return numbers
    return values


def _folder(out: str | Path, command: str, sites: Iterable[Site]) -> OutputFolder:
    return OutputFolder(out, command, {path for site in sites for path in site.inputs})
