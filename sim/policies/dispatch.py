"""Which vehicle takes which order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, loading, unchecked
from sim.policies.base import Policy
from sim.policies.inputs import DISPATCH, weight_vector
from sim.policies.kernels.pairs import weigh_pairs
from sim.policies.view import Warehouse

if TYPE_CHECKING:
    from sim.work.order import Order

Pairs = Iterable[tuple[int, int]]  # a row and a column of Quotes.reach

# Short jobs first cuts the mean wait. Waiting for a vehicle costs more than its driving, since
# better orders may come meanwhile.
_ASSIGNMENT = {"drive": 1, "wait": 1.3, "trip": 0.3, "lag": 1, "slack": 0.5, "keeps": -1 / 60}
_weigh_pairs = unchecked(weigh_pairs)


class Quotes(NamedTuple):
    """Good for one call of `match`. The fields are those of sim.traffic.quotes."""

    orders: Rows
    vehicles: Rows
    reach: NDArray[np.float64]  # [order, vehicle]: seconds until it could be at the pick-up
    board: Sequence["Order"]  # by `slot`


class DispatchPolicy(Policy):
    part = "dispatch"
    # Whether busy vehicles and orders that are being fetched are quoted too. An order that is
    # paired with a busy vehicle waits for a later round.
    looks_ahead = False
    # Whether priorities and deadlines decide which orders are on offer, and their `lag`.
    heeds_urgency = False

    def match(self, quotes: Quotes) -> Pairs:
        raise NotImplementedError


class Fifo(DispatchPolicy):
    """The oldest order goes to the nearest free vehicle."""

    def match(self, quotes: Quotes) -> Pairs:
        reach = quotes.reach.copy()
        for order in np.argsort(quotes.orders["number"])[: reach.shape[1]].tolist():
            vehicle = int(reach[order].argmin())
            reach[:, vehicle] = np.inf
            yield order, vehicle


class Nearest(DispatchPolicy):
    """The closest order and free vehicle are paired first, the older order among equals."""

    def match(self, quotes: Quotes) -> Pairs:
        by_age = np.argsort(quotes.orders["number"])
        reach = quotes.reach[by_age]
        for _ in range(min(reach.shape)):
            order, vehicle = divmod(int(reach.argmin()), reach.shape[1])
            reach[order] = reach[:, vehicle] = np.inf
            yield int(by_age[order]), vehicle


@cache
def _solver() -> Callable[[NDArray[np.float64]], Any]:
    with loading():  # slow to import, and a tiny run needs none
        from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment  # type: ignore[no-any-return]


class Assignment(DispatchPolicy):
    """The pairing with the least total cost, over free and busy vehicles alike."""

    looks_ahead = True
    heeds_urgency = True

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        self._weights = weight_vector(self._given_weights(), DISPATCH, self.key)
        metres = warehouse.geography.to_docks[warehouse.floor.network.stances["place"]]
        self._remoteness = metres / warehouse.site.scenario.fleet.speed

    def _given_weights(self) -> Mapping[str, float] | None:
        return _ASSIGNMENT

    def match(self, quotes: Quotes) -> Pairs:
        costs = quotes.reach
        _weigh_pairs(quotes.orders, quotes.vehicles, costs, self._weights, self._remoteness)
        if 1 in costs.shape:
            return [divmod(int(costs.argmin()), costs.shape[1])]
        rows, columns = _solver()(costs)
        return zip(rows.tolist(), columns.tolist(), strict=True)


class Neuron(Assignment):
    """The same, with weights that can be set and trained."""

    settings: ClassVar[tuple[str, ...]] = ("weights", "bias")  # a bias adds alike to every pairing

    def _given_weights(self) -> Mapping[str, float] | None:
        return self.choice.weights
