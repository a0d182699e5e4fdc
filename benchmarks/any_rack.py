"""Random storage as a user would write it, for `statistics_check`."""

from sim.policies.own_view import Load, Location, View


class AnyRack:
    def choose_location(self, load: Load, locations: list[Location], warehouse: View) -> Location:
        return locations[int(warehouse.rng.integers(len(locations)))]
