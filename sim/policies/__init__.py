"""The three decisions: where a load goes, who takes it, and which way."""

from typing import NamedTuple

from sim.policies import dispatch, routing, storage, storage_neurons, storage_rules
from sim.policies.view import Warehouse


class Policies(NamedTuple):
    storage: storage.StoragePolicy
    dispatch: dispatch.DispatchPolicy
    routing: routing.RoutingPolicy


_STORAGE = {
    "neuron": storage_neurons.Neuron,
    "closest": storage_rules.Closest,
    "random": storage_rules.Random,
    "least_loaded": storage_rules.LeastLoaded,
    "abc": storage_rules.Abc,
    "duration_of_stay": storage_rules.DurationOfStay,
}
_DISPATCH = {"assignment": dispatch.Assignment, "nearest": dispatch.Nearest, "fifo": dispatch.Fifo}
_ROUTING = {
    "fastest": routing.RoutingPolicy,
    "free_flow": routing.RoutingPolicy,
    "shortest": routing.Shortest,
}


def make_policies(warehouse: Warehouse) -> Policies:
    chosen = warehouse.site.scenario.policy
    has_storage = bool(warehouse.site.layout.locations)
    return Policies(
        (_STORAGE[chosen.storage.name] if has_storage else storage.StoragePolicy)(warehouse),
        _DISPATCH[chosen.dispatch.name](warehouse),
        _ROUTING[chosen.routing.name](warehouse),
    )
