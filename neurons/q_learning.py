"""Tabular Q-learning with experience replay, in a world where each action has one outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_MOST_REPLAYS = 10_000  # of each action on average; a cycle that pays for ever would never end
_UNTRIED, _QUEUED, _LEARNT = range(3)


class Learner(NamedTuple):
    """The actions, sorted by state, and what is known of them."""

    state: Indices
    outcome: Indices
    reward: Floats
    gamma: Floats
    first: Indices  # each state's range of actions
    leading_in: Indices  # the actions, sorted by outcome
    first_in: Indices  # each state's range of those
    q: Floats
    best: Floats  # each state's greatest value
    status: NDArray[np.int8]
    queue: Indices  # a ring, with room for every action


def learn(s: Learner, starts: Indices, episodes: int) -> tuple[int, bool]:
    """Returns the number of episodes, and whether all values are final.

    With certain outcomes, the right learning rate is 1. The loops are plain, so that numba can
    compile them.
    """
    size = len(s.q)
    done = queued = 0
    for action in starts:
        if done == episodes:
            break
        done += s.status[action] == _UNTRIED
        end = action + 1
        while action < end:
            if s.status[action] == _UNTRIED:
                s.status[action], s.queue[queued] = _QUEUED, action
                queued += 1
                action, end = s.first[s.outcome[action]], s.first[s.outcome[action] + 1]
            else:
                action += 1
    explored, front = queued == size, 0
    for _ in range(_MOST_REPLAYS * size):
        if not queued:
            break
        action = s.queue[front]
        front, queued = front + 1 if front + 1 < size else 0, queued - 1
        future = s.gamma[action] * s.best[s.outcome[action]] if s.gamma[action] else 0.0
        s.q[action], s.status[action] = s.reward[action] + future, _LEARNT
        state = s.state[action]
        if s.q[action] > s.best[state]:
            s.best[state] = s.q[action]
            for earlier in s.leading_in[s.first_in[state] : s.first_in[state + 1]]:
                if s.status[earlier] == _LEARNT:
                    s.status[earlier], s.queue[(front + queued) % size] = _QUEUED, earlier
                    queued += 1
    return done, explored and not queued


@dataclass(frozen=True, eq=False)
class QTable:
    """Action i leads from `state[i]` to `outcome[i]`, and is worth `values[i]`."""

    state: Indices
    outcome: Indices
    values: Floats
    episodes: int
    converged: bool

    def value(self, state: int, outcome: int) -> float:
        return float(self.values[(self.state == state) & (self.outcome == outcome)].max())

    def route(self, start: int, goal: int) -> list[int]:
        """The states that the best actions lead through."""
        states = [start]
        while states[-1] != goal:
            actions = np.flatnonzero(self.state == states[-1])
            if not len(actions) or states[-1] in states[:-1]:
                raise ValueError(f"the values learnt so far do not lead from {start} to {goal}")
            states.append(int(self.outcome[actions[self.values[actions].argmax()]]))
        return states


def q_learn(
    state: ArrayLike,
    outcome: ArrayLike,
    reward: ArrayLike,
    gamma: ArrayLike = 0.8,
    episodes: int | None = None,
    seed: int = 0,
    run: Callable[[Learner, Indices, int], tuple[int, bool]] = learn,
) -> QTable:
    """Explore for so many episodes, or else until every action is tried, and replay what was met.

    States are numbered from 0, and one without actions is an end. `reward` and `gamma` are one
    number, or one for each action. `run` may be a compiled `learn`.

    >>> table = q_learn(state=[0, 0, 1], outcome=[1, 2, 2], reward=[-1, -5, -1], gamma=1)
    >>> table.route(0, 2), table.value(0, 1)
    ([0, 1, 2], -2.0)
    """
    states, outcomes = np.asarray(state, np.intp), np.asarray(outcome, np.intp)
    if states.ndim != 1 or not len(states) or states.shape != outcomes.shape:
        raise ValueError("expected a state and an outcome for each action, and at least one action")
    if min(states.min(), outcomes.min()) < 0:
        raise ValueError("states are numbered from 0")
    order = np.argsort(states, kind="stable")
    rewards, gammas = (np.broadcast_to(x, order.shape)[order] * 1.0 for x in (reward, gamma))
    if not (np.isfinite(rewards).all() and ((gammas >= 0) & (gammas <= 1)).all()):
        raise ValueError("rewards must be finite, and gamma from 0 to 1")
    count = max(states.max(), outcomes.max()) + 1
    first, first_in = (
        np.append(0, np.cumsum(np.bincount(ends, minlength=count))) for ends in (states, outcomes)
    )
    # From the worst that could be, values only rise. Hopeful ones would creep down in small steps.
    worst = min(0.0, rewards.min())
    if worst:
        worst = worst / (1 - gammas.max()) if gammas.max() < 1 else -np.inf
    learner = Learner(
        states[order], outcomes[order], rewards, gammas,
        first, np.argsort(outcomes[order], kind="stable"), first_in,
        np.full(len(order), worst), np.where(np.diff(first), worst, 0.0),
        np.full(len(order), _UNTRIED, np.int8), np.empty_like(order),
    )  # fmt: skip
    starts = np.random.default_rng(seed).permutation(len(order))
    done, converged = run(learner, starts, len(order) if episodes is None else episodes)
    values = np.empty(len(order))
    values[order] = learner.q
    return QTable(states, outcomes, values, int(done), bool(converged))
