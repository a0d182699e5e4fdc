"""The search's open list: runs that have yet to be checked against bookings, and a heap of keys.

Most searches drive straight on and seldom take anything out, so keys are sorted in only then.
"""

from sim.clock import FOREVER
from sim.compiled import inline
from sim.traffic.tables import SHORT_OF_SEARCH, Traffic

AT_ONCE = 0  # the row of `t.candidates` for a run that is tried without joining the list


@inline
def _set(t: Traffic, i: int, key: int, row: int) -> None:
    t.heap[i].key = key
    t.heap[i].row = row


@inline
def clear(t: Traffic) -> None:
    counters = t.counters[0]
    counters.candidates = counters.heap = counters.heap_sorted = 0
    counters.least_key = 4 * FOREVER


@inline
def push(t: Traffic, key: int, far: int, parent: int, arc: int, count: int, depart: int) -> None:
    counters = t.counters[0]
    if counters.candidates + 1 == len(t.candidates):
        counters.short |= SHORT_OF_SEARCH
        return
    counters.candidates += 1
    counters.heap += 1  # the root is row 1
    counters.least_key = min(counters.least_key, key)
    _set(t, counters.heap, key, counters.candidates)
    entry = t.candidates[counters.candidates]
    entry.far = far
    entry.parent = parent
    entry.arc = arc
    entry.count = count
    entry.depart = depart


@inline
def raise_greed(t: Traffic, greed: float) -> None:
    counters = t.counters[0]
    for i in range(1, counters.heap + 1):
        t.heap[i].key += int(t.candidates[t.heap[i].row].far * (greed - counters.greed))
    counters.greed = greed
    counters.heap_sorted = 0


@inline
def pop(t: Traffic) -> int:
    """The row of the candidate with the least key, which is written into it."""
    counters, last = t.counters[0], t.counters[0].heap
    for added in range(counters.heap_sorted + 1, last + 1):
        key, row, i = t.heap[added].key, t.heap[added].row, added
        while i > 1 and t.heap[i >> 1].key > key:
            _set(t, i, t.heap[i >> 1].key, t.heap[i >> 1].row)
            i >>= 1
        _set(t, i, key, row)
    counters.heap = counters.heap_sorted = last - 1
    least = int(t.heap[1].row)
    t.candidates[least].key = t.heap[1].key
    key, i = t.heap[last].key, 1
    while 2 * i < last:
        child = 2 * i
        child += (child + 1 < last) & (t.heap[child + 1].key < t.heap[child].key)
        if t.heap[child].key >= key:
            break
        _set(t, i, t.heap[child].key, t.heap[child].row)
        i = child
    _set(t, i, key, t.heap[last].row)
    counters.least_key = t.heap[1].key if last > 1 else 4 * FOREVER
    return least
