"""Runs WEPAStacks in SLAPStack for the given seconds, and prints figures as JSON.

Start it in an empty folder: SLAPStack leaves a cache of 1 GB there.
"""

import json
import sys
import time

from slapstack import SlapEnv
from slapstack.interface_templates import SimulationParameters, SlapLogger
from slapstack_controls.storage_policies import (
    BatchFIFO,
    ClassBasedPopularity,
    ClosestOpenLocation,
)

SPEED = 2


def main(duration: float) -> None:
    parameters = SimulationParameters(
        use_case="wepastacks",
        use_case_n_partitions=1,
        use_case_partition_to_use=0,
        n_agvs=40,
        agv_speed=SPEED,
        unit_distance=1.4,
        n_levels=3,
        pure_lanes=True,
        pallet_shift_penalty_factor=20,
        initial_pallets_storage_strategy=ClassBasedPopularity(
            retrieval_orders_only=False, future_counts=True, init=True, n_zones=3
        ),
        compute_feature_trackers=True,
        generate_orders=False,
        resetting=False,
        verbose=False,
    )
    # Always a logger object: given a path as text, SLAPStack deletes that path's parent folder.
    logger = SlapLogger(".")
    logger.log_state = lambda: None
    warehouse = SlapEnv(parameters, [1], logger=logger, action_converters=[BatchFIFO()])
    state, policy = warehouse.core_env.state, ClosestOpenLocation(very_greedy=False)
    started, over = time.process_time(), False
    while not over and state.time < duration:
        over = warehouse.step(policy.get_action(state))[2]
    figures = {
        "cpu_s": time.process_time() - started,
        "orders_completed": len(state.trackers.finished_orders),
        "service_time_mean_s": state.trackers.average_service_time,
        "distance_m": state.trackers.travel_event_statistics.total_travel_time * SPEED,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(float(sys.argv[1]))
