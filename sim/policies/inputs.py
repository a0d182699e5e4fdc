"""The neurons' inputs: their names, meanings and default weights."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenarios.errors import Key, ScenarioError, listing, nearest, shown

STOCK_PREFIX = "stock."


class Input(NamedTuple):
    weight: float  # the default
    step: float  # how far training first moves the weight; 0: it is left alone
    meaning: str
    lanes_only: bool = False


STORAGE = {
    "travel_in": Input(1.0, 0, "Distance from the pick-up"),
    "travel_out": Input(1.0, 0.35, "Mean distance to where loads are delivered"),
    "displaces": Input(0.85, 0.1, "Travel that other loads lose while this one takes up the slot"),
    "fill": Input(0.0, 0.1, "Share of the slots that are taken or promised"),
    "incoming": Input(0.0, 0.2, "Loads on their way there"),
    "recent_flow": Input(1.0, 1.0, "The aisle's share of the latest loads stored"),
    "blocked": Input(1.0, 0.4, "Time behind vehicles that are booked there, or on the way in"),
    "blocking": Input(0.5, 0.4, "Time in the way of vehicles that are booked further in"),
    "lane_depth": Input(3.0, 1.0, "Mean distance from the lane's mouth to its slots", True),
    "opens_lane": Input(3.0, 1.0, "1 for an empty lane", True),
    "oversize": Input(2.0, 1.5, "An empty lane's slots / (those + the SKU's stock)", True),
    "buries": Input(7.0, 1.5, "1 if the lane's front load is of another SKU", True),
    "buries_sooner": Input(2.0, 1.5, "If so, the chance that the front SKU is wanted first", True),
    "shifts": Input(0.7, 0.5, "Expected time spent moving this load aside later", True),
}
STORAGE_BIAS = -4.0

# The two yes-or-no units have the storage neuron's inputs.
THRESHOLD_CUTS = {"displaces": 1.5, "blocked": 0.2, "buries": 0.5}
PERCEPTRON = {"displaces": 1.0, "blocked": 2.0, "blocking": 1.0, "buries": 5.0}
PERCEPTRON_BIAS = -1.5

DISPATCH = {
    "drive": Input(1.0, 0, "Minutes of empty driving to the pick-up"),
    "wait": Input(1.15, 0.15, "Minutes until the vehicle can set off"),
    "trip": Input(0.4, 0.2, "Minutes of the loaded trip, where its end is known"),
    "lag": Input(1.0, 0.5, "(Time behind the most urgent order / 10 min - 1) squared, past 10 min"),
    "slack": Input(0.5, 0, "For an order with a deadline, the minutes behind the most urgent one"),
    "busy": Input(0.0, 0.05, "1 if the vehicle has to finish another order first"),
    "keeps": Input(-0.02, 0.01, "1 if the vehicle is already fetching this order"),
    "remote": Input(-0.1, 0.15, "Minutes from the docks to where a busy vehicle will finish"),
    "idle_remote": Input(-0.3, 0.15, "Minutes from the docks to a vehicle that is not busy"),
}

ROUTING = {
    "wait": Input(1.0, 0.2, "log(1 + wait for the lane / time to drive it)"),
    "oncoming": Input(2.0, 0.7, "1 if another vehicle needs the place on which it would wait"),
    "bookings": Input(0.12, 0.06, "Vehicles that are still to pass the lane's end"),
    "turn": Input(0.01, 0, "1 if the vehicle has to turn into the lane"),
    "aisle": Input(0.0, 0.2, "1 in a storage aisle that is too narrow for passing"),
    "dock_front": Input(0.0, 0.4, "1 next to a dock"),
}
ROUTING_BIAS = 3.0

BY_PART = {"storage": STORAGE, "dispatch": DISPATCH, "routing": ROUTING}


def defaults(inputs: Mapping[str, Input]) -> dict[str, float]:
    return {name: each.weight for name, each in inputs.items() if each.weight}


def for_floor(values: Mapping[str, float], has_lanes: bool) -> dict[str, float]:
    """Without the storage inputs that are always 0 on this floor."""
    return {name: v for name, v in values.items() if has_lanes or not STORAGE[name].lanes_only}


def weight_vector(
    weights: Mapping[str, float] | None, inputs: Mapping[str, Input], key: Key
) -> NDArray[np.float64]:
    """A policy's weights, or else the defaults, in the order of `inputs`."""
    weights = defaults(inputs) if weights is None else weights
    check_names(weights, inputs, (*key, "weights"))
    return np.array([weights.get(name, 0.0) for name in inputs], float)


def check_names(
    names: Iterable[str], inputs: Mapping[str, Input], key: Key, skus: list[str] | None = None
) -> None:
    """`skus` are those that `stock.<sku>` may name, for a neuron that has such inputs."""
    stock = [STOCK_PREFIX + sku for sku in skus or ()]
    valid = {*inputs, *stock}
    for name in names:
        if name not in valid:
            guess = nearest(name, [*inputs, *stock])
            raise ScenarioError(
                f"unknown input {shown(name)}"
                + (f"; did you mean {guess!r}?" if guess else ".")
                + f" Expected one of: {listing([*inputs, *stock], len(inputs) + 6)}",
                (*key, name),
            )
