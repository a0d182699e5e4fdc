"""Rosenblatt's perceptron, on min-max scaled inputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurons.examples import checked

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Perceptron:
    """Each input is scaled so that `low` becomes 0 and `high` 1."""

    weights: ArrayLike
    bias: float = 0.0
    low: ArrayLike = 0.0
    high: ArrayLike = 1.0

    def unscaled(self) -> tuple[Floats, float]:
        """The weights and the bias that give the same sums on raw inputs."""
        weights = np.asarray(self.weights, float) / _span(self.low, self.high)
        return weights, float(self.bias - np.sum(weights * np.asarray(self.low)))

    def weighted_sum(self, inputs: ArrayLike) -> Floats:
        scaled = np.subtract(inputs, self.low) / _span(self.low, self.high)
        return np.asarray(scaled @ np.asarray(self.weights, float) + self.bias)

    def fires(self, inputs: ArrayLike) -> NDArray[np.bool_]:
        return self.weighted_sum(inputs) > 0

    @classmethod
    def fit(
        cls, inputs: ArrayLike, labels: ArrayLike, epochs: int = 100, seed: int = 0
    ) -> "PerceptronFit":
        """Add each missed example to the weights, and subtract each false alarm.

        The rule settles only on separable data, so the best weights seen after any epoch are kept,
        be they the latest or the mean of all so far.

        >>> fit = Perceptron.fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
        >>> fit.converged, fit.separable
        (False, False)
        """
        rows, answers = checked(inputs, labels)
        if epochs < 1:
            raise ValueError("epochs must be at least 1")
        low, high = rows.min(axis=0), rows.max(axis=0)
        examples = np.column_stack([(rows - low) / _span(low, high), np.ones(len(rows))])
        rng = np.random.default_rng(seed)
        weights, total = np.zeros((2, examples.shape[1]))
        best, fewest, history = weights, len(rows) + 1, list[int]()
        while fewest and len(history) < epochs:
            order = rng.permutation(len(rows))
            for example, answer in zip(examples[order], answers[order].tolist(), strict=True):
                if (example.dot(weights) > 0) != answer:
                    weights = weights + example if answer else weights - example
            total += weights
            for candidate in (weights, total / (len(history) + 1)):
                mistakes = int(np.count_nonzero((examples @ candidate > 0) != answers))
                if mistakes < fewest:
                    best, fewest = candidate, mistakes
            history.append(fewest)
        separable = not fewest or _is_separable(examples, answers)
        return PerceptronFit(cls(best[:-1], float(best[-1]), low, high), history, separable)


@dataclass(frozen=True)
class PerceptronFit:
    perceptron: Perceptron
    mistakes: list[int]  # of the best weights so far, after each epoch
    separable: bool

    @property
    def converged(self) -> bool:
        return self.mistakes[-1] == 0

    @property
    def report(self) -> str:
        epochs, left = len(self.mistakes), self.mistakes[-1]
        if self.converged:
            return f"Converged in epoch {epochs}: every example is classified correctly."
        cause = (
            "The examples are linearly separable, but the rule needs more epochs"
            if self.separable
            else "The examples are not linearly separable, so the rule cannot converge"
        )
        return f"{cause}. The best weights of {epochs} epochs are kept; they get {left:,} wrong."


def _span(low: ArrayLike, high: ArrayLike) -> Floats:
    span = np.subtract(high, low)
    return np.where(span == 0, 1.0, span)


def _is_separable(examples: Floats, answers: NDArray[np.bool_]) -> bool:
    """A linear programme decides what no number of epochs can."""
    from scipy.optimize import linprog  # slow to import

    sides = np.where(answers, -1.0, 1.0)[:, None] * examples
    found = linprog(np.zeros(sides.shape[1]), sides, -np.ones(len(sides)), bounds=(None, None))
    return bool(found.success)
