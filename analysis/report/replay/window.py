"""Which stretch of a run the replay holds."""

from __future__ import annotations

import math

from analysis import wording
from analysis.figures.times import DAY
from scenarios import ScenarioError
from scenarios.schema.demand import read_window
from scenarios.site import Site

Window = str | tuple[float | str, float | str]

# About four million moves: what a page can hold and still be sent by mail.
MOST_VEHICLE_SECONDS = 4_000_000
LONGEST = 14 * DAY


def replay_window(site: Site, window: Window) -> tuple[float, float]:
    """`2h..3h` in seconds. Refuses before the run what could not be shown after it."""
    try:
        return _within_limits(site, *read_window(window))
    except ScenarioError as error:
        raise ScenarioError(f"--replay: {error.message}") from None


def _within_limits(site: Site, start: float, end: float) -> tuple[float, float]:
    duration, vehicles = site.scenario.duration, site.scenario.fleet.count
    longest = min(MOST_VEHICLE_SECONDS / vehicles, LONGEST)
    if duration is not None and start >= duration:
        raise ScenarioError(
            f"it starts at {wording.span(start)}, but the run ends at {wording.span(duration)}"
        )
    end = min(start + longest if end == math.inf else end, duration or math.inf)
    if end - start > longest + 1e-6:
        raise ScenarioError(
            f"with {wording.count(vehicles, 'vehicle')} a page holds at most "
            f"{wording.span(longest)}; choose a shorter stretch, or use --trace for every move"
        )
    return start, end
