"""Each case measures one piece of work, and gives rows of figure, result and target."""

from __future__ import annotations

import json
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks import workloads
from benchmarks.measure import NEUROHAUL, Measured, fastest, measure, run_ours, run_peer
from scenarios import POLICY_NAMES

Rows = Iterator[tuple[str, str, str]]
TINY_RUN = (*NEUROHAUL, "run", "six_locations", "--no-plots")
COMMANDS = (
    "list",
    "new",
    "check demo --out floor",
    "run demo",
    "explain demo --order 4",
    "compare routing_demo --vary policy.routing=shortest,fastest",
    "size routing_demo --target 'service_time_p95_s<=150'",
    "capacity routing_demo",
    "train routing_demo --part dispatch --out policy.yaml",
)


def _versus(figure: str, ours: float, theirs: float, target: str = "", digits: int = 0) -> Rows:
    yield figure, f"{ours:,.{digits}f} / {theirs:,.{digits}f} = {ours / theirs:.2f}", target


def _against_peer(ours: Measured, peer: Measured, speed: str, memory: str) -> Rows:
    yield from _versus("Orders finished", ours["orders_completed"], peer["orders_completed"])
    yield from _versus("Orders a CPU second", ours.orders_per_cpu_s, peer.orders_per_cpu_s, speed)
    yield from _versus(
        "CPU s of the whole process", ours.process_cpu_s, peer.process_cpu_s, digits=1
    )
    yield from _versus("Peak MB", ours.peak_mb, peer.peak_mb, memory)
    yield from _versus(
        "Mean service time, s", ours["service_time_mean_s"], peer["service_time_mean_s"]
    )


def slapstack(cache: Path) -> Rows:
    """WEPA, the first 78 hours, 40 vehicles: Neurohaul / SLAPStack 0.1.1.

    - SLAPStack has no traffic. Ours is on, so vehicles queue at docks and go round each other.
    - Our vehicles drive to added bays when idle; SLAPStack's stay where they finish.
    - We score every lane with the default neuron and dispatch by optimal assignment. SLAPStack
      takes the closest open location and the nearest vehicle, and retrieves the oldest batch.
    - SLAPStack keeps a lane to one SKU, and places the first stock by popularity over the whole
      log. We may mix SKUs in a lane, and place the first stock by the storage policy.
    - SLAPStack's own distance counts aisles in cells, not metres. Its driving time does not, so
      the metres here are that time at 2 m/s.
    """
    scenario = workloads.wepa(cache)
    ours, peer = fastest(
        lambda: run_ours(scenario, "duration=78h"),
        lambda: run_peer(cache, "slapstack", str(78 * 3600)),
    )
    yield from _against_peer(ours, peer, "at least 20", "at most 0.25")
    alike = run_ours(scenario, "duration=78h", "policy.storage=closest", "policy.routing=free_flow")
    metres = (run["distance_m"] / run["orders_completed"] for run in (alike, peer))
    yield from _versus(
        "Metres an order, with `closest` and `free_flow`",
        next(metres),
        next(metres),
        "0.75 to 1.25",
    )


def simulatte(cache: Path) -> Rows:
    """314 nodes, one-way aisles, 20 vehicles, the same 3,000 orders: Neurohaul / simulatte 0.17.0.

    - simulatte locks one node at a time, with its path check off, and can deadlock on other floors.
      We book whole trips, and keep vehicle bodies apart.
    - Both accelerate and brake at 1 m/s2. simulatte starts every edge from rest; we drive a
      straight run without stopping.
    - simulatte dispatches round robin and sends a vehicle back to its own parking place. We
      dispatch by optimal assignment and park where work is likely.
    """
    scenario = workloads.one_way_hall(cache)
    ours, peer = fastest(lambda: run_ours(scenario), lambda: run_peer(cache, "simulatte", scenario))
    yield from _against_peer(ours, peer, "at least 40", "")


def fleet(cache: Path) -> Rows:
    """1,000 vehicles / 50 vehicles, about 70% busy, on a map of 38,756 cells."""
    large = run_ours(workloads.shelf_hall(cache, 1000, 14_000, hours=1))
    small, long = (run_ours(workloads.shelf_hall(cache, 50, 650, hours)) for hours in (1, 20))

    def per_edge(run: Measured) -> float:
        return float(run["cpu_s"] / run["edges_driven"] * 1e6)

    yield from _versus("Utilization", large["utilization"], small["utilization"], "both 0.7", 2)
    yield from _versus(
        "CPU µs an edge, an hour each", per_edge(large), per_edge(small), "at most 5", 1
    )
    yield from _versus("The same, the 50 for 20 hours", per_edge(large), per_edge(long), digits=1)
    yield "Peak MB with 1,000 vehicles", f"{large.peak_mb:,.0f}", "under 2,000"


