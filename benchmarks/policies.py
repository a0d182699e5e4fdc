"""The neurons against the textbook rules, in mean service time on demand that they never saw.

    python -m benchmarks.policies [STUDY ...] [--wepa SCENARIO] [--train]

The studies are compared over paired replications. WEPA is trained on its first two weeks, and
compared week by week on the rest. `--train` first writes the bundled policy files anew.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml

import analysis
import scenarios
import sim
from analysis.figures.times import Floats
from analysis.studies.samples import Sampling
from analysis.studies.statistics import paired_difference
from scenarios.catalogue import POLICY_FOLDER
from scenarios.site import OrderType, Site
from sim.demand import draw_demand

STUDIES = ("steady", "seasonal", "congested")
FIGURE = "service_time_mean_s"
RULES = ("closest", "least_loaded", "abc", "duration_of_stay")
PARTS = {"storage": "storage", "all": "storage,dispatch,routing"}
DEFAULT, TRAINED, PLAIN, ALL = "default neuron", "trained storage", "plain", "all trained"
TRAINING_WINDOW = "0d..14d"


def files_of(name: str) -> dict[str, Path]:
    kinds = PARTS if name in STUDIES else ["storage"]
    return {kind: POLICY_FOLDER / f"{name}-{kind}.yaml" for kind in kinds}


def train(name: str, site: Site, generations: int | None) -> None:
    """In this process, so that its CPU time can be set against that of a run."""
    judge_on = "14d..17d" if site.scenario.demand.log else None  # `measure` judges the rest
    sim.simulate(site)  # compiles
    start = time.process_time()
    sim.simulate(site)
    one_run = time.process_time() - start
    for kind, file in files_of(name).items():
        start = time.process_time()
        result = analysis.train(
            site, PARTS[kind], generations=generations, judge_on=judge_on, jobs=1
        )
        runs = (time.process_time() - start) / one_run
        header = f"# {PARTS[kind]} trained on {name}, for {len(result.generations)} generations.\n"
        file.write_text(header + yaml.safe_dump(result.policy, sort_keys=False), encoding="utf-8")
        print(f"{file.name} took the CPU time of {runs:.0f} runs.", flush=True)


def measure(name: str, site: Site, options: argparse.Namespace) -> dict[str, Floats]:
    files = files_of(name)
    policies: dict[str, object] = {rule: {"storage": rule} for rule in options.rules}
    policies |= {DEFAULT: {"storage": "neuron"}, TRAINED: str(files["storage"])}
    if "all" in files:
        policies |= {PLAIN: {"storage": "closest", "dispatch": "nearest"}, ALL: str(files["all"])}
    result = analysis.compare(
        site,
        {"policy": list(policies.values())},
        replications=options.replications,
        jobs=options.jobs,
        out=options.out and options.out / name,
        plots=False,
    )
    sampling = Sampling(result.basis, result.replications)
    values = (sampling.values(variant.runs, FIGURE) for variant in result.variants)
    return dict(zip(policies, values, strict=True))


def change(values: Floats, baseline: Floats) -> str:
    gap, base = paired_difference(values, baseline), np.nanmean(baseline)
    mean, low, high = (
        (x if x is not None else np.nan) / base for x in (gap.mean, gap.low, gap.high)
    )
    return f"{mean:+.1%} ({low:+.1%} to {high:+.1%})"


def cells(values: dict[str, Floats]) -> Iterator[tuple[str, str]]:
    for label, each in values.items():
        name = "closest + nearest + fastest" if label == PLAIN else label
        yield name, f"{np.nanmean(each):,.1f} s"
    best = min((rule for rule in RULES if rule in values), key=lambda r: np.nanmean(values[r]))
    for label, policy, rival in (
        ("default against closest", DEFAULT, "closest"),
        ("trained against closest", TRAINED, "closest"),
        ("trained against the best rule", TRAINED, best),
        ("trained against default", TRAINED, DEFAULT),
        ("all against closest + nearest + fastest", ALL, PLAIN),
        ("all against trained storage", ALL, TRAINED),
    ):
        if policy in values and rival in values:
            yield label, change(values[policy], values[rival])


def dock_queueing(site: Site) -> float:
    """The mean wait if each dock had only its own handling to do, with vehicles always at hand."""
    demand, fleet, waits = draw_demand(site), site.scenario.fleet, []
    stores = demand.type == OrderType.STORE
    docks = np.where(stores, demand.origin, demand.destination)
    handling = np.where(stores, fleet.load_time.mean, fleet.unload_time.mean)
    for dock in np.unique(docks):
        arrives, takes = demand.time[docks == dock], handling[docks == dock]
        ahead = np.cumsum(takes) - takes - arrives  # Lindley's recursion, unrolled
        waits.append((ahead - np.minimum.accumulate(ahead))[arrives >= site.scenario.warmup])
    return float(np.concatenate(waits).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description="The neurons against the textbook rules.")
    parser.add_argument("studies", nargs="*", help=f"of {', '.join(STUDIES)}; with no --wepa, all")
    parser.add_argument("--wepa", type=Path, help="a scenario with the whole WEPAStacks log")
    parser.add_argument("--judge-on", default="14d..", help="WEPA's stretch (%(default)s)")
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--generations", type=int)
    parser.add_argument("--replications", type=int, default=20)
    parser.add_argument("--rules", type=lambda text: text.split(","), default=RULES)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the runs here, to resume")
    options = parser.parse_args()
    names = options.studies or ([] if options.wepa else STUDIES)
    sites = {name: [scenarios.load(name)] * 2 for name in names}
    if options.wepa:
        windows = TRAINING_WINDOW, options.judge_on
        sites["wepa"] = [scenarios.load(options.wepa, {"demand.window": w}) for w in windows]
    columns = {}
    for name, (training, held_out) in sites.items():
        if options.train:
            train(name, training, options.generations)
        columns[name] = dict(cells(measure(name, held_out, options)))
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for label in dict.fromkeys(label for column in columns.values() for label in column):
        print(f"| {label} | {' | '.join(column.get(label, '') for column in columns.values())} |")
    if options.wepa:
        print(
            f"\nOn WEPA, the docks alone impose a wait of {dock_queueing(sites['wepa'][1]):.0f} s."
        )


if __name__ == "__main__":
    main()
