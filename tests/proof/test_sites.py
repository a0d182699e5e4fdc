"""Properties of a plant with lines, trucks, buffers and zones, whatever its numbers."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios import POLICY_NAMES
from scenarios.site import OrderType

PLANT = """\
##SSSSSSSSS##
##SSSSSSSSS##
I...........O
#...........#
I...........O
##P#P#P#P#P##"""

plants = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 1000),
        "fleet.count": st.integers(1, 5),
        "fleet.load_time": st.sampled_from([3, {"exponential": 10}]),
        "stations.I*.buffer": st.integers(1, 4),
        "storage.single_sku": st.booleans(),
        "storage.retrieval": st.sampled_from(["least_buried", "oldest", "nearest"]),
        "demand.scale": st.sampled_from([0.5, 1, 3]),
        "policy.storage": st.sampled_from(POLICY_NAMES["storage"]),
        "policy.dispatch": st.sampled_from(["assignment", "nearest", "fifo"]),
    }
)


def plant():
    trucks = {"from": "storage", "to": ["O1", "O2"], "sku": ["still", "juice"], "due": "10min"}
    return {
        "duration": "1h",
        "layout": {"grid": PLANT},
        "storage": {
            "levels": 4,
            "lanes": "columns",
            "shift_time": 3,
            "initial": "30%",
            "zones": {"chilled": {"cells": "r0c2:r1c4", "only": ["juice"], "levels": 3}},
        },
        "stations": {"I*": {"buffer": 2}},
        "fleet": {"count": 3, "speed": 1, "unload_time": 5},
        "demand": {
            "flows": [
                {"name": "still", "from": "I1", "to": "storage", "sku": "still", "every": 70},
                {"name": "juice", "from": "I2", "to": "storage", "sku": "juice", "rate": "45/h"},
                {"name": "trucks", "batch": 6, "rate": "15/h", **trucks},
            ]
        },
    }


@settings(max_examples=15)
@given(overrides=plants)
def test_zones_doors_and_buffers_hold(run, overrides):
    records = run(plant(), overrides)  # the validator checks zones and the count of loads
    orders = records.orders
    assert np.isfinite(orders.done).sum() > 20
    for door in {visit.place for visit in records.door_visits}:
        rows = np.flatnonzero((orders.destination == door) & np.isfinite(orders.done))
        trucks = orders.group[rows[np.argsort(orders.done[rows])]]
        assert np.count_nonzero(np.diff(trucks)) == len(set(trucks)) - 1 or not len(trucks)
        visits = np.array([(v.start, v.end) for v in records.door_visits if v.place == door])
        assert (np.diff(visits[np.argsort(visits[:, 0])].ravel()) >= 0).all()
    served = (orders.group >= 0) & np.isfinite(orders.done)
    assert len({*zip(orders.group[served], orders.destination[served], strict=True)}) == len(
        {*orders.group[served]}
    )
    for dock in np.unique(orders.origin[orders.type == OrderType.STORE]):
        mine = (orders.origin == dock) & (orders.type == OrderType.STORE)
        taken = np.searchsorted(np.sort(orders.picked[mine]), orders.released[mine], side="right")
        assert (np.arange(1, mine.sum() + 1) - taken).max() <= overrides["stations.I*.buffer"]
