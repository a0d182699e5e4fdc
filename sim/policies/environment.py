"""The storage decision as a Gymnasium environment. It needs the extra `gym`."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

import scenarios
from scenarios.site import Site
from sim.clock import SECOND
from sim.model import Model
from sim.policies import inputs, make_policy
from sim.policies.senses import Senses
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.policies.view import Warehouse
from sim.records import Recording, Records
from sim.stock import NONE

Observation = NDArray[np.float32]

_GREATEST_INPUT = 1000.0
_MINUTE = 60 * SECOND


class _Question(NamedTuple):
    values: Observation
    has_room: NDArray[np.bool_]
    closest: int
    sku: str
    time: int


class _Abandoned(Exception):
    """Unwinds a run whose episode is over."""


class _Episode:
    """A run in a thread of its own, which stands still while the agent decides."""

    def __init__(self, site: Site, names: list[str]) -> None:
        self.names = names
        self.questions = SimpleQueue[_Question | Records | BaseException]()
        self.answers = SimpleQueue[int | None]()
        self.model = Model(site, Recording(), lambda warehouse: _Agent(warehouse, self))
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            self.questions.put(self.model.run())
        except BaseException as error:
            self.questions.put(error)

    def next_stop(self) -> _Question | Records:
        stop = self.questions.get()
        if isinstance(stop, BaseException):
            raise stop
        return stop

    def abandon(self) -> None:
        self.answers.put(None)
        self._thread.join()


class _Agent(StoragePolicy):
    def __init__(self, warehouse: Warehouse, episode: _Episode) -> None:
        super().__init__(warehouse)
        self._episode, self._senses = episode, Senses(warehouse)
        self._for_first_stock: StoragePolicy = make_policy(warehouse, "storage")

    def choose(self, request: StorageRequest) -> int:
        metres, room = self._senses.look(request), request.has_room
        if request.origin == NONE:
            return self._for_first_stock.choose(request)
        values = self._senses.values(self._episode.names).clip(0, _GREATEST_INPUT)
        question = _Question(
            values.astype(np.float32, order="C"),
            room.copy(),
            int(np.where(room, metres, np.inf).argmin()),
            self.warehouse.demand.skus[request.sku],
            self.warehouse.clock.now,
        )
        self._episode.questions.put(question)
        if (location := self._episode.answers.get()) is None:
            raise _Abandoned
        self._senses.chose(location)
        return location


class StorageEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a run, and a step chooses a location for one load.

    The observation has a row for each of `locations` and a column for each of `input_names`. The
    reward is minus the minutes that orders have spent open since the step before, so an episode's
    rewards add up to minus its total service time. An action that the mask forbids is replaced by
    the closest location with room.
    """

    def __init__(
        self, scenario: str | Path | Site = "demo", overrides: Mapping[str, object] | None = None
    ) -> None:
        site = scenario if isinstance(scenario, Site) else scenarios.load(scenario)
        self.site = scenarios.vary(site, overrides or {})
        self.locations = [at.name for at in self.site.layout.locations]
        if not self.locations:
            raise scenarios.ScenarioError("there is no storage location to choose", ("layout",))
        self.input_names = list(inputs.STORAGE)
        shape = len(self.locations), len(self.input_names)
        self.observation_space = gymnasium.spaces.Box(0, _GREATEST_INPUT, shape, np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(self.locations))
        self.records: Records | None = None  # of the last episode that ran to its end
        self._episode: _Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, the demand is that of `neurohaul run --seed`."""
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        episode = _Episode(scenarios.vary(self.site, {"seed": seed}), self.input_names)
        stop = episode.next_stop()
        if isinstance(stop, Records):
            raise scenarios.ScenarioError("the run stores no load, so there is nothing to decide")
        self._episode, self._question, self._charged = episode, stop, 0
        return stop.values, self._info()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if not self.action_space.contains(action):
            raise ValueError(
                f"expected a location from 0 to {len(self.locations) - 1}, got {action}"
            )
        episode, self._episode = self._episode, None
        allowed = bool(self._question.has_room[action])
        episode.answers.put(int(action) if allowed else self._question.closest)
        stop = episode.next_stop()
        if isinstance(stop, Records):
            self.records = stop
            self._question = self._question._replace(time=round(stop.end * SECOND))
        else:
            self._episode, self._question = episode, stop
        before, self._charged = self._charged, episode.model.order_time()
        over, cut_short = self._episode is None, self.site.scenario.duration is not None
        return (
            self._question.values.copy(),
            (before - self._charged) / _MINUTE,
            over and not cut_short,
            over and cut_short,
            self._info() | {"replaced": not allowed},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """The locations that may take the load."""
        return self._question.has_room.copy()

    def close(self) -> None:
        if self._episode:
            self._episode.abandon()
            self._episode = None

    def _info(self) -> dict[str, Any]:
        mask, question = self.action_masks().astype(np.int8), self._question
        return {"action_mask": mask, "sku": question.sku, "time_s": question.time / SECOND}


gymnasium.register("Neurohaul/Storage-v0", f"{__name__}:{StorageEnv.__name__}")
