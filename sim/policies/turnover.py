"""How fast each SKU moves and how good each location is, from the past and the stated means."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.clock import SECOND
from sim.policies.view import Warehouse
from sim.stock import NONE

Floats = NDArray[np.float64]

_LEAST_INTERVAL = 100  # decisions between two reviews
_MEMORY = 2.0  # a retrieval is forgotten once the stock has turned over about this often
_PRIOR = 0.05  # the first guess weighs as much as this many turns of the stock
_LEAST_STAY = 1.0
_AS_DRIVEN = 1.0, 1.0, 4.0  # a lane is driven in and out, once to store and once to retrieve
_MARGIN = 1.5  # standard deviations of a Poisson stock


class Turnover:
    """Reviewed every so many decisions, so that a decision costs the same in any warehouse.

    Stays are in seconds. While nothing is stated and nothing has left, they are all alike.
    """

    held: Floats  # loads of each SKU
    observed_stay: Floats  # by Little's law from recent retrievals
    expected_stay: Floats  # with the means that are stated for now, where there are any
    way_out: Floats  # metres from each location
    cost: Floats  # metres that storing and retrieving a load there take
    ranking: NDArray[np.intp]  # the locations, the cheapest first
    slots_before: Floats  # in that order, with the total as a last entry

    def __init__(self, warehouse: Warehouse, emphasis: Sequence[float] = _AS_DRIVEN) -> None:
        """`emphasis` weighs a location's way in, way out and lane depth in its cost."""
        self._emphasis = emphasis
        self._warehouse, demand = warehouse, warehouse.demand
        skus = len(demand.skus)
        self._interval = max(_LEAST_INTERVAL, (skus + len(warehouse.stock.count)) // 4)
        self._until_review = 0
        self._origins = Counter[int]()
        self._first_stock = np.bincount(
            np.array([sku for sku, _ in demand.first_stock], np.intp), minlength=skus
        )
        self._reviewed = 0
        self._retrieved = np.zeros(skus)
        self._counted = np.zeros(skus)
        self._load_seconds = np.zeros(skus)

    def note(self, origin: int) -> bool:
        """Count a storage decision. Returns whether the figures have changed."""
        if origin == NONE and self._until_review:
            return False
        self._origins[origin] += 1
        self._until_review -= 1
        if self._until_review > 0:
            return False
        self._until_review = self._interval
        self._review_skus()
        self._review_locations()
        return True

    def _review_skus(self) -> None:
        stock, now = self._warehouse.stock, self._warehouse.clock.now
        self.held = np.array(stock.unclaimed() if now else self._first_stock, float) + 1
        counted = np.array(stock.retrievals, float)
        fresh, self._counted = counted - self._counted, counted
        kept = np.exp(-fresh.sum() / (_MEMORY * self.held.sum()))
        self._retrieved = kept * self._retrieved + fresh
        self._load_seconds = kept * self._load_seconds + self.held * (now - self._reviewed) / SECOND
        self._reviewed = now

        demand = self._warehouse.demand
        step = np.searchsorted(demand.mean_times, now / SECOND, side="right") - 1
        usual = (self._load_seconds.sum() + 1) / (self._retrieved.sum() + 1)
        guess = np.where(np.isnan(demand.mean_dwell[0]), usual, demand.mean_dwell[0])
        prior = _PRIOR * self.held * (usual / np.maximum(guess, usual) if now else 1) + 0.1
        observed = (self._load_seconds + prior * guess) / (self._retrieved + prior)
        self.observed_stay = np.maximum(observed, _LEAST_STAY)

        # The oldest load leaves first, so a stock above the steady one makes the stay longer.
        rate, dwell = demand.mean_rate[step], demand.mean_dwell[step]
        stated = dwell * np.sqrt(self.held / (rate * dwell + 1))
        stated = np.where(np.isnan(stated), observed, stated)
        self.expected_stay = np.maximum(stated, _LEAST_STAY)

    def _review_locations(self) -> None:
        geography, stock = self._warehouse.geography, self._warehouse.stock
        self.way_out = geography.way_out(stock.deliveries)
        ways = geography.way_in(self._origins), self.way_out, geography.depth
        self.cost = np.dot(self._emphasis, ways)
        self.ranking = np.argsort(self.cost, kind="stable")
        self.slots_before = np.append(0.0, np.cumsum(stock.capacity[self.ranking]))

    def slots_needed(self, loads: Floats) -> Floats:
        """Room for so many of the fastest loads, with a margin for their ups and downs."""
        return np.asarray(loads + _MARGIN * np.sqrt(loads))

    def prices(self) -> Floats:
        """What a slot in each location is worth, in metres a second.

        At best, the SKUs fill the ranking in order of their stay. Taking one slot away pushes each
        later one a slot further out, and each pays for that once in its stay. These are the dual
        prices of the transportation problem.
        """
        fastest_first = np.argsort(self.expected_stay, kind="stable")
        ends = self.slots_needed(np.cumsum(self.held[fastest_first]))
        tenant = np.searchsorted(ends, self.slots_before[1:-1])
        turns = 1 / self.expected_stay[fastest_first]
        losses = np.diff(self.cost[self.ranking]) * np.append(turns, 0)[tenant]
        prices = np.zeros(len(self.cost))
        prices[self.ranking[:-1]] = np.cumsum(losses[::-1])[::-1]
        return prices
