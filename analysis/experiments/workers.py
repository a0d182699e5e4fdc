"""Where runs take place: in this process, on local cores, or on a Dask cluster.

A worker is sent everything that a run needs and reads no file. The layout and the order log travel
as separate parcels, which a worker unpacks once, since the simulator keeps its compiled floor for
as long as it sees the same layout object.
"""

from __future__ import annotations

import json
import pickle
import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol

import sim
from analysis.experiments.fingerprints import part_fingerprint, source_fingerprint
from analysis.experiments.trials import Failure, StudyError, Trial, Work
from analysis.sites import with_run_settings
from scenarios import ScenarioError
from scenarios.site import Layout, ListedOrders

Job = tuple[str, Trial]  # with its key
Answer = tuple[str, str | Failure]  # the key, and the result as JSON text


class Workers(Protocol):
    def perform(self, work: Work, jobs: Sequence[Job]) -> Iterator[Answer]:
        """Give each answer as soon as it is there."""

    def close(self) -> None: ...


class ThisProcess:
    def perform(self, work: Work, jobs: Sequence[Job]) -> Iterator[Answer]:
        return (_attempt(work, key, trial) for key, trial in jobs)

    def close(self) -> None:
        pass


class LocalCores:
    def __init__(self, count: int) -> None:
        self._count = count

    def perform(self, work: Work, jobs: Sequence[Job]) -> Iterator[Answer]:
        return self._in_parallel(work, jobs) if len(jobs) > 1 else ThisProcess().perform(work, jobs)

    def _in_parallel(self, work: Work, jobs: Sequence[Job]) -> Iterator[Answer]:
        from concurrent.futures import BrokenExecutor

        from joblib import Parallel, delayed

        # One run to a batch, or a finished run would wait for others before it is stored.
        pool = Parallel(self._count, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="joblib")  # of runs that Ctrl-C cancels
                yield from pool(delayed(_in_child)(work, key, *_pack(trial)) for key, trial in jobs)
        except BrokenExecutor:
            raise StudyError(
                "a worker process died, perhaps for want of memory. Finished runs are stored: "
                "give the command again, with fewer --jobs"
            ) from None

    def close(self) -> None:
        pass  # joblib keeps its processes for the next study, and ends them when they idle


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ScenarioError(
                "--cluster needs Dask: install Neurohaul's `cluster` extra"
            ) from None
        connect: Any = Client
        try:
            self._client = connect(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ScenarioError(
                f"--cluster {address}: no Dask scheduler answers ({error})"
            ) from None
        self._sent: dict[str, Any] = {}
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise

    def perform(self, work: Work, jobs: Sequence[Job]) -> Iterator[Answer]:
        import distributed

        waiting, trials = iter(jobs), {}
        as_completed: Any = distributed.as_completed
        running = as_completed(loop=self._client.loop)

        def submit(count: int) -> None:
            for key, trial in islice(waiting, count):
                light, *parcels = _pack(trial)
                sent = map(self._send, parcels)
                future = self._client.submit(_unpacked, work, key, light, *sent, pure=False)
                trials[future.key] = key, trial
                running.add(future)

        submit(4 * sum(self._client.nthreads().values()) or 4)
        for future in running:
            key, trial = trials.pop(future.key)
            try:
                answer = future.result()
            except Exception as error:  # the run killed its workers, or the cluster went away
                answer = key, Failure(trial.label, trial.seed, f"{type(error).__name__}: {error}")
            yield answer
            submit(1)

    def close(self) -> None:
        self._client.close()

    def _send(self, parcel: _Parcel) -> Any:
        if parcel.key not in self._sent:
            self._sent[parcel.key] = self._client.scatter(parcel, broadcast=True, hash=False)
        return self._sent[parcel.key]

    def _check_workers(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=30)
            same = set(self._client.run(source_fingerprint).values()) == {source_fingerprint()}
        except TimeoutError:
            raise StudyError(f"the cluster at {address} has no workers") from None
        except Exception as error:
            raise StudyError(f"the workers at {address} cannot load Neurohaul: {error}") from None
        if not same:
            raise StudyError(f"the workers at {address} have another version of Neurohaul")


@dataclass(frozen=True)
class _Parcel:
    key: str
    data: bytes

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<parcel {self.key}>"


@lru_cache(maxsize=8)
def _wrap(part: Layout | ListedOrders) -> _Parcel:
    return _Parcel(part_fingerprint(part), pickle.dumps(part))


@lru_cache(maxsize=8)
def _unwrap(parcel: _Parcel) -> Any:
    return pickle.loads(parcel.data)


def _pack(trial: Trial) -> tuple[Any, ...]:
    emptied: dict[str, Any] = {"layout": None, "listed": None, "source": None}
    light = pickle.dumps(replace(trial, site=replace(trial.site, **emptied)))
    return light, _wrap(trial.site.layout), _wrap(trial.site.listed)


def _unpacked(work: Work, key: str, light: bytes, layout: _Parcel, listed: _Parcel) -> Answer:
    trial = pickle.loads(light)
    site = replace(trial.site, layout=_unwrap(layout), listed=_unwrap(listed))
    return _attempt(work, key, replace(trial, site=site))


def _in_child(*arguments: Any) -> Answer:
    """A child process shares the command's stdout, which is for results alone."""
    with redirect_stdout(sys.stderr):
        return _unpacked(*arguments)


def _attempt(work: Work, key: str, trial: Trial) -> Answer:
    try:
        return key, json.dumps(work(with_run_settings(trial.site, seed=trial.seed)))
    except (ScenarioError, sim.PolicyError) as error:
        return key, Failure(trial.label, trial.seed, str(error), isinstance(error, ScenarioError))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        text = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        return key, Failure(trial.label, trial.seed, text)
