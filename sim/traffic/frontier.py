"""The search's open list: a binary heap of runs that have yet to be checked against bookings.

Most searches drive straight on and seldom take anything out, so entries are sorted in only then.
"""

from sim.clock import FOREVER
from sim.compiled import inline
from sim.traffic.tables import SHORT_OF_SEARCH, Traffic


@inline
def clear(t: Traffic) -> None:
    counters = t.counters[0]
    counters.heap = counters.heap_sorted = 0
    counters.least_key = 4 * FOREVER


@inline
def push(t: Traffic, key: int, far: int, parent: int, arc: int, count: int, depart: int) -> None:
    counters = t.counters[0]
    if counters.heap + 1 == len(t.heap):
        counters.short |= SHORT_OF_SEARCH
        return
    counters.heap += 1  # the root is row 1; row 0 takes what `pop` returns
    counters.least_key = min(counters.least_key, key)
    entry = t.heap[counters.heap]
    entry.key = key
    entry.far = far
    entry.parent = parent
    entry.arc = arc
    entry.count = count
    entry.depart = depart


@inline
def raise_greed(t: Traffic, greed: float) -> None:
    counters = t.counters[0]
    for i in range(1, counters.heap + 1):
        t.heap[i].key += int(t.heap[i].far * (greed - counters.greed))
    counters.greed = greed
    counters.heap_sorted = 0


@inline
def pop(t: Traffic) -> None:
    """Move the candidate with the least key to `t.heap[0]`."""
    counters, last = t.counters[0], t.counters[0].heap
    for added in range(counters.heap_sorted + 1, last + 1):
        t.heap[0], i = t.heap[added], added
        while i > 1 and t.heap[i >> 1].key > t.heap[0].key:
            t.heap[i] = t.heap[i >> 1]
            i >>= 1
        t.heap[i] = t.heap[0]
    counters.heap = counters.heap_sorted = last - 1
    t.heap[0] = t.heap[1]
    key, i = t.heap[last].key, 1
    while 2 * i < last:
        child = 2 * i
        if child + 1 < last and t.heap[child + 1].key < t.heap[child].key:
            child += 1
        if t.heap[child].key >= key:
            break
        t.heap[i] = t.heap[child]
        i = child
    t.heap[i] = t.heap[last]
    counters.least_key = t.heap[1].key if last > 1 else 4 * FOREVER