def _cost(figure: str, run: Measured, usual: Measured, target: str) -> Rows:
    yield from _versus(figure, 1e6 / run.orders_per_cpu_s, 1e6 / usual.orders_per_cpu_s, target)


def growth(cache: Path) -> Rows:
    """CPU µs for each finished order in a rack hall with 12 vehicles: a variant / 48 hours."""
    scenario = workloads.rack_hall(cache)
    served = run_ours(scenario, "duration=12h", "demand.scale=4")["throughput_per_h"]
    scale = 2 * served / run_ours(scenario)["offered_per_h"]
    usual, long, flooded = fastest(
        lambda: run_ours(scenario),
        lambda: run_ours(scenario, "duration=480h"),
        lambda: run_ours(scenario, f"demand.scale={scale:.2f}"),
    )
    yield from _cost("Ten times the duration", long, usual, "at most 1.2")
    yield from _cost("Twice the demand that the fleet can serve", flooded, usual, "at most 2")
    yield from _versus(
        "Orders offered / served there", flooded["offered_per_h"], flooded["throughput_per_h"]
    )


def effects(cache: Path) -> Rows:
    """CPU µs for each finished order in the rack hall, over 4 days: every effect on / none.

    The effects: acceleration, turning, a loaded speed, random handling, batteries, breakdowns and
    a closure.
    """
    scenario = workloads.rack_hall(cache)
    settings = [f"{key}={json.dumps(value)}" for key, value in workloads.EVERY_EFFECT.items()]
    real, plain = fastest(
        lambda: run_ours(scenario, "duration=4d", *settings),
        lambda: run_ours(scenario, "duration=4d"),
    )
    yield from _cost("Every effect on", real, plain, "at most 4")


def studies(cache: Path) -> Rows:
    """`compare` on the rack hall: 100 runs of 48 hours, and many of 30 minutes on one job."""
    compare = (*NEUROHAUL, "compare", str(workloads.rack_hall(cache)), "--no-plots")
    one, two = (measure(*compare, "--replications=100", f"--jobs={jobs}") for jobs in (1, 2))
    yield from _versus("Wall s, one job / two", one.wall_s, two.wall_s, "at least 1.7", 1)
    short = (*compare, "--set=duration=30min", "--jobs=1")
    many, few = (measure(*short, f"--replications={runs}") for runs in (1000, 100))
    yield from _versus("Peak MB, 1,000 runs / 100", many.peak_mb, few.peak_mb, "at most 1.2")


def policies(cache: Path) -> Rows:
    """CPU µs for each finished order in the rack hall: one other policy / the defaults."""
    scenario = workloads.rack_hall(cache)
    usual = run_ours(scenario)
    for part, names in POLICY_NAMES.items():
        for name in names[1:]:
            other = run_ours(scenario, f"policy.{part}={name}")
            yield from _cost(f"`{part}: {name}`", other, usual, "")


def calls(cache: Path) -> Rows:
    """Wall time of each command with its pictures, on all cores, and of a Gymnasium step."""
    for line in COMMANDS:
        yield f"`{line}`", f"{measure(*NEUROHAUL, *shlex.split(line)).wall_s:.1f} s", ""
    steps = measure(sys.executable, Path(__file__).with_name("gym_steps.py"))
    yield "`StorageEnv.step` on `steady`, with its two orders", f"{steps['step_us']:.0f} µs", ""


def startup(cache: Path) -> Rows:
    """Wall ms, the median of seven: a command / importing simpy, numpy, networkx and numba."""
    commands = [
        (sys.executable, "-c", "import simpy, numpy, networkx, numba"),
        (*NEUROHAUL, "--help"),
        TINY_RUN,
    ]
    rounds = [[measure(*command).wall_s * 1000 for command in commands] for _ in range(7)]
    imports, help_page, tiny = map(median, zip(*rounds, strict=True))
    yield from _versus("`--help`", help_page, imports, "at most 0.5")
    yield from _versus("`run six_locations --no-plots`", tiny, imports, "at most 3.5")


def first_run(cache: Path) -> Rows:
    """Wall seconds of a tiny run, starting with no compiled kernel."""
    with tempfile.TemporaryDirectory() as kernels:
        for which in ("First", "Second"):
            run = measure(*TINY_RUN, variables={"NUMBA_CACHE_DIR": kernels})
            yield f"{which} run", f"{run.wall_s:.1f}", ""


CASES: dict[str, Callable[[Path], Rows]] = {
    case.__name__: case
    for case in (
        slapstack, simulatte, fleet, growth, effects, studies, policies, calls, startup, first_run,
    )
}  # fmt: skip
