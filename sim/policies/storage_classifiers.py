"""Storage by a unit that only says whether a location is saturated."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

import neurons
from scenarios.errors import ScenarioError, shown
from sim.policies import inputs
from sim.policies.base import Policy
from sim.policies.kernels.scoring import least
from sim.policies.senses import Senses
from sim.policies.storage import StoragePolicy, StorageRequest
from sim.policies.storage_neuron import Neuron
from sim.policies.view import Warehouse
from sim.records import Decision

Floats = NDArray[np.float64]
Value = TypeVar("Value")

_CUTS = TypeAdapter(dict[str, FiniteFloat]), "inputs with a cut each, as in {fill: 0.5}"
_RANGES = TypeAdapter(dict[str, tuple[FiniteFloat, FiniteFloat]]), "as in {fill: [0, 1]}"
_COUNT: tuple[TypeAdapter[int], str] = TypeAdapter(Annotated[int, Field(ge=0)]), "a count"


def _option(policy: Policy, name: str, kind: tuple[TypeAdapter[Value], str], default: Any) -> Value:
    given, key = policy.choice.options.get(name, default), (*policy.key, "options", name)
    try:
        value = kind[0].validate_python(given)
    except ValidationError:
        raise ScenarioError(f"expected {kind[1]}; got {shown(given)}", key) from None
    if isinstance(value, dict):
        inputs.check_names(value, inputs.STORAGE, key, policy.warehouse.demand.skus)
    return value


class Threshold(StoragePolicy):
    """The closest location for which the unit does not fire, or else the least excited."""

    options = ("excitatory", "inhibitory", "threshold")

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        usual = inputs.for_floor(inputs.THRESHOLD_CUTS, bool(warehouse.stock.is_lane.any()))
        excitatory = _option(self, "excitatory", _CUTS, usual)
        inhibitory = _option(self, "inhibitory", _CUTS, {})
        if both := [name for name in inhibitory if name in excitatory]:
            key = (*self.key, "options", "inhibitory", both[0])
            raise ScenarioError("this input is excitatory too", key)
        self._names = [*excitatory, *inhibitory]
        self._cuts = np.array([*excitatory.values(), *inhibitory.values()])
        self._unit = neurons.ThresholdUnit(
            _option(self, "threshold", _COUNT, 1), range(len(excitatory), len(self._names))
        )
        self._senses = Senses(warehouse)
        self._excitation = np.zeros(len(warehouse.stock.count))

    def _active(self) -> NDArray[np.bool_]:
        return neurons.binarise(self._senses.values(self._names), self._cuts)

    def choose(self, request: StorageRequest) -> int:
        metres = self._senses.look(request)
        self._excitation = self._unit.excitation(self._active()).astype(float)
        location = least(request.has_room, self._excitation, self._unit.threshold - 1.0, metres)
        self._senses.chose(location)
        return location

    def availability(self) -> Floats:
        return (self._excitation < self._unit.threshold).astype(float)

    def explain(self, request: StorageRequest, order: int, chosen: int) -> Decision:
        """The unit is shown as the weighted sum that is above 0 exactly when it fires."""
        active = self._active().astype(float)
        weights = np.ones_like(active)
        weights[:, self._unit.inhibitory] = -len(self._names)
        return replace(
            super().explain(request, order, chosen),
            input_names=self._names,
            inputs=active,
            weights=weights,
            bias=np.full(len(active), 0.5 - self._unit.threshold),
            load=1 - self.availability(),
            availability=self.availability(),
        )


class Perceptron(Neuron):
    """The closest location with a sum of at most 0, or else the one with the least."""

    settings = ("weights", "bias")
    options = ("ranges",)

    def _unit(self) -> tuple[Mapping[str, float], float]:
        weights, bias = self._chosen_or(inputs.PERCEPTRON, inputs.PERCEPTRON_BIAS)
        ranges = _option(self, "ranges", _RANGES, {})
        low, high = np.reshape([ranges.get(name, (0, 1)) for name in weights], (-1, 2)).T
        raw, bias = neurons.Perceptron(list(weights.values()), bias, low, high).unscaled()
        return dict(zip(weights, raw.tolist(), strict=True)), bias

    def _greatest_sum(self) -> float:
        return 0.0

    def _outputs(self, sums: Floats) -> tuple[Floats, Floats]:
        return (sums > 0).astype(float), (sums <= 0).astype(float)
