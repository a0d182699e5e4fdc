"""The commands. Each imports what it needs only when it runs, which keeps `--help` instant."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from analysis.cli import explain, files, run, studies, train
from analysis.wording import printable
from scenarios import ScenarioError

COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "compare": studies.compare,
    "size": studies.size,
    "capacity": studies.capacity,
    "train": train.train,
    "explain": explain.explain,
    "check": files.check,
    "new": files.new,
    "list": files.list_bundled,
}
FAILED, BAD_INPUT = 1, 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name, command in COMMANDS.items():
    app.command(name)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"neurohaul {version('neurohaul')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Simulate a warehouse and its vehicles. Try: neurohaul run demo"""


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 1 if a run failed or a target was missed, and 2 for bad input."""
    # Searching the libraries for garbage, as they load and on exit, would double a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show
    try:
        app(arguments, prog_name="neurohaul")
    except ScenarioError as error:
        _fail(error, BAD_INPUT)
    except MemoryError:
        _fail("the run needs more memory than this machine has", FAILED)
    except Exception as error:
        from analysis.experiments.trials import StudyError
        from sim import PolicyError

        if not isinstance(error, OSError | PolicyError | StudyError):
            raise
        _fail(error, FAILED)


def _fail(message: object, status: int) -> None:
    print(f"Error: {printable(str(message))}", file=sys.stderr)
    sys.exit(status)
