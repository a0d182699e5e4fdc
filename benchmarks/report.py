"""What the report costs, and how smoothly its replay plays.

python -m benchmarks.report             # 200 busy vehicles in a generated hall
python -m benchmarks.report SCENARIO
"""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

import analysis

_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
_FRAMES_A_SECOND = """async (seconds) => {
    const player = await neurohaul.player;
    player.view.canvas.scrollIntoView();
    player.choose(0);
    player.setPlaying(true);
    const before = player.frames;
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return (player.frames - before) / seconds;
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """The headless Chromium on PATH, with no GPU."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--disable-{part}" for part in _QUIET]
        )


def crowded_hall() -> dict[str, Any]:
    aisles = ["." * 160] * 3
    racks = [".SS." * 40] * 12
    docks = "###I####O#" * 16
    grid = [docks, *aisles, *racks, *aisles, *racks, *aisles, *racks, *aisles, "P" * 160]
    return {
        "name": "Crowded hall",
        "duration": "20min",
        "layout": {"grid": "\n".join(grid), "cell_size": 1.4},
        "storage": {"levels": 2},
        "policy": {"storage": "random"},
        "fleet": {"count": 200, "speed": 1.5, "load_time": 10, "unload_time": 10},
        "demand": {"products": [{"name": "box", "skus": 50, "rate": "2000/h", "dwell": "1h"}]},
    }


def play(page: Path, seconds: float = 10) -> tuple[float, float]:
    """Frames a second, and the CPU seconds that all the browser's processes spend on one."""
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        tab.goto(page.as_uri())
        tab.evaluate(_FRAMES_A_SECOND, 2)  # loading is not counted
        system = browser.new_browser_cdp_session()

        def cpu() -> float:
            processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
            return float(sum(process["cpuTime"] for process in processes))

        before = cpu()
        frames = tab.evaluate(_FRAMES_A_SECOND, seconds)
        return frames, (cpu() - before) / (frames * seconds)


def measure(scenario: str | dict[str, Any], folder: Path) -> None:
    started = time.process_time()
    result = analysis.run(scenario)
    result.save(folder, plots=False)
    ran = time.process_time()
    result.save(folder)
    pictures = time.process_time() - ran
    page = folder / "report.html"
    frames, frame_cpu = play(page)
    print(f"Run: {ran - started:.1f} CPU s, with {result.summary['vehicles']} vehicles")
    print(
        f"Saving it again with the report: {pictures:.1f} CPU s, {pictures / (ran - started):.1%}"
    )
    print(f"report.html: {page.stat().st_size / 1e6:.1f} MB")
    print(f"Replay: {frames:.0f} frames a second, at {1000 * frame_cpu:.0f} CPU ms each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1] if len(sys.argv) > 1 else crowded_hall(), Path(scratch))
