"""The optimal pairing of quoted orders and vehicles. Costs are in seconds of driving."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, kernel, unchecked

_TRIP = 0.4  # short jobs first cuts the mean wait
_BUSY = 0.3  # on top of the time until a vehicle is free, during which better orders may come
_CHANGE = 1.0  # taking an order from the vehicle that is fetching it
# Without a deadline, orders up to _GRACE younger than the most urgent one compete on distance.
# Beyond that they fall behind ever faster, so no order starves.
_GRACE, _AGEING = 600.0, 6000.0
_DEADLINE = 0.5  # for each second that an order is due after the most urgent one
_HALF_WEIGHT = 1800.0  # the lag at which an order's wait for its vehicle counts half
_OLDER_FIRST = 1e-7  # among equals
_NEVER = 1e6


@kernel
def price(orders: Rows, vehicles: Rows, reach: NDArray[np.float64]) -> None:
    """Turn seconds to the pick-up into costs, in place."""
    oldest = orders[0].number
    for i in range(len(orders)):
        oldest = min(oldest, orders[i].number)
    for i in range(len(orders)):
        order = orders[i]
        lag = order.lag if order.dated else max(0.0, order.lag - _GRACE)
        younger = _OLDER_FIRST * (order.number - oldest)
        fixed = _TRIP * order.trip + (_DEADLINE * lag if order.dated else lag**2 / _AGEING)
        fixed += 1000 * younger
        weight = 1 / (1 + lag / _HALF_WEIGHT + younger)
        for j in range(len(vehicles)):
            reach[i, j] = fixed + weight * (reach[i, j] + _BUSY * vehicles[j].wait)
            if order.has_backlog and vehicles[j].busy:  # those behind it could use a free vehicle
                reach[i, j] += _NEVER
        if order.holder >= 0:
            reach[i, order.holder] -= _CHANGE


_price = unchecked(price)


@cache
def _solver() -> Callable[[NDArray[np.float64]], Any]:
    from scipy.optimize import linear_sum_assignment  # slow to import, and a tiny run needs none

    return linear_sum_assignment  # type: ignore[no-any-return]


def cheapest_pairs(costs: NDArray[np.float64]) -> Iterable[tuple[int, int]]:
    if 1 in costs.shape:
        return [divmod(int(costs.argmin()), costs.shape[1])]
    rows, columns = _solver()(costs)
    return zip(rows.tolist(), columns.tolist(), strict=True)


def assign(orders: Rows, vehicles: Rows, reach: NDArray[np.float64]) -> Iterable[tuple[int, int]]:
    _price(orders, vehicles, reach)
    return cheapest_pairs(reach)
