"""Tabular Q-learning, in a world where each action has one outcome."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Episodes = Callable[[Floats, Indices, Indices, Floats, Floats, Indices], int]

_MOST_ROUNDS = 100_000


def run_episodes(
    q: Floats, first: Indices, outcome: Indices, reward: Floats, gamma: Floats, starts: Indices
) -> int:
    """Begin an episode with each of `starts`. Returns how many values changed.

    An episode goes on by the best known action for as long as it learns something. With certain
    outcomes, the right learning rate is 1. The loops are plain, so that numba can compile them.
    """
    changes = 0
    for action in starts:
        for _ in range(len(first)):
            state, best = outcome[action], -1
            for option in range(first[state], first[state + 1]):
                if best < 0 or q[option] > q[best]:
                    best = option
            value = reward[action] + (gamma[action] * q[best] if best >= 0 else 0.0)
            if value == q[action]:
                break
            q[action] = value
            changes += 1
            if best < 0:
                break
            action = best
    return changes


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
    run: Episodes = run_episodes,
) -> QTable:
    """Learn for so many episodes, or else until no value changes.

    Each round of episodes starts once with every action, in random order. States are numbered
    from 0, and one without actions ends an episode. `reward` and `gamma` are one number, or one for
    each action. `run` may be a compiled `run_episodes`.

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
    first = np.searchsorted(states[order], np.arange(max(states.max(), outcomes.max()) + 2))
    q, heads, rng = np.zeros(len(order)), outcomes[order], np.random.default_rng(seed)
    done, converged = 0, False
    most = _MOST_ROUNDS * len(q) if episodes is None else episodes
    while done < most and not converged:
        starts = rng.permutation(len(q))[: most - done]
        converged = not run(q, first, heads, rewards, gammas, starts) and len(starts) == len(q)
        done += len(starts)
    return QTable(states, outcomes, q[np.argsort(order)], done, converged)
