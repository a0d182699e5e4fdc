"""Runs batches of trials. Results do not depend on where, or in what order, the runs took place."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

import scenarios
from analysis.experiments.fingerprints import site_fingerprint
from analysis.experiments.outcome import Outcome, measure, measure_start
from analysis.experiments.store import Store
from analysis.experiments.trials import Failure, Trial, Work, replication_seeds
from analysis.experiments.workers import Cluster, LocalCores, ThisProcess, Workers
from analysis.figures.warmup import cut_off
from analysis.sites import has_auto_warmup, with_run_settings
from scenarios import ScenarioError
from scenarios.site import Site

StudyProgress = Callable[[float, str], None]  # the share of a batch that is done, and its name
PILOT_RUNS = 5


class Runner:
    """Use as `with Runner(...) as runner`. With a `folder`, a later runner resumes from it."""

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        progress: StudyProgress | None = None,
    ) -> None:
        self._workers = _workers(jobs, cluster)
        self._store = Store(None if folder is None else Path(folder).expanduser())
        self._progress = progress or (lambda share, task: None)
        self.failures: list[Failure] = []  # of all batches so far
        self.simulated = 0  # runs that were not found in the store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()
        self._store.close()

    def outcomes(
        self, trials: Sequence[Trial], task: str = "Simulating"
    ) -> list[Outcome | Failure]:
        """Each trial's figures, in the order of `trials`."""
        results = self._results(trials, measure, task)
        return [r if isinstance(r, Failure) else Outcome.from_json(r) for r in results]

    def run(self, trials: Sequence[Trial], work: Work, task: str = "Simulating") -> list[Any]:
        """What `work` makes of each trial's site, or a Failure, in the order of `trials`."""
        return list(self._results(trials, work, task))

    def settle_warmup(self, sites: Sequence[Site], runs: int = PILOT_RUNS) -> float | None:
        """The one cut-off for all sites with `warmup: auto`: the latest that any of them needs."""
        sites = [with_run_settings(site, warmup=0.0) for site in sites if has_auto_warmup(site)]
        trials = [
            Trial(site, seed, "a run to find the warm-up")
            for site in sites
            for seed in replication_seeds(site.scenario.seed, runs, "warm-up")
        ]
        pilots = self.run(trials, measure_start, "Finding the warm-up")
        steady, growing = [0.0], [0.0]
        for index, site in enumerate(sites):
            own = [p for p in pilots[index * runs :][:runs] if not isinstance(p, Failure)]
            if own:
                end = min(pilot["end"] for pilot in own)
                cut = cut_off(site, [np.array(pilot["curve"]) for pilot in own], end)
                # An overloaded site never settles, so it must not decide for those that do.
                (growing if any(pilot["overloaded"] for pilot in own) else steady).append(cut)
        return max(steady if len(steady) > 1 else growing) if sites else None

    def _results(self, trials: Sequence[Trial], work: Work, task: str) -> Iterator[Any]:
        prints = {site: site_fingerprint(site) for site in {trial.site for trial in trials}}
        name = f"{work.__module__}.{work.__qualname__}"
        keys = [f"{name}/{prints[trial.site]}/{trial.seed}" for trial in trials]
        wanted = dict(zip(keys, trials, strict=True))
        missing = [(key, trial) for key, trial in wanted.items() if self._store.get(key) is None]
        failed: dict[str, Failure] = {}
        self._progress(1 - len(missing) / max(len(wanted), 1), task)
        answers = self._workers.perform(work, missing) if missing else iter(())
        for done, (key, answer) in enumerate(answers, 1 + len(wanted) - len(missing)):
            if isinstance(answer, Failure):
                failed[key] = answer
            else:
                self._store.put(key, answer)
            self.simulated += 1
            self._progress(done / len(wanted), task)
        self.failures += [failed[key] for key in wanted if key in failed]
        # Read back from the store, a new result is the same to the last bit as a resumed one.
        return (failed.get(key) or json.loads(self._store.get(key) or "") for key in keys)


def with_warmup(site: Site, warmup: float | None) -> Site:
    """Put what `Runner.settle_warmup` found in the place of `auto`."""
    if warmup is None or not has_auto_warmup(site):
        return site
    return scenarios.vary(site, {"warmup": warmup})


def _workers(jobs: int | None, cluster: str | None) -> Workers:
    if jobs is not None and jobs < 1:
        raise ScenarioError(f"--jobs: expected 1 or more, got {jobs}")
    if cluster:
        return Cluster(cluster)
    if jobs == 1:
        return ThisProcess()
    from joblib import cpu_count

    cores = cpu_count()
    # More processes than cores gain nothing, and each takes its own memory.
    count = min(jobs or cores, max(cores, 2))
    return LocalCores(count) if count > 1 else ThisProcess()
