"""Storage by the sigmoid neuron."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from neurons import SigmoidNeuron, sigmoid
from sim.compiled import unchecked
from sim.policies import inputs
from sim.policies.kernels.scoring import least
from sim.policies.senses import Senses
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.policies.view import Warehouse
from sim.records import Decision

Floats = NDArray[np.float64]

_least = unchecked(least)


class Neuron(StoragePolicy):
    """The most available location, the closest among equals."""

    settings: ClassVar[tuple[str, ...]] = ("weights", "bias", "locations", "min_availability")

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        weights, self._bias = self._unit()
        self._names, self._layer = self._build_layer(weights)
        # Weights that all locations share, on the built-in inputs, need no matrix of inputs.
        is_plain = not self.choice.locations and set(weights) <= set(inputs.STORAGE)
        self._shared = inputs.weight_vector(weights, inputs.STORAGE, self.key) if is_plain else None
        self._good_enough = float(self._greatest_sum() - self._bias)
        self._senses = Senses(warehouse, weights)
        self._sums = np.zeros(len(warehouse.stock.count))  # without the shared bias

    def _unit(self) -> tuple[Mapping[str, float], float]:
        return self._chosen_or(inputs.defaults(inputs.STORAGE), inputs.STORAGE_BIAS)

    def _chosen_or(
        self, weights: Mapping[str, float], bias: float
    ) -> tuple[Mapping[str, float], float]:
        choice = self.choice
        if choice.weights is None:
            weights = inputs.for_floor(weights, bool(self.warehouse.stock.is_lane.any()))
        else:
            weights, bias = choice.weights, 0.0
        return weights, bias if choice.bias is None else choice.bias

    def _greatest_sum(self) -> float:
        """Up to this sum, locations count as equally good."""
        wanted = self.choice.min_availability
        if wanted is None or wanted >= 1:
            return -math.inf
        return math.log(1 / wanted - 1) if wanted else 1e300

    def _build_layer(self, shared: Mapping[str, float]) -> tuple[list[str], SigmoidNeuron]:
        site, skus, own = self.warehouse.site, self.warehouse.demand.skus, self.choice.locations
        inputs.check_names(shared, inputs.STORAGE, (*self.key, "weights"), skus)
        for name, each in own.items():
            key = (*self.key, "locations", name, "weights")
            inputs.check_names(each.weights or {}, inputs.STORAGE, key, skus)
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
        location = _least(request.has_room, self._sums, self._good_enough, metres)
        senses.chose(location)
        return location

    def _outputs(self, sums: Floats) -> tuple[Floats, Floats]:
        """Load and availability."""
        return sigmoid(sums), sigmoid(-sums)

    def availability(self) -> Floats:
        return self._outputs(self._sums + self._bias)[1]

    def explain(self, request: StorageRequest, order: int, chosen: int) -> Decision:
        load, availability = self._outputs(self._sums + self._bias)
        return replace(
            super().explain(request, order, chosen),
            input_names=self._names,
            inputs=self._senses.values(self._names),
            weights=np.asarray(self._layer.weights),
            bias=np.asarray(self._layer.bias),
            load=load,
            availability=availability,
        )
