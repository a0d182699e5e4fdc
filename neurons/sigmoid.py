"""The sigmoid neuron: a weighted sum, squashed to between 0 and 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


def sigmoid(sums: ArrayLike) -> NDArray[np.float64]:
    """1 / (1 + exp(-sums)), without overflow at either end."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(sums, float))))


@dataclass(frozen=True, eq=False)
class SigmoidNeuron:
    """Inputs come as one example, or as a row for each.

    A row of weights and a bias for each example make a layer of separate neurons.

    >>> neuron = SigmoidNeuron([0.1, 0.7, 0.75, 0.6, 0.2], bias=1)
    >>> print(f"{neuron.load([10, 2, 1, 6, 2]):.7f}")
    0.9997113
    """

    weights: ArrayLike
    bias: ArrayLike = 0.0

    def __post_init__(self) -> None:
        if not (np.isfinite(self.weights).all() and np.isfinite(self.bias).all()):
            raise ValueError("weights and bias must be finite numbers")

    def weighted_sum(self, inputs: ArrayLike) -> NDArray[np.float64]:
        """Rank by this: the load rounds to 1 from a sum of about 37."""
        return np.asarray(np.vecdot(np.asarray(inputs, float), self.weights) + self.bias)

    def load(self, inputs: ArrayLike) -> NDArray[np.float64]:
        return sigmoid(self.weighted_sum(inputs))

    def availability(self, inputs: ArrayLike) -> NDArray[np.float64]:
        """1 - load, with all its digits even where the load is close to 1."""
        return sigmoid(-self.weighted_sum(inputs))
