"""The optimal pairing of quoted orders and vehicles."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, kernel

TUNE = np.array([0.4, 6000.0, 2.0, 1800.0, 0.0])
_NEVER = 1e6


@kernel
def _price(
    orders: Rows, vehicles: Rows, reach: NDArray[np.float64], tune: NDArray[np.float64]
) -> None:
    """Turn seconds to the pick-up into costs, in place."""
    for i in range(len(orders)):
        order = orders[i]
        fixed = tune[0] * order.trip + order.lag**2 / tune[1]
        weight = 1 / (1 + order.lag / tune[3])
        for j in range(len(vehicles)):
            reach[i, j] = fixed + weight * (reach[i, j] - tune[4] * vehicles[j].wait)
            if order.has_backlog and vehicles[j].busy:
                reach[i, j] += _NEVER
        if order.holder >= 0:
            reach[i, order.holder] -= tune[2]


def cheapest_pairs(costs: NDArray[np.float64]) -> Iterable[tuple[int, int]]:
    if 1 in costs.shape:
        return [divmod(int(costs.argmin()), costs.shape[1])]
    from scipy.optimize import linear_sum_assignment  # slow to import, and a tiny run needs none

    rows, columns = linear_sum_assignment(costs)
    return zip(rows.tolist(), columns.tolist(), strict=True)


def assign(orders: Rows, vehicles: Rows, reach: NDArray[np.float64]) -> Iterable[tuple[int, int]]:
    _price(orders, vehicles, reach, TUNE)
    return cheapest_pairs(reach)
