"""Examples for the yes-or-no units, logged from a run with the sigmoid neuron.

Those units take the closest location that is not saturated. To choose as the neuron does, they have
to pass its choice, and call saturated the closer locations that it clearly turned down.
"""

from typing import Any

import numpy as np

from scenarios.site import OrderType, Site
from sim.clock import SECOND
from sim.model import Model
from sim.policies import inputs
from sim.policies.storage import StorageRequest
from sim.policies.storage_neuron import Neuron
from sim.policies.view import Warehouse
from sim.records import Recording
from sim.stock import NONE
from sim.streams import Stream, generator

_MOST_DECISIONS = 1500
_CLEARLY = 0.3  # by so much more weighted sum than the chosen location
_DISTANCES = ("travel_in", "travel_out")  # taking the closest sees to these


class _Teacher(Neuron):
    def __init__(self, warehouse: Warehouse, log: dict[str, Any]) -> None:
        super().__init__(warehouse)
        scenario, self._log = warehouse.site.scenario, log
        others = {name: 1.0 for name in inputs.STORAGE if name not in _DISTANCES}
        log["names"] = list(inputs.for_floor(others, bool(warehouse.stock.is_lane.any())))
        self._rng = generator(scenario.seed, Stream.POLICY)
        self._share = _MOST_DECISIONS / max(1, np.sum(warehouse.demand.type == OrderType.STORE))
        self._from = 0 if isinstance(scenario.warmup, str) else scenario.warmup * SECOND

    def choose(self, request: StorageRequest) -> int:
        chosen, counts = super().choose(request), self.warehouse.clock.now >= self._from
        if counts and request.origin != NONE and self._rng.random() < self._share:
            metres = self.warehouse.geography.metres_from(request.origin)
            worse = self._sums > self._sums[chosen] + _CLEARLY
            passed = np.flatnonzero(request.has_room & worse & (metres < metres[chosen]))
            rows = [chosen, *self._rng.permutation(passed)[:1]]
            self._log["inputs"] += self._senses.values(self._log["names"])[rows].tolist()
            self._log["saturated"] += [False, True][: len(rows)]
        return chosen


def log_decisions(site: Site) -> dict[str, Any]:
    """Run a site. Gives the inputs' `names`, and each example's `inputs` and `saturated`."""
    log: dict[str, Any] = {"inputs": [], "saturated": []}
    Model(site, Recording(), lambda warehouse: _Teacher(warehouse, log)).run()
    return log
