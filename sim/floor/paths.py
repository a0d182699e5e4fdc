"""Cheapest paths on an empty floor. They never cross a parking place, where a vehicle may stay."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from sim.compiled import Rows, kernel
from sim.floor.network import Network

_CACHE_BYTES = 200_000_000


@kernel
def _descend(
    places: Rows,
    arcs: Rows,
    costs: NDArray[np.float64],
    to_go: NDArray[np.float64],
    place: int,
    path: NDArray[np.int32],
) -> int:
    """Follow the costs down to the target, straight on where paths tie."""
    count, heading = 0, np.nan
    while to_go[place] > 0:
        best = -1
        for arc in range(places[place].out, places[place].out_end):
            head = arcs[arc].head
            on_path = costs[arc] + to_go[head] <= to_go[place] * (1 + 1e-12)
            if (
                on_path
                and to_go[head] < to_go[place]
                and (best < 0 or arcs[arc].heading == heading)
            ):
                best = arc
        path[count] = best
        count, place, heading = count + 1, arcs[best].head, arcs[best].heading
    return count


class Paths:
    """Paths under one positive cost for each arc."""

    def __init__(self, network: Network, costs: NDArray[np.float64]) -> None:
        self._places, self._arcs = network.places, network.arcs
        count = len(self._places)
        # A toll above any path's cost keeps paths out of homes, and costs a path to one no choice.
        self._costs = costs + (costs.sum() + 1) * self._places["is_home"][self._arcs["head"]]
        ends = self._arcs["tail"], self._arcs["head"]
        self._forward = sparse.csr_array((self._costs, ends), shape=(count, count))
        self._backward = sparse.csr_array(self._forward.T)
        self._scratch = np.empty(count, np.int32)
        self.cost_to = lru_cache(max(4, _CACHE_BYTES // (8 * count)))(self._cost_to)

    def _cost_to(self, target: int) -> NDArray[np.float64]:
        return np.asarray(dijkstra(self._backward, indices=target))

    def cost_from(self, origin: int) -> NDArray[np.float64]:
        return np.asarray(dijkstra(self._forward, indices=origin))

    def arcs(self, origin: int, target: int) -> NDArray[np.int32]:
        to_go = self.cost_to(target)
        count = _descend(self._places, self._arcs, self._costs, to_go, origin, self._scratch)
        return self._scratch[:count].copy()
