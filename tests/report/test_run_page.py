"""What the report of a run says, and the files beside it."""

import html
import re

import numpy as np
import polars as pl
import pytest
from PIL import Image

import analysis
from analysis.report import RUN_FILES
from analysis.report.answer import run_answer
from analysis.report.charts.orders import deadline_shares, service_parts
from analysis.report.settings import main_settings
from analysis.sites import load_site
from scenarios import ScenarioError
from tests.report import sites


def text_of(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    shown = re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", page, flags=re.DOTALL)
    return html.unescape(shown)


@pytest.mark.parametrize(
    ("scenario", "headline", "limit"),
    [
        (sites.slow_dock(), "The site does not keep up.", "The limit is dock O2."),
        (sites.short_of_vehicles(), "The fleet does not keep up.", "The limit is the fleet of 2"),
        (sites.one_weak_charger(), "The site does not keep up.", "The limit is the chargers."),
    ],
    ids=["dock", "fleet", "chargers"],
)
def test_the_report_names_what_binds(scenario, headline, limit, tmp_path):
    analysis.run(scenario, out=tmp_path)
    text = text_of(tmp_path)
    assert headline in text
    assert limit in text
    assert not (tmp_path / "locations.csv").exists()


def test_the_same_hall_without_those_faults_keeps_up():
    answer = run_answer(analysis.run(sites.roomy(), plots=False))
    assert (answer.headline, answer.limit.kind) == ("The fleet keeps up.", "none")
    share = re.search(r"busiest dock, [IO][12], handled loads for (\d+)%", answer.limit.evidence)
    assert int(share[1]) == pytest.approx(100 * 80 * 5 / 3600, abs=2)


def test_late_orders_are_in_the_headline():
    answer = run_answer(analysis.run(sites.roomy(), {"demand.flows.lower.due": 20}, plots=False))
    assert answer.headline == "The fleet keeps up, but misses deadlines."
    assert "The least punctual flow is lower, with 0.0% on time." in answer.sentences


def test_orders_that_can_never_be_done_are_in_the_headline():
    orders = [{"time": 0, "type": kind, "sku": "box"} for kind in ("store", "retrieve", "retrieve")]
    scenario = sites.busy() | {"duration": None, "warmup": 0, "demand": {"orders": orders}}
    assert run_answer(analysis.run(scenario)).headline == "Some orders could not be done."


@pytest.mark.parametrize("mine", ["charts", "charts/stock.png", "locations.csv"])
def test_a_users_file_in_the_way_is_refused_before_the_run(mine, tmp_path):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(ScenarioError, match="will not replace"):
        analysis.run(sites.busy(), out=tmp_path, progress=lambda _: pytest.fail("it ran"))


def test_every_chart_and_map_is_a_file_and_in_the_page(busy, visit):
    _, folder = busy
    names = {path.stem for path in (folder / "charts").iterdir()}
    assert {f"charts/{name}.png" for name in names} == {f for f in RUN_FILES if "/" in f}
    page = visit(folder)
    shown = page.evaluate("[...document.querySelectorAll('figure')].map((figure) => figure.id)")
    assert set(shown) == {f"picture-{name}" for name in names}
    page.click("#picture-stock button")
    assert page.is_visible("dialog img")


def test_names_stay_text_and_the_page_fits_a_phone(busy, visit):
    page = visit(busy[1])
    assert page.inner_text(".about b") == sites.NAME
    assert page.title().startswith(sites.NAME)
    assert {sites.SKU, sites.FLOW} <= set(page.locator("tbody th").all_inner_texts())
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_locations_csv_runs_from_the_first_stock_to_the_last(busy):
    result, folder = busy
    table = pl.read_csv(folder / "locations.csv")
    assert table.columns == ["time_s", "location", "stock", "slots", "availability"]
    assert not table.select("time_s", "location").is_duplicated().any()
    totals = table.group_by("time_s").agg(pl.sum("stock")).sort("time_s")
    assert totals.row(0) == (0, result.summary["stock_start"])
    assert totals.row(-1) == (3600, result.summary["stock_end"])
    assert table["availability"].is_between(0, 1).all()


def test_the_parts_of_a_service_time_add_up(busy):
    result, _ = busy
    parts = service_parts(result.records)
    assert parts.keys() == result.summary["flows"].keys()
    for name, seconds in parts.items():
        assert seconds.sum() == pytest.approx(result.summary["flows"][name]["service_time_mean_s"])
    assert parts[sites.FLOW][-1] == pytest.approx(20)  # 10 s at either end


def test_the_deadline_chart_has_a_mark_for_each_truck(busy):
    result, _ = busy
    ((name, (released, shares)),) = deadline_shares(result.records).items()
    assert name == sites.FLOW
    assert set(np.diff(released)) == {600}
    assert np.mean(shares <= 1) == result.summary["flows"][name]["on_time"]


def test_a_policys_path_stays_out_of_the_page(tmp_path):
    policy = tmp_path / "mine.py"
    policy.write_text("class Mine: ...")
    site = load_site(sites.roomy(), {"policy.dispatch": f"{policy}:Mine"})
    assert dict(main_settings(site))["Policies"] == "dispatch Mine, routing fastest"


@pytest.mark.parametrize(
    ("changes", "headline"),
    [
        ({"duration": 8}, "No order was finished."),
        ({"duration": 4}, "No order was released."),
        ({"warmup": "1h"}, "No order was finished after the warm-up."),
    ],
)
def test_a_run_that_measured_nothing_says_so(changes, headline, tmp_path, visit):
    order = {"time": 5, "type": "move", "from": "I1", "to": "O1"}
    scenario = sites.roomy() | {"duration": None, "demand": {"orders": [order]}} | changes
    analysis.run(scenario, out=tmp_path)
    page = visit(tmp_path)
    assert page.inner_text("h1") == headline
    assert not re.search(r"\b(nan|inf|none|undefined)\b", page.inner_text("main"), re.IGNORECASE)


def test_the_clip_plays_the_chosen_stretch(tmp_path):
    analysis.run(sites.roomy(), {"duration": 700}, out=tmp_path, replay="10min..603s", gif=True)
    assert "from 00:10:00 to 00:10:03" in text_of(tmp_path)
    with Image.open(tmp_path / "replay.gif") as clip:
        first = np.array(clip.convert("RGB"))
        clip.seek(clip.n_frames - 1)
        moved = (np.array(clip.convert("RGB")) != first).any(axis=2)
        assert clip.n_frames > 20
    assert moved[: -len(moved) // 5].any()  # above the clock


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replay": "soon"}, "--replay: expected a stretch of time"),
        ({"replay": "2h..1h"}, "--replay: expected an end after the start"),
        ({"replay": "40d..41d"}, "the run ends at 30 d"),
        ({"replay": "0..20d"}, "with 8 vehicles a page holds at most 5.8 d"),
        ({"gif": True, "plots": False}, "leave out --no-plots"),
    ],
)
def test_a_replay_that_cannot_be_shown_is_refused_before_the_run(options, message):
    with pytest.raises(ScenarioError, match=message):
        analysis.run(sites.roomy(), {"duration": "30d"}, **options)
