"""The three decisions: where a load goes, who takes it, and which way."""

from typing import NamedTuple

from sim.policies import dispatch, routing, storage
from sim.policies.view import Warehouse


class Policies(NamedTuple):
    storage: storage.StoragePolicy
    dispatch: dispatch.DispatchPolicy
    routing: routing.RoutingPolicy


_STORAGE = {"neuron": storage.Closest, "closest": storage.Closest, "random": storage.Random}
_DISPATCH = {"assignment": dispatch.Assignment, "nearest": dispatch.Nearest, "fifo": dispatch.Fifo}
_ROUTING = {
    "fastest": routing.RoutingPolicy,
    "free_flow": routing.RoutingPolicy,
    "shortest": routing.Shortest,
}


def make_policies(warehouse: Warehouse) -> Policies:
    chosen = warehouse.site.scenario.policy
    return Policies(
        _STORAGE[chosen.storage.name](warehouse),
        _DISPATCH[chosen.dispatch.name](warehouse),
        _ROUTING[chosen.routing.name](warehouse),
    )
