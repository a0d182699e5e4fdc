"""The dispatch neuron's weighted sum for each pair of an order and a vehicle."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, kernel

# In the order of sim.policies.inputs.DISPATCH.
DRIVE, WAIT, TRIP, LAG, SLACK, BUSY, KEEPS, REMOTE, IDLE_REMOTE = range(9)
_MINUTE, _GRACE = 60.0, 600.0
_OLDER_FIRST = 1e-9  # among equals
_NEVER = 1e6


@kernel
def weigh_pairs(
    orders: Rows,
    vehicles: Rows,
    reach: NDArray[np.float64],
    w: NDArray[np.float64],
    remoteness: NDArray[np.float64],
) -> None:
    """Turn seconds to the pick-up into weighted sums, in place."""
    for i in range(len(orders)):
        order = orders[i]
        own = w[TRIP] * order.trip / _MINUTE - _OLDER_FIRST * order.age
        if order.dated:
            own += w[SLACK] * order.lag / _MINUTE
        else:
            own += w[LAG] * max(0.0, order.lag / _GRACE - 1) ** 2
        for j in range(len(vehicles)):
            vehicle = vehicles[j]
            times = w[DRIVE] * (reach[i, j] - vehicle.wait) + w[WAIT] * vehicle.wait
            times += (w[REMOTE] if vehicle.busy else w[IDLE_REMOTE]) * remoteness[vehicle.stance]
            reach[i, j] = own + times / _MINUTE + w[BUSY] * vehicle.busy
            # Waiting for a busy vehicle would hold up the orders behind this one.
            if order.has_backlog and vehicle.busy:
                reach[i, j] += _NEVER
        if order.holder >= 0:
            reach[i, order.holder] += w[KEEPS]
