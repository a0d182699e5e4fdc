"""The demand of one run, drawn in advance so that no policy can change it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Demand:
    """Orders sorted by time. Names are indices, and -1 means none."""

    time: NDArray[np.float64]
    type: NDArray[np.int8]  # scenarios.site.OrderType
    sku: NDArray[np.int32]  # into `skus`
    origin: NDArray[np.int32]  # into `nodes`; -1 for a retrieval, or where the truck's door decides
    destination: NDArray[np.int32]  # likewise; -1 for a store order
    flow: NDArray[np.int32]  # into `flows`: a flow's or a product's name
    group: NDArray[np.int32]  # into `doors`: the orders of one truck
    due: NDArray[np.float64]  # NaN: no deadline
    priority: NDArray[np.int32]
    from_line: NDArray[np.bool_]  # made by a flow, singly: never made while its buffer is full
    ids: list[str] | None  # None: count from 1 in order of release
    skus: list[str]
    nodes: list[str]  # every node that an order can stop at, storage aside
    flows: list[str]
    doors: list[tuple[int, ...]]  # the nodes that each truck may take; empty: it holds no door
    first_stock: list[tuple[int, str | None]]  # (sku, location) a load, in order of placing
    # What a planner could know beforehand: from each of `mean_times` on, a row with each SKU's
    # stated arrivals a second and stated mean dwell. NaN where the scenario states none.
    mean_times: NDArray[np.float64]
    mean_rate: NDArray[np.float64]
    mean_dwell: NDArray[np.float64]
    end: float | None  # the duration, or None to run until nothing is left to do
