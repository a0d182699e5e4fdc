"""The neurons' inputs: their names, meanings and default weights."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scenarios.errors import Key, ScenarioError, listing, nearest, shown

STOCK_PREFIX = "stock."
_LARGEST_WEIGHT = 1e100  # sums of such weights still cannot overflow


class Input(NamedTuple):
    weight: float  # the default
    step: float  # how far training first moves the weight; 0: it is left alone
    meaning: str
    lanes_only: bool = False


STORAGE = {
    "travel_in": Input(1.0, 0, "Distance from the pick-up"),
    "travel_out": Input(1.0, 0.3, "Mean distance to where loads are delivered"),
    "displaces": Input(0.9, 0.2, "Travel that other loads lose while this one takes up the slot"),
    "fill": Input(0.0, 0.1, "Share of the slots that are taken or promised"),
    "incoming": Input(0.0, 0.2, "Loads on their way there"),
    "recent_flow": Input(0.5, 0.7, "The aisle's share of the latest loads stored"),
    "blocked": Input(1.0, 0.4, "Time behind vehicles that are booked there, or on the way in"),
    "blocking": Input(0.5, 0.4, "Time in the way of vehicles that are booked further in"),
    "lane_depth": Input(2.0, 1.5, "Mean distance from the lane's mouth to its slots", True),
    "opens_lane": Input(2.0, 1.0, "1 for an empty lane", True),
    "oversize": Input(1.0, 1.5, "An empty lane's slots / (those + the SKU's stock)", True),
    "buries": Input(5.0, 1.5, "1 if the lane's front load is of another SKU", True),
    "buries_sooner": Input(2.0, 1.5, "If so, this load's stay / (that + the front load's)", True),
    "buried_loads": Input(1.0, 1.5, "If so, the share of the lane that is filled", True),
}
STORAGE_BIAS = -4.0


def default_weights(inputs: Mapping[str, Input], lanes: bool = True) -> dict[str, float]:
    return {
        name: each.weight
        for name, each in inputs.items()
        if each.weight and (lanes or not each.lanes_only)
    }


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


def check_weights(
    weights: Mapping[str, float],
    inputs: Mapping[str, Input],
    key: Key,
    skus: list[str] | None = None,
) -> None:
    check_names(weights, inputs, key, skus)
    for name, weight in weights.items():
        if not abs(weight) <= _LARGEST_WEIGHT:
            raise ScenarioError(
                f"expected a weight within ±{_LARGEST_WEIGHT:g}, got {weight:g}", (*key, name)
            )
