"""The three decisions: where a load goes, who takes it, and which way."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sim.policies import dispatch, routing, storage_classifiers, storage_neuron, storage_rules
from sim.policies.base import Policy
from sim.policies.storage import StoragePolicy
from sim.policies.view import Warehouse

StorageMaker = Callable[[Warehouse], StoragePolicy]


class Policies(NamedTuple):
    storage: StoragePolicy
    dispatch: dispatch.DispatchPolicy
    routing: routing.RoutingPolicy


BUILT_IN: dict[str, dict[str, type[Policy]]] = {
    "storage": {
        "neuron": storage_neuron.Neuron,
        "threshold": storage_classifiers.Threshold,
        "perceptron": storage_classifiers.Perceptron,
        "closest": storage_rules.Closest,
        "random": storage_rules.Random,
        "least_loaded": storage_rules.LeastLoaded,
        "abc": storage_rules.Abc,
        "duration_of_stay": storage_rules.DurationOfStay,
    },
    "dispatch": {
        "assignment": dispatch.Assignment,
        "nearest": dispatch.Nearest,
        "fifo": dispatch.Fifo,
        "neuron": dispatch.Neuron,
    },
    "routing": {
        "fastest": routing.RoutingPolicy,
        "shortest": routing.Shortest,
        "neuron": routing.Neuron,
        "q_learning": routing.QLearning,
        "free_flow": routing.RoutingPolicy,
    },
}


def make_policy(warehouse: Warehouse, part: str) -> Any:
    kind = BUILT_IN[part].get(getattr(warehouse.site.scenario.policy, part).name)
    if kind is None:
        from sim.policies.own import OwnDispatch, OwnRouting, OwnStorage

        kind = {own.part: own for own in (OwnStorage, OwnDispatch, OwnRouting)}[part]
    policy = kind(warehouse)
    policy.check_settings()
    return policy


def make_policies(warehouse: Warehouse, storage: StorageMaker | None = None) -> Policies:
    """`storage` stands in for the scenario's storage policy."""
    if not warehouse.site.layout.locations:
        storage = StoragePolicy
    return Policies(
        storage(warehouse) if storage else make_policy(warehouse, "storage"),
        make_policy(warehouse, "dispatch"),
        make_policy(warehouse, "routing"),
    )
