"""One run of a scenario."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import scenarios
import sim
from analysis.figures.bottleneck import Bottleneck, find_bottleneck
from analysis.figures.summary import Summary, summarise
from analysis.figures.warmup import cut_off, service_curve
from analysis.output.folder import OutputFolder, write_json
from analysis.report import RUN_FILES
from analysis.report.replay.window import Window, replay_window
from analysis.sites import Overrides, Source, has_auto_warmup, load_site
from scenarios.site import Site
from sim.records import Recording, Records

if TYPE_CHECKING:
    import polars as pl

Progress = Callable[[float], None]


@dataclass(frozen=True)
class RunResult:
    site: Site = field(repr=False)
    records: Records = field(repr=False)
    summary: Summary

    @cached_property
    def bottleneck(self) -> Bottleneck:
        return find_bottleneck(self.site, self.records)

    @cached_property
    def orders(self) -> pl.DataFrame:
        """The rows of `orders.csv`."""
        from analysis.output.tables import orders_frame

        return orders_frame(self.site, self.records)

    @cached_property
    def flows(self) -> pl.DataFrame:
        """A row of figures for each flow and order type."""
        import polars as pl

        rows = [{"flow": name, **figures} for name, figures in self.summary["flows"].items()]
        return pl.DataFrame(rows, infer_schema_length=None)

    @cached_property
    def moves(self) -> pl.DataFrame:
        """The rows of `moves.csv`."""
        import polars as pl

        from analysis.output.tables import moves_frames

        if self.records.trace is None:
            raise ValueError("this run kept no moves: run it with trace=True")
        return pl.concat(moves_frames(self.records.places, self.records.trace.moves))

    def save(self, out: str | Path, *, plots: bool = True, gif: bool = False) -> None:
        """Write the files of `neurohaul run` into the folder `out`."""
        from analysis.output.tables import write_tables

        folder = OutputFolder(out, "run", self.site.inputs)
        with folder.writing() as scratch:
            write_json(scratch / "summary.json", self.summary)
            write_tables(scratch, self.site, self.records)
            complete = scenarios.dump(self.site, folder.path)
            (scratch / "scenario.yaml").write_text(complete, encoding="utf-8")
            if plots:
                self._draw(scratch, gif)

    def _draw(self, folder: Path, gif: bool) -> None:
        from analysis.plots import style
        from analysis.plots.throughput import throughput_plot
        from analysis.report.run import write_run_report

        with style.styled():
            style.save(throughput_plot(self.summary, self.records), folder / "throughput.png")
        write_run_report(self, folder, gif=gif)


def run(
    scenario: Source,
    overrides: Overrides | None = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    trace: bool = False,
    plots: bool = True,
    replay: Window | None = None,
    gif: bool = False,
    progress: Progress | None = None,
) -> RunResult:
    """Simulate a scenario once. Files are written only if `out` names a folder.

    `overrides` maps dotted keys to values, as `--set` does. `progress` is told the share done.
    `replay`, such as "2h..3h", is the stretch that the report and the `gif` show.
    """
    site = load_site(scenario, overrides, seed)
    if not plots and (replay is not None or gif):
        raise scenarios.ScenarioError("--replay and --gif make pictures, so leave out --no-plots")
    window = None if replay is None else replay_window(site, replay)
    if out is not None:
        names = _file_names(trace=trace, plots=plots) + ["replay.gif"] * gif
        OutputFolder(out, "run", site.inputs).claim(names)
    with scenarios.located(site):
        if has_auto_warmup(site):
            site = _settle_warmup(site, _part(progress, 0.0))
            progress = _part(progress, 0.5)
        records = sim.simulate(site, Recording(trace, plots, window), progress)
    result = RunResult(site, records, summarise(site, records))
    if out is not None:
        result.save(out, plots=plots, gif=gif)
    return result


def _file_names(*, trace: bool, plots: bool) -> list[str]:
    names = ["summary.json", "orders.csv", "scenario.yaml"]
    names += ["moves.csv", "places.csv"] if trace else []
    return [*names, "throughput.png", *RUN_FILES] if plots else names


def _settle_warmup(site: Site, progress: Progress | None) -> Site:
    """Run once without a warm-up to find it: the simulator counts nothing that comes before."""
    pilot = sim.simulate(site, Recording(), progress)
    warmup = cut_off(site, [service_curve(pilot)], pilot.end)
    return scenarios.vary(site, {"warmup": warmup})


def _part(progress: Progress | None, start: float) -> Progress | None:
    """Report one half of the work."""
    return None if progress is None else lambda share: progress(start + share / 2)
