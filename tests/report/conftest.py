import os
import shutil

import pytest

import analysis
from benchmarks.report import chromium
from tests.report import sites


@pytest.fixture(scope="session")
def busy(tmp_path_factory):
    """The result of a run with a replay from the middle, and its folder."""
    folder = tmp_path_factory.mktemp("busy")
    return analysis.run(sites.busy(), out=folder, trace=True, replay="10min..50min"), folder


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        if os.environ.get("CI"):
            pytest.fail("CI must install chromium")
        pytest.skip("there is no `chromium` on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open a folder's report. The test fails on any error, alert or request that the page makes."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 900}), []
    opened = set()

    def requested(request):
        if request.url not in opened and not request.url.startswith(("data:", "blob:")):
            faults.append(request.url)

    page.on("request", requested)
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))

    def open_report(folder):
        opened.add(address := (folder / "report.html").as_uri())
        page.goto(address)
        page.evaluate("async () => { window.replay = await window.neurohaul?.player }")
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
        return page

    yield open_report
    page.close()
    assert faults == []
