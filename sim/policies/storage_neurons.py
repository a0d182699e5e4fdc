"""Storage by a neuron: the sigmoid neuron, and the two units that only say yes or no."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurons import SigmoidNeuron, sigmoid
from sim.policies.inputs import STORAGE, STORAGE_BIAS, check_weights, default_weights
from sim.policies.kernels.scoring import least
from sim.policies.senses import Senses, weight_vector
from sim.policies.storage import KEY, StoragePolicy, StorageRequest
from sim.policies.view import Warehouse
from sim.records import Decision

Floats = NDArray[np.float64]


class Neuron(StoragePolicy):
    """The most available location, the closest among equals."""

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        choice = warehouse.site.scenario.policy.storage
        weights, bias = self._defaults() if choice.weights is None else (choice.weights, 0.0)
        self._bias = bias if choice.bias is None else choice.bias
        self._names, self._layer = self._build_layer(weights)
        # Weights that all locations share, on the built-in inputs, need no matrix of inputs.
        is_plain = not choice.locations and set(weights) <= set(STORAGE)
        self._shared = weight_vector(weights) if is_plain else None
        self._good_enough = self._greatest_sum(choice.min_availability) - self._bias
        self._senses = Senses(warehouse)
        self._sums = np.zeros(len(warehouse.stock.count))  # without the shared bias

    def _defaults(self) -> tuple[Mapping[str, float], float]:
        return default_weights(STORAGE, bool(self.warehouse.stock.is_lane.any())), STORAGE_BIAS

    def _greatest_sum(self, availability: float | None) -> float:
        if availability is None or availability >= 1:
            return -math.inf
        return math.log(1 / availability - 1) if availability else 1e300

    def _build_layer(self, shared: Mapping[str, float]) -> tuple[list[str], SigmoidNeuron]:
        site, skus = self.warehouse.site, self.warehouse.demand.skus
        own = site.scenario.policy.storage.locations
        check_weights(shared, STORAGE, (*KEY, "weights"), skus)
        for name, each in own.items():
            check_weights(each.weights or {}, STORAGE, (*KEY, "locations", name, "weights"), skus)
        names = [*dict.fromkeys([*shared, *(n for o in own.values() for n in o.weights or ())])]
        count = len(site.layout.locations)
        weights = np.tile([float(shared.get(name, 0)) for name in names], (count, 1))
        biases = np.full(count, self._bias, float)
        for row, location in enumerate(site.layout.locations):
            if (neuron := own.get(location.name)) is None:
                continue
            if neuron.weights is not None:
                weights[row] = [neuron.weights.get(name, 0) for name in names]
            if neuron.bias is not None:
                biases[row] = neuron.bias
        return names, SigmoidNeuron(weights, biases)

    def choose(self, request: StorageRequest) -> int:
        senses = self._senses
        metres = senses.look(request)
        if self._shared is None:
            self._sums = self._layer.weighted_sum(senses.values(self._names)) - self._bias
        else:
            senses.weigh(self._shared, self._sums)
        location = least(request.has_room, self._sums, self._good_enough, metres)
        senses.chose(location)
        return location

    def _load(self, sums: Floats) -> tuple[Floats, Floats]:
        return sigmoid(sums), sigmoid(-sums)

    def availability(self) -> Floats:
        return self._load(self._sums + self._bias)[1]

    def explain(self, request: StorageRequest, order: int, chosen: int) -> Decision:
        load, availability = self._load(self._sums + self._bias)
        return replace(
            super().explain(request, order, chosen),
            input_names=self._names,
            inputs=self._senses.values(self._names),
            weights=np.asarray(self._layer.weights),
            bias=np.asarray(self._layer.bias),
            load=load,
            availability=availability,
        )
