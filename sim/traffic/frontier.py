"""The search's open list: a binary heap of runs that have yet to be checked against bookings."""

from sim.compiled import inline
from sim.traffic.tables import SHORT_OF_SEARCH, Traffic


@inline
def push(t: Traffic, key: int, parent: int, arc: int, count: int, depart: int) -> None:
    counters = t.counters[0]
    i = counters.heap + 1  # the root is row 1; row 0 takes what `pop` returns
    if i == len(t.heap):
        counters.short |= SHORT_OF_SEARCH
        return
    counters.heap = i
    while i > 1 and t.heap[i >> 1].key > key:
        t.heap[i] = t.heap[i >> 1]
        i >>= 1
    entry = t.heap[i]
    entry.key = key
    entry.parent = parent
    entry.arc = arc
    entry.count = count
    entry.depart = depart


@inline
def pop(t: Traffic) -> None:
    """Move the candidate with the least key to `t.heap[0]`."""
    last = t.counters[0].heap
    t.counters[0].heap = last - 1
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
