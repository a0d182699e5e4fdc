"""Tables, sentences and progress bars. Nothing printed here is read as markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from analysis.wording import printable


def say(text: str = "", style: str = "") -> None:
    _print(Console(), text, style)


def warn(text: str, kind: str = "Note") -> None:
    _print(Console(stderr=True), f"{kind}: {text}", "yellow")


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def print_facts(rows: Iterable[Sequence[str]]) -> None:
    """Labels, and what stands beside each."""
    table = Table(box=None, show_header=False, padding=(0, 2, 0, 0))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    _print_rows(table, rows)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> None:
    """The first `texts` columns hold words, and the others numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        words = index < texts
        table.add_column(
            Text(printable(header)), justify="left" if words else "right", overflow="fold"
        )
    _print_rows(table, rows)


def print_assumptions(assumptions: Sequence[str]) -> None:
    say(f"Assumptions: {'; '.join(assumptions)}.", "dim")


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[..., None]]:
    """Give a function that takes the share done and, if it has changed, the task.

    Meanwhile, whatever a user's policy prints goes to stderr, since stdout is for results.
    """
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield lambda *_: None
        return
    from rich import progress as parts

    columns = (
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.TaskProgressColumn(),
        parts.TimeElapsedColumn(),
    )
    with parts.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        row = bar.add_task(printable(task), total=1.000001)  # at its total, the clock would stop

        def update(share: float, task: str | None = None) -> None:
            bar.update(row, completed=share, description=task and printable(task))

        yield update


def _print(console: Console, text: str, style: str) -> None:
    console.print(Text(printable(text), style), soft_wrap=not console.is_terminal)


def _print_rows(table: Table, rows: Iterable[Sequence[str]]) -> None:
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200  # a file or a pipe has no edge to wrap at
    with console.capture() as capture:
        console.print(table)
    print(*(line.rstrip() for line in capture.get().splitlines()), sep="\n")
