"""Routes that Q-learning finds on the empty floor. Runs on the same floor share them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from neurons.q_learning import learn, q_learn
from sim.clock import SECOND
from sim.compiled import kernel
from sim.floor import Floor
from sim.floor.travel import Travel
from sim.policies.kernels.lanes import follow_values

_CACHE_BYTES = 400_000_000
_learn = kernel(learn)


class QRoutes:
    def __init__(
        self, floor: Floor, travel: Travel, gamma: float | None, episodes: int | None
    ) -> None:
        network = self._network = floor.network
        self._travel, self._gamma, self._episodes = travel, gamma, episodes
        self._tails, self._heads = (network.arcs[end].astype(np.intp) for end in ("tail", "head"))
        self._seconds = (network.cruise[0] + network.arcs["delay"]) / SECOND
        self._longest_way = network.arcs["length"].sum() + 0.5
        self._is_floor = ~network.places["is_home"]
        self._seen = np.zeros(len(network.places), bool)
        self._path = np.zeros(len(network.places), np.int32)
        self.values = lru_cache(max(4, _CACHE_BYTES // (8 * len(network.arcs) + 8)))(self._values)

    @staticmethod
    @lru_cache(maxsize=1)
    def of(floor: Floor, travel: Travel, gamma: float | None, episodes: int | None) -> "QRoutes":
        return QRoutes(floor, travel, gamma, episodes)

    def _values(self, target: int) -> NDArray[np.float64]:
        """Each arc's Q value. Undiscounted, it is minus the seconds to the target by that arc."""
        # A dead end beyond a parking place would be taken for a goal.
        leads_on = self._is_floor & (self._travel.shortest.cost_to(target) < self._longest_way)
        usable = leads_on[self._heads] & (self._tails != target)
        tails, heads, seconds = self._tails[usable], self._heads[usable], self._seconds[usable]
        discount, reward = np.ones(len(seconds)), -seconds
        if self._gamma is not None and self._gamma < 1:
            # Discounted costs would all round to one value far from the target; a prize does not.
            discount = self._gamma ** (seconds / self._seconds.mean())
            reward = discount * (heads == target)
        values = np.full(len(usable), -np.inf)
        if usable.any():
            table = q_learn(tails, heads, reward, discount, self._episodes, run=_learn)
            values[usable] = table.values
        return values

    def arcs(self, origin: int, target: int) -> NDArray[np.int32]:
        network, values = self._network, self.values(target)
        count = follow_values(
            network.places, network.arcs, values, origin, target, self._seen, self._path
        )
        return self._path[:count].copy()
