"""The McCulloch-Pitts unit: it fires when enough binary inputs hold and none vetoes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurons.examples import binary, checked, squared_loss


def binarise(inputs: ArrayLike, cuts: ArrayLike) -> NDArray[np.bool_]:
    """Whether each input lies above its cut."""
    return np.asarray(np.greater(inputs, cuts))


def best_cuts(inputs: ArrayLike, labels: ArrayLike) -> NDArray[np.float64]:
    """For each input on its own, the cut above which the label is most often 1 and below it 0."""
    rows, answers = checked(inputs, labels)
    cuts = np.empty(rows.shape[1])
    for column, values in enumerate(rows.T):
        levels, level_of = np.unique(values, return_inverse=True)
        mistakes = np.cumsum(np.bincount(level_of, np.where(answers, 1, -1)))
        between = np.append((levels[:-1] + levels[1:]) / 2, levels[-1])
        cuts[column] = between[mistakes.argmin()]
    return cuts


@dataclass(frozen=True)
class ThresholdUnit:
    """`inhibitory` lists the positions of the inputs that force the output to 0.

    >>> study = ThresholdUnit(threshold=2)  # awake, test tomorrow, course needed
    >>> study.fires([[1, 1, 0], [1, 0, 0]]).tolist()
    [True, False]
    """

    threshold: int
    inhibitory: Sequence[int] = ()

    def excitation(self, inputs: ArrayLike) -> NDArray[np.intp]:
        """How many excitatory inputs hold; -1 where an inhibitory one does."""
        active = binary(inputs, "a threshold unit's inputs")
        vetoed = active[..., list(self.inhibitory)].any(axis=-1)
        return np.where(vetoed, -1, active.sum(axis=-1))

    def fires(self, inputs: ArrayLike) -> NDArray[np.bool_]:
        return self.excitation(inputs) >= max(0, self.threshold)

    @classmethod
    def fit(
        cls, inputs: ArrayLike, labels: ArrayLike, inhibitory: Sequence[int] = ()
    ) -> "ThresholdUnit":
        """Try every threshold, and keep the lowest of those with the least squared loss."""
        rows, answers = checked(inputs, labels)
        active = binary(rows, "a threshold unit's inputs")
        units = (cls(threshold, tuple(inhibitory)) for threshold in range(rows.shape[1] + 2))
        return min(units, key=lambda unit: squared_loss(unit.fires(active), answers))
