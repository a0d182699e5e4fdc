"""Labelled examples, as the two classifiers learn from them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked(inputs: ArrayLike, labels: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    rows, answers = np.asarray(inputs, float), np.asarray(labels)
    if rows.ndim != 2 or not rows.size or answers.shape != (len(rows),):
        raise ValueError(
            "expected a row of inputs and one label for each example, and at least one example; "
            f"got shapes {rows.shape} and {answers.shape}"
        )
    if not np.isfinite(rows).all():
        raise ValueError("inputs must be finite numbers")
    return rows, binary(answers, "labels")


def binary(values: ArrayLike, what: str) -> NDArray[np.bool_]:
    array = np.asarray(values)
    if array.dtype != bool and not np.isin(array, (0, 1)).all():
        raise ValueError(f"{what} must be 0 or 1")
    return array.astype(bool, copy=False)


def squared_loss(outputs: ArrayLike, labels: ArrayLike) -> int:
    """The sum of squared errors, which for outputs of 0 and 1 is the number of mistakes."""
    return int(np.count_nonzero(binary(outputs, "outputs") != binary(labels, "labels")))


def accuracy(outputs: ArrayLike, labels: ArrayLike) -> float:
    return 1 - squared_loss(outputs, labels) / np.size(labels)
