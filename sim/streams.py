"""One random stream for each source of chance, so that changing one leaves the others alone."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    DEMAND = 0
    FIRST_STOCK = 1
    HANDLING = 2
    BREAKDOWNS = 3
    POLICY = 4


def generator(seed: int, stream: Stream, *branch: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *branch)))
