"""Which way a vehicle goes. The timetable schedules every path, so none can cause a collision."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurons import sigmoid
from sim.clock import SECOND
from sim.policies.base import Policy
from sim.policies.inputs import ROUTING, ROUTING_BIAS, weight_vector
from sim.policies.kernels import lanes
from sim.policies.q_routes import QRoutes
from sim.policies.view import Warehouse
from sim.traffic.timetable import Visit

Arcs = NDArray[np.int32]


class RoutingPolicy(Policy):
    """As it stands, this leaves the way to the timetable's search: the fastest around others."""

    part = "routing"
    fixes_paths = False

    def guide(self, vehicle: int, visits: Sequence[Visit]) -> list[Visit]:
        """The same visits, each with the path to it."""
        origin, guided = self.warehouse.timetable.first_rest(vehicle), []
        for visit in visits:
            guided.append(visit._replace(path=self.path(origin, visit)))
            origin = visit.place
        return guided

    def path(self, origin: int, visit: Visit) -> Arcs:
        """Arcs that visit no place twice and cross no parking place."""
        raise NotImplementedError


class Shortest(RoutingPolicy):
    fixes_paths = True

    def path(self, origin: int, visit: Visit) -> Arcs:
        return self.warehouse.travel.shortest.arcs(origin, visit.place)


class Neuron(RoutingPolicy):
    """The shortest path, where a lane costs its driving time divided by its availability."""

    fixes_paths = True
    settings = ("weights", "bias")

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        network, fleet = warehouse.floor.network, warehouse.site.scenario.fleet
        weights = weight_vector(self.choice.weights, ROUTING, self.key)
        bias = ROUTING_BIAS if self.choice.bias is None else self.choice.bias
        geography = warehouse.geography
        fixed = weights[lanes.AISLE] * geography.in_aisle
        fixed += weights[lanes.DOCK_FRONT] * geography.at_dock
        self._lanes = lanes.Lanes(
            network.places,
            network.arcs,
            network.stances,
            bias + fixed[network.arcs["head"]],
            weights,
            np.zeros(len(network.places), lanes.LABEL),
            np.zeros(len(network.arcs) + 2, lanes.ENTRY),
            np.zeros(len(network.places), np.int32),
        )
        self._cruise = list(network.cruise)
        # A hair more than an empty lane costs, so that the search follows one of many equal paths.
        empty = 1.001 * SECOND / float(sigmoid(-min(bias, lanes.GREATEST_SUM)))
        self._metre_cost = empty / fleet.speed, empty / (fleet.loaded_speed or fleet.speed)
        self._vehicle = self._time = self._searches = 0

    def guide(self, vehicle: int, visits: Sequence[Visit]) -> list[Visit]:
        t = self.warehouse.timetable.tables
        self.warehouse.timetable.first_rest(vehicle)  # brings `begun` up to date
        rests = t.steps["arrive"].item(vehicle, t.vehicles["begun"].item(vehicle))
        self._vehicle, self._time = vehicle, max(self.warehouse.clock.now, rests)
        return super().guide(vehicle, visits)

    def path(self, origin: int, visit: Visit) -> Arcs:
        t, target, loaded = self.warehouse.timetable.tables, visit.place, int(visit.loaded)
        self._searches += 1
        start, cost = self._time, self._metre_cost[loaded]
        trip = lanes.Trip(self._vehicle, origin, target, start, visit.dwell, self._searches, cost)
        to_go = self.warehouse.travel.shortest.cost_to(target)
        count, arrival = lanes.cheapest_path(
            self._lanes, t.resources, t.bookings, self._cruise[loaded], to_go, trip
        )
        self._time = arrival + visit.dwell
        path = self._lanes.path
        return path[len(path) - count :].copy()


class QLearning(RoutingPolicy):
    """Learns the way to each target on the empty floor, when it is first needed."""

    fixes_paths = True
    settings = ("gamma", "episodes")

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        choice = self.choice
        self._routes = QRoutes.of(warehouse.floor, warehouse.travel, choice.gamma, choice.episodes)

    def path(self, origin: int, visit: Visit) -> Arcs:
        return self._routes.arcs(origin, visit.place)
