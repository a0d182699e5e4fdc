"""The report of one run, and the files that go with it."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from analysis import wording
from analysis.figures.digest import facts, flow_table
from analysis.plots import style
from analysis.report.answer import run_answer
from analysis.report.charts.fleet import fleet_charts
from analysis.report.charts.orders import order_charts
from analysis.report.charts.stock import location_charts, stock_charts
from analysis.report.floor.maps import floor_maps
from analysis.report.floor.plan import run_plan
from analysis.report.locations import Histories, location_histories, write_locations
from analysis.report.page import write_page
from analysis.report.picture import Picture
from analysis.report.replay.clip import write_clip
from analysis.report.replay.embedding import replay_context
from analysis.report.replay.scene import build_scene
from analysis.report.settings import main_settings

if TYPE_CHECKING:
    from analysis.running import RunResult

_MOST_FLOWS = 200


def write_run_report(result: RunResult, folder: Path, *, gif: bool = False) -> None:
    site, records, summary = result.site, result.records, result.summary
    plan, histories = run_plan(site.layout, records), location_histories(site, records)
    trace = records.replay
    scene = build_scene(records, trace) if trace and trace.end > trace.start else None
    if histories:
        write_locations(folder / "locations.csv", histories)
    with style.styled():
        charts = _charts(result, histories, folder / "charts") if records.end else []
        maps = [sheet.save(folder / "charts") for sheet in floor_maps(result, plan, histories)]
        if gif and scene:
            write_clip(folder / "replay.gif", result, plan, scene)
    write_page(
        folder,
        "run.html",
        name=summary["name"],
        about=f"One run of {wording.span(records.end)}, seed {summary['seed']}",
        answer=run_answer(result),
        settings=main_settings(site),
        assumptions=summary["assumptions"],
        notes=summary["notes"],
        replay=replay_context(result, plan, scene) if scene else None,
        maps=maps,
        charts=charts,
        flows=flow_table(summary, _MOST_FLOWS),
        facts=list(facts(summary)),
    )


def _charts(result: RunResult, histories: Histories | None, folder: Path) -> list[Picture]:
    sheets = chain(order_charts(result), fleet_charts(result), stock_charts(result))
    charts = [sheet.save(folder) for sheet in sheets]
    row = len(charts) // 2 * 2  # the two that share their rows stand side by side
    charts[row:row] = [sheet.save(folder) for sheet in location_charts(histories)]
    return charts
