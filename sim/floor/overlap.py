"""Which of many rectangles overlap."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

_TOUCH = 1e-6  # rectangles that only touch do not overlap


class Rectangles(NamedTuple):
    centre: NDArray[np.complex128]
    axis: NDArray[np.complex128]  # of length 1
    half_length: NDArray[np.float64]
    half_width: NDArray[np.float64]
    level: NDArray[np.intp]


def _near_pairs(centre: NDArray[np.complex128], radius: NDArray[np.float64]) -> NDArray[np.intp]:
    tree = KDTree(np.column_stack([centre.real, centre.imag]))
    usual = min(radius.max(), 3 * radius.min())
    pairs = [tree.query_pairs(2 * usual, output_type="ndarray")]
    for large in np.flatnonzero(radius > usual):
        near = np.array(tree.query_ball_point(tree.data[large], 2 * radius[large]))
        near = near[near != large]
        pairs.append(np.column_stack([np.full(len(near), large), near]))
    return np.concatenate(pairs)


def overlapping(shapes: Rectangles) -> NDArray[np.intp]:
    """Pairs of rows, by the separating-axis test."""
    pairs = _near_pairs(shapes.centre, np.hypot(shapes.half_length, shapes.half_width))
    pairs = pairs[shapes.level[pairs[:, 0]] == shapes.level[pairs[:, 1]]]
    for side in (0, 1):
        own, other = pairs[:, side], pairs[:, 1 - side]
        offset = (shapes.centre[other] - shapes.centre[own]) / shapes.axis[own]
        turn = shapes.axis[other] / shapes.axis[own]
        cos, sin = abs(turn.real), abs(turn.imag)
        length, width = shapes.half_length[other], shapes.half_width[other]
        along = shapes.half_length[own] + length * cos + width * sin
        across = shapes.half_width[own] + length * sin + width * cos
        pairs = pairs[(abs(offset.real) < along - _TOUCH) & (abs(offset.imag) < across - _TOUCH)]
    return np.asarray(pairs)
