"""The values of the storage neurons' inputs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from sim.clock import SECOND
from sim.compiled import unchecked
from sim.policies.inputs import STOCK_PREFIX, STORAGE, defaults
from sim.policies.kernels import scoring
from sim.policies.storage import StorageRequest
from sim.policies.turnover import Turnover
from sim.policies.view import Warehouse
from sim.stock import NONE

Floats = NDArray[np.float64]

_FLOW_GROWTH = 1.02  # each load counts this much more than the one before: a memory of 50 loads
_TRAVEL = "travel_in", "travel_out", "lane_depth"
_UNIT_WEIGHTS = dict(zip(STORAGE, np.eye(len(STORAGE)), strict=True))
_add_standing, _add_traffic = unchecked(scoring.add_standing), unchecked(scoring.add_traffic)


class Senses:
    """For each decision, call `look` and then `chose`. Values hold until the stock changes."""

    def __init__(self, warehouse: Warehouse, weights: Mapping[str, float] | None = None) -> None:
        """`displaces` values travel as these weights do, or else as the default ones."""
        weights = weights if weights and any(map(weights.get, _TRAVEL)) else defaults(STORAGE)
        self._warehouse = warehouse
        self._turnover = Turnover(warehouse, [weights.get(name, 0.0) for name in _TRAVEL])
        stock, geography = warehouse.stock, warehouse.geography
        self._trip = geography.typical_trip
        fleet, storage = warehouse.site.scenario.fleet, warehouse.site.scenario.storage
        metre = SECOND / (fleet.loaded_speed or fleet.speed)
        self._scene = scoring.Scene(
            stock.count,
            stock.incoming,
            stock.front_sku,
            stock.covered,
            storage.shift_time * SECOND / (self._trip * metre),
            np.zeros((scoring.SLOTS + 1, len(stock.count))),
            np.zeros((scoring.HELD + 1, len(warehouse.demand.skus))),
            geography.aisle,
            np.zeros(len(geography.aisles.first)),
        )
        self._scene.profile[scoring.DEPTH] = geography.depth / self._trip
        self._scene.profile[scoring.PER_SLOT] = 1 / np.maximum(1, stock.capacity)
        self._scene.profile[scoring.SLOTS] = stock.capacity
        self._flow_step, self._flow_total = 1.0, 1 / (_FLOW_GROWTH - 1)
        self._chosen = NONE
        self._sku_numbers = {STOCK_PREFIX + sku: i for i, sku in enumerate(warehouse.demand.skus)}

        visit = (fleet.unload_time.mean + storage.access_time) * SECOND
        self._timing = metre, visit, self._trip * metre
        # The vehicle is not known yet: it is taken to be half a typical trip from the pick-up.
        self._lead = fleet.load_time.mean * SECOND + self._trip * metre / 2

    def look(self, request: StorageRequest) -> Floats:
        """Returns each location's metres from the pick-up."""
        turnover, scene = self._turnover, self._scene
        if self._chosen != NONE:
            self._count_flow(self._chosen)
        if turnover.note(request.origin):
            scene.profile[scoring.OUT] = turnover.way_out / self._trip
            scene.profile[scoring.PRICE] = turnover.prices() / self._trip
            scene.skus[scoring.STAY] = turnover.expected_stay
            scene.skus[scoring.HELD] = turnover.held
        self._request = request
        self._metres = self._warehouse.geography.metres_from(request.origin)
        return self._metres

    def weigh(self, weights: Floats, sums: Floats) -> None:
        """Write each location's weighted sum, for weights in the order of STORAGE."""
        scene, metres, warehouse = self._scene, self._metres, self._warehouse
        sku, origin, _ = self._request
        _add_standing(scene, weights, sku, metres, 1 / self._trip, 1 / self._flow_total, sums)
        if origin != NONE:
            t = warehouse.timetable.tables
            _add_traffic(
                t.vehicles, t.steps, t.visit_start, t.stances, warehouse.geography.aisles,
                scene.aisle, weights, metres, warehouse.clock.now + self._lead, self._timing, sums,
            )  # fmt: skip

    def values(self, names: Sequence[str]) -> Floats:
        """A row for each location, with a column for each of these inputs."""
        columns = np.empty((len(names), len(self._metres)))
        for name, column in zip(names, columns, strict=True):
            if name in _UNIT_WEIGHTS:
                self.weigh(_UNIT_WEIGHTS[name], column)
            else:
                column[:] = self._warehouse.stock.standing(self._sku_numbers[name])
        return columns.T

    def chose(self, location: int) -> None:
        self._chosen = NONE if self._request.origin == NONE else location

    def _count_flow(self, location: int) -> None:
        flow = self._scene.flow
        flow[self._scene.aisle.item(location)] += self._flow_step
        self._flow_total += self._flow_step
        self._flow_step *= _FLOW_GROWTH  # cheaper than fading every aisle each time
        if self._flow_step > 1e100:
            flow /= self._flow_step
            self._flow_step, self._flow_total = 1.0, self._flow_total / self._flow_step
