"""Places on which a standing vehicle hinders nobody, because others get round it with ease."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Rows, inline, kernel

_BYPASS = 4  # arcs, in place of the two through the place
_LEAST_WAYS = 3


@inline
def _gets_round(
    places: Rows,
    arcs: Rows,
    place: int,
    start: int,
    seen: NDArray[np.int64],
    queue: NDArray[np.int64],
) -> bool:
    mark = place * len(places) + start + 1
    seen[place] = seen[start] = mark
    queue[0], front, back = start, 0, 1
    for _ in range(_BYPASS):
        for i in range(front, back):
            front += 1
            for arc in range(places[queue[i]].out, places[queue[i]].out_end):
                head = arcs[arc].head
                if seen[head] != mark and not places[head].is_home:
                    seen[head] = mark
                    queue[back] = head
                    back += 1
    ways = 0
    for arc in range(places[place].out, places[place].out_end):
        if not places[arcs[arc].head].is_home:
            if seen[arcs[arc].head] != mark:
                return False
            ways += 1
    return ways >= _LEAST_WAYS


@kernel
def mark_bypassed(
    places: Rows,
    arcs: Rows,
    arcs_into: NDArray[np.int32],
    seen: NDArray[np.int64],
    queue: NDArray[np.int64],
) -> None:
    """Clear `has_bypass` wherever it is set without cause. `seen` and `queue` are scratch."""
    for place in range(len(places)):
        row = places[place]
        for i in range(row.into, row.into_end):
            tail = arcs[arcs_into[i]].tail
            if row.has_bypass and not places[tail].is_home:
                row.has_bypass = _gets_round(places, arcs, place, tail, seen, queue)
