"""Following the vehicles a stretch at a time, so that memory does not grow with the run."""

from collections.abc import Generator
from itertools import count
from typing import NamedTuple

import numpy as np
import simpy
from numpy.typing import NDArray

from sim.clock import SECOND, Alarm, ticks
from sim.compiled import Rows
from sim.fleet.handling import LaneDrive
from sim.fleet.vehicles import Fleet
from sim.floor import Floor
from sim.recording.tally import ACTIVITY, add_stretch, empty_totals
from sim.records import Activities, Activity, Moves, Recording, TimeUse, Trace
from sim.stock import NONE

_VEHICLE_SECONDS = 144_000  # in a stretch, which is also the length of a replay
_SHORTEST, _LONGEST = 300, 8 * 3600


class _Stretch(NamedTuple):
    start: int
    end: int
    first_place: NDArray[np.int32]
    activities: Rows
    moves: Moves  # finished in it
    under_way: Moves  # at its end


def _moves(rows: Rows) -> Moves:
    return Moves(
        rows["vehicle"].copy(),
        rows["arc"].copy(),
        rows["depart"] / SECOND,
        rows["arrive"] / SECOND,
        rows["lead"] / SECOND,
    )


def _joined(stretches: list[_Stretch]) -> Trace:
    parts = [*(stretch.moves for stretch in stretches), stretches[-1].under_way]
    fields = ("vehicle", "arc", "depart", "arrive", "lead")
    moves = Moves(*(np.concatenate([getattr(part, name) for part in parts]) for name in fields))
    rows = np.concatenate([stretch.activities for stretch in stretches])
    activities = Activities(
        rows["vehicle"].astype(np.int32),
        rows["start"] / SECOND,
        rows["activity"].astype(np.int8),
        rows["order"].astype(np.int32),
    )
    first, last = stretches[0], stretches[-1]
    return Trace(first.start / SECOND, last.end / SECOND, first.first_place, moves, activities)


def _by_vehicle(rows: Rows) -> Rows:
    return rows.take(np.argsort(rows["vehicle"].astype(np.uint16), kind="stable"))


class Recorder:
    def __init__(self, fleet: Fleet, floor: Floor, warmup: int, recording: Recording) -> None:
        self._fleet, self._clock, self._arcs = fleet, fleet.clock, floor.network.arcs
        self._warmup, self._recording = warmup, recording
        vehicles = len(fleet.vehicles)
        sizes = vehicles, len(floor.places.names), len(self._arcs)
        self.totals, self._before_warmup = empty_totals(*sizes), empty_totals(*sizes)
        self._lanes = [[0.0] * 3 for _ in range(vehicles)]  # metres, ticks empty, ticks loaded
        self._places = floor.homes[:vehicles].copy()
        self._start = self.edges_driven = 0
        minutes = min(max(_VEHICLE_SECONDS // vehicles, _SHORTEST), _LONGEST) // 300 * 5
        self._length = minutes * 60 * SECOND
        window = recording.replay_window
        self._window = (ticks(window[0]), ticks(window[1])) if window else None
        self._all: list[_Stretch] = []
        self._latest: list[_Stretch] = []  # since the last multiple of `_length`
        self._replay: list[_Stretch] = []
        fleet.activities += [(number, 0, Activity.IDLE, NONE) for number in range(vehicles)]

    def follow(self) -> Generator[simpy.Event, None, None]:
        marks = [self._warmup, *(self._window or ())]
        for start in count(0, self._length):
            end = start + self._length
            for time in sorted({end, *(mark for mark in marks if start < mark < end)}):
                yield Alarm(self._clock, time)
                self._close_stretch()
            self._keep_if_busiest()

    def drove_in_lane(self, vehicle: int, start: int, drive: LaneDrive) -> None:
        """For a visit that ends now; one that spans the end of the warm-up counts in proportion."""
        now = self._clock.now
        if now > self._warmup:
            share = 1.0 if start >= self._warmup else (now - self._warmup) / (now - start)
            sums = self._lanes[vehicle]
            sums[0] += share * drive.metres
            sums[1] += share * drive.empty
            sums[2] += share * drive.loaded

    def finish(self) -> None:
        if self._clock.now > self._start or not self._start:
            self._close_stretch()
        self._keep_if_busiest()

    def time_use(self) -> NDArray[np.float64]:
        use, lanes = self.totals.time_use.astype(float), np.array(self._lanes)
        use[:, [TimeUse.DRIVING_EMPTY, TimeUse.DRIVING_LOADED]] += lanes[:, 1:]
        use[:, TimeUse.HANDLING] -= lanes[:, 1:].sum(axis=1)
        return np.asarray(use / SECOND)

    def distance(self) -> NDArray[np.float64]:
        return np.asarray(self.totals.distance / 1e6 + np.array(self._lanes)[:, 0])

    def trace(self) -> Trace | None:
        return _joined(self._all) if self._all else None

    def replay(self) -> Trace | None:
        return _joined(self._replay) if self._replay else None

    def _close_stretch(self) -> None:
        start, end, fleet = self._start, self._clock.now, self._fleet
        activities = _by_vehicle(np.array(fleet.activities, ACTIVITY))
        lasts = activities[np.diff(activities["vehicle"], append=NONE) != 0]
        lasts["start"] = self._start = end
        fleet.activities[:] = lasts.tolist()
        moves, first_place = _by_vehicle(fleet.timetable.take_log()), self._places.copy()
        totals = self.totals if start >= self._warmup else self._before_warmup
        self.edges_driven += add_stretch(
            totals, self._arcs, self._places, activities, moves, start, end
        )
        in_window = self._window is not None and self._window[0] <= start < self._window[1]
        in_contest = self._recording.replay and not self._window
        keepers = (
            (self._all, self._recording.trace),
            (self._replay, in_window),
            (self._latest, in_contest),
        )
        if any(wanted for _, wanted in keepers):
            finished = moves["arrive"] <= end
            under_way = moves[~finished & (moves["depart"] < end)]
            stretch = _Stretch(
                start, end, first_place, activities, _moves(moves[finished]), _moves(under_way)
            )
            for kept, wanted in keepers:
                if wanted:
                    kept.append(stretch)

    def _keep_if_busiest(self) -> None:
        def work(stretches: list[_Stretch]) -> int:
            return sum(len(stretch.moves.arc) for stretch in stretches) + bool(stretches)

        if work(self._latest) > work(self._replay):
            self._replay = self._latest
        self._latest = []
