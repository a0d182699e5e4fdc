"""What stands where.

Invariant: a slot is promised to one arriving load, and a load to one retrieval. A slot is free
again only when its load has been picked up, and a load can be claimed only once it is set down.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from scenarios.site import Site

NONE = -1


class Fate(IntEnum):
    STORED = 0
    CLAIMED = 1  # by a retrieval
    BOOKED = 2  # a vehicle is on its way
    LEAVING = 3  # a vehicle is picking it up


class Load:
    __slots__ = ("buried", "fate", "location", "number", "since", "sku")

    def __init__(self, sku: int, location: int, number: int, since: int) -> None:
        self.sku = sku
        self.location = location
        self.number = number  # in order of set-down
        self.since = since
        self.fate = Fate.STORED
        # The loads in front of it, if it is the next of its SKU to go from here.
        self.buried: float = NONE


_SOON_GONE = 1 / 1024  # a claimed load in front buries far less than one that has to be shifted

Entry = tuple[float, int, float, Load]  # cost, age, burial when listed, load


class Stock:
    def __init__(
        self, site: Site, skus: list[str], metres_to: Callable[[int], NDArray[np.float64]]
    ) -> None:
        """`metres_to` gives each location's distance to a place."""
        locations = site.layout.locations
        self.capacity = np.array([at.capacity for at in locations], np.int32)
        self.count = np.zeros(len(locations), np.int32)
        self.incoming = np.zeros(len(locations), np.int32)
        self.outgoing = np.zeros(len(locations), np.int32)  # claimed loads that are still there
        self.front_sku = np.full(len(locations), NONE, np.int32)  # what a new load would bury
        self.covered = np.zeros(len(locations), np.int32)  # unclaimed loads of other SKUs than that
        self.is_lane = np.array([bool(at.depths) for at in locations], bool)
        self.is_open = np.ones(len(locations), bool)  # False during a closure
        self.stacks: list[list[Load]] = [[] for _ in locations]  # first in, first in the list
        self.total = self.peak = 0
        self.retrievals = [0] * len(skus)  # claims so far, for each SKU
        self.deliveries: dict[int, int] = defaultdict(int)  # the same, for each dock
        self._standing: dict[int, NDArray[np.int32]] = {}  # only for SKUs that were asked about
        self._lanes = self.is_lane.tolist()
        self._capacity = self.capacity.tolist()
        self._coming: list[list[int]] = [[] for _ in locations]  # SKUs
        self._has_room = self.capacity > 0
        self._single = np.array([at.single_sku for at in locations], bool)
        self._any_single = bool(self._single.any())
        self._zone_of, self._zones = _zone_masks(site, skus)
        self._free_slots = int(self.capacity.sum())
        self._kinds: list[dict[int, int]] = [{} for _ in locations]  # unclaimed loads of each SKU
        self._fronts: list[dict[int, Load]] = [{} for _ in locations]  # the listed load of each
        self._set_down = 0
        storage, fleet = site.scenario.storage, site.scenario.fleet
        self._rule = storage.retrieval
        self._metres_to = metres_to
        self._shift_metres = storage.shift_time * fleet.speed
        self._free: list[dict[int, Load]] = [{} for _ in skus]  # unclaimed, by number
        self._next: list[dict[int, list[Entry]]] = [{} for _ in skus]  # heaps, by dock

    def room_for(self, sku: int) -> NDArray[np.bool_]:
        """The locations that may take a load. The result is good until the stock next changes."""
        room = self._has_room
        if (zone := self._zones[self._zone_of[sku]]) is not None:
            room = room & zone
        if self._any_single:
            room = room & (~self._single | (self.front_sku == sku) | (self.front_sku == NONE))
        return room

    def zone_of(self, sku: int) -> int:
        """A number that SKUs share if they may go to the same locations."""
        return self._zone_of[sku]

    def slots_for(self, sku: int) -> int:
        if self._zones[0] is None and not self._any_single:
            return self._free_slots
        return int((self.capacity - self.count - self.incoming) @ self.room_for(sku))

    def standing(self, sku: int) -> NDArray[np.int32]:
        """How many loads of an SKU stand at each location. The array is kept up to date."""
        if sku not in self._standing:
            counts = [sum(load.sku == sku for load in stack) for stack in self.stacks]
            self._standing[sku] = np.array(counts, np.int32)
        return self._standing[sku]

    def unclaimed(self) -> list[int]:
        """The loads of each SKU that no retrieval has been promised."""
        return list(map(len, self._free))

    def reserve(self, location: int, sku: int) -> None:
        self._coming[location].append(sku)
        self.incoming[location] += 1
        self._free_slots -= 1
        self._changed(location)

    def put(self, location: int, sku: int, now: int) -> None:
        """Fill a reserved slot."""
        self._set_down += 1
        load = self._free[sku][self._set_down] = Load(sku, location, self._set_down, now)
        self.stacks[location].append(load)
        self._coming[location].remove(sku)
        self.incoming[location] -= 1
        self.count[location] += 1
        self.total += 1
        if sku in self._standing:
            self._standing[sku][location] += 1
        self.peak = max(self.peak, self.total)
        kinds = self._kinds[location]
        kinds[sku] = kinds.get(sku, 0) + 1
        if not self._lanes[location] or self._rule == "oldest":
            self._list(load, 0)
        self._changed(location)

    def claim(self, sku: int, dock: int) -> Load | None:
        """Promise a retrieval the best load of an SKU."""
        if not self._free[sku]:
            return None
        self.retrievals[sku] += 1
        self.deliveries[dock] += 1
        dock = dock if self._rule == "nearest" else NONE
        heap = self._next[sku].get(dock)
        if heap is None or len(heap) > 4 * len(self._free[sku]) + 64:  # mostly outdated entries
            listed = (load for load in self._free[sku].values() if load.buried != NONE)
            heap = self._next[sku][dock] = sorted(self._entry(load, dock) for load in listed)
        while True:
            _, _, buried, load = heapq.heappop(heap)
            if load.buried == buried:
                break
        load.fate, load.buried = Fate.CLAIMED, NONE
        del self._free[sku][load.number]
        self.outgoing[load.location] += 1
        kinds = self._kinds[load.location]
        kinds[sku] -= 1
        if not kinds[sku]:
            del kinds[sku]
        self._relist(load.location)
        return load

    def locate(self, load: Load, fate: Fate) -> tuple[int, int]:
        """Advance a claimed load's fate. Returns the loads behind it in its lane, and in front.

        Those that are as far on will have gone first. Loads of one SKU are alike, so the claim
        moves to the foremost of them, unless the oldest has to go first.
        """
        if not self._lanes[load.location]:
            load.fate = fate
            return 0, 0
        stack = self.stacks[load.location]
        behind, in_front = len(stack) - 1, 0
        while (other := stack[behind]) is not load:
            if other.fate < fate:
                if other.sku == load.sku and self._rule != "oldest":
                    stack[stack.index(load)], stack[behind] = other, load
                    if not other.fate:
                        self._relist(load.location)
                    break
                in_front += 1
            behind -= 1
        load.fate = fate
        return behind, in_front

    def take(self, load: Load) -> None:
        self.stacks[load.location].remove(load)
        self.count[load.location] -= 1
        self.outgoing[load.location] -= 1
        self.total -= 1
        self._free_slots += 1
        if load.sku in self._standing:
            self._standing[load.sku][load.location] -= 1
        self._changed(load.location)

    def _entry(self, load: Load, dock: int) -> Entry:
        cost: float = load.buried
        if dock != NONE:
            cost = self._metres_to(dock)[load.location] + load.buried * self._shift_metres
        return cost, load.number, load.buried, load

    def _list(self, load: Load, buried: float) -> None:
        load.buried = buried
        for dock, heap in self._next[load.sku].items():
            heapq.heappush(heap, self._entry(load, dock))

    def _changed(self, location: int) -> None:
        stack, coming = self.stacks[location], self._coming[location]
        self._has_room[location] = len(stack) + len(coming) < self._capacity[location]
        front = self.front_sku[location] = (
            coming[-1] if coming else stack[-1].sku if stack else NONE
        )
        kinds = self._kinds[location]
        self.covered[location] = sum(kinds.values()) - kinds.get(front, 0)
        self._relist(location)

    def _relist(self, location: int) -> None:
        """List the foremost unclaimed load of each SKU in a lane, with how buried it is now."""
        if not self._lanes[location] or self._rule == "oldest":
            return
        kinds, listed = len(self._kinds[location]), self._fronts[location]
        buried: float = len(self._coming[location])
        fronts: dict[int, Load] = {}
        for load in reversed(self.stacks[location]):
            if len(fronts) == kinds:
                break
            if load.fate:
                buried += _SOON_GONE
                continue
            if load.sku not in fronts:
                fronts[load.sku] = load
                if (before := listed.get(load.sku, load)) is not load:
                    before.buried = NONE
                if load.buried != buried:
                    self._list(load, buried)
            buried += 1
        self._fronts[location] = fronts


def _zone_masks(site: Site, skus: list[str]) -> tuple[list[int], list[NDArray[np.bool_] | None]]:
    """For each SKU its row of masks; a mask has the locations whose zone takes it, or is None."""
    reserved = {name for name, zone in site.scenario.storage.zones.items() if zone.only}
    if not reserved:
        return [0] * len(skus), [None]
    zones = [at.zone for at in site.layout.locations]
    kinds = list(dict.fromkeys([(), *site.zone_of_sku.values()]))
    masks: list[NDArray[np.bool_] | None] = [
        np.array([zone in own if own else zone not in reserved for zone in zones], bool)
        for own in kinds
    ]
    return [kinds.index(site.zone_of_sku.get(sku, ())) for sku in skus], masks
