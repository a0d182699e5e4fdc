"""The cost of each pair of an order and a vehicle, as a weighted sum in minutes of driving."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, kernel

# In the order of sim.policies.inputs.DISPATCH.
DRIVE, WAIT, TRIP, LAG, SLACK, BUSY, KEEPS, REMOTE, IDLE_REMOTE = range(9)
_MINUTE = 60.0
# Without a deadline, orders up to this much younger than the most urgent one compete on distance.
# Beyond that they fall behind ever faster, so no order starves.
_GRACE = 600.0
_HALF_WEIGHT = 1800.0  # the lag at which an order's wait for its vehicle counts half
_OLDER_FIRST = 1e-7  # among equals, the older order is served, and by the nearer vehicle
_NEVER = 1e5


@kernel
def weigh_pairs(
    orders: Rows,
    vehicles: Rows,
    reach: NDArray[np.float64],
    w: NDArray[np.float64],
    remoteness: NDArray[np.float64],
) -> None:
    """Turn seconds to the pick-up into weighted sums, in place."""
    oldest = orders[0].number
    for i in range(len(orders)):
        oldest = min(oldest, orders[i].number)
    for i in range(len(orders)):
        order = orders[i]
        lag = order.lag if order.dated else max(0.0, order.lag - _GRACE)
        younger = _OLDER_FIRST * (order.number - oldest)
        own = (w[TRIP] * order.trip + 1000 * younger) / _MINUTE
        own += w[SLACK] * lag / _MINUTE if order.dated else w[LAG] * (lag / _GRACE) ** 2
        per_second = 1 / (1 + lag / _HALF_WEIGHT + younger) / _MINUTE
        for j in range(len(vehicles)):
            vehicle = vehicles[j]
            times = w[DRIVE] * (reach[i, j] - vehicle.wait) + w[WAIT] * vehicle.wait
            times += (w[REMOTE] if vehicle.busy else w[IDLE_REMOTE]) * remoteness[vehicle.stance]
            reach[i, j] = own + per_second * times + w[BUSY] * vehicle.busy
            # Waiting for a busy vehicle would hold up the orders behind this one.
            if order.has_backlog and vehicle.busy:
                reach[i, j] += _NEVER
        if order.holder >= 0:
            reach[i, order.holder] += w[KEEPS]
