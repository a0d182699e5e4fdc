"""Flows with their stations, SKUs and names spelled out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from scenarios import limits
from scenarios.errors import Key, ScenarioError, nearest
from scenarios.floor.names import NameBook, Stops, is_pattern
from scenarios.schema import STORAGE, DemandSettings, Flow
from scenarios.site import OrderType
from scenarios.source import under

DEFAULT_SKU = "load"


class Skus(NameBook):
    """Every SKU that a scenario names. A product's name stands for all of its SKUs."""

    def __init__(self, demand: DemandSettings, listed: Iterable[str]) -> None:
        with under("demand", "products"):
            limits.SKUS.check(sum(product.skus for product in demand.products))
        self.of_product = {product.name: product.sku_names for product in demand.products}
        names = [sku for skus in self.of_product.values() for sku in skus]
        for flow in demand.flows:
            unnamed = (DEFAULT_SKU,) if flow.type == OrderType.STORE else ()
            names += [sku for sku in flow.sku or unnamed if not is_pattern(sku)]
        super().__init__("SKU", dict.fromkeys([*self.of_product, *names, *listed]))

    def is_near_miss(self, pattern: str) -> bool:
        """Whether a name resembles a known one in its letters; `sku7` is no slip for `sku8`."""
        guess = nearest(pattern, self.names)
        letters = {re.sub(r"[\d*?]", "", name.lower()) for name in (pattern, guess or pattern)}
        return len(letters) > 1

    def expanded(self, patterns: Iterable[str], key: Key) -> tuple[str, ...]:
        """A name that is given twice stays twice, and so counts double in a flow."""
        skus: list[str] = []
        for pattern in patterns:
            matches = self.matching([pattern], key)
            skus += dict.fromkeys(s for name in matches for s in self.of_product.get(name, (name,)))
        return tuple(skus)


def resolve_flows(
    demand: DemandSettings, stops: Stops, skus: Skus, in_stock: Collection[str]
) -> tuple[Flow, ...]:
    names = _names(demand)
    flows = [
        _resolved(flow, ("demand", "flows", index), stops, skus)
        for index, flow in enumerate(demand.flows)
    ]
    stored = [sku for flow in flows if flow.type == OrderType.STORE for sku in flow.sku]
    on_offer = tuple(dict.fromkeys(stored or in_stock or [DEFAULT_SKU]))
    return tuple(
        flow.model_copy(
            update={
                "name": name,
                "sku": flow.sku or (on_offer if flow.type == OrderType.RETRIEVE else ()),
            }
        )
        for name, flow in zip(names, flows, strict=True)
    )


def _resolved(flow: Flow, key: Key, stops: Stops, skus: Skus) -> Flow:
    origin: tuple[str, ...] = (STORAGE,)
    destination = origin
    if flow.type != OrderType.RETRIEVE:
        origin = stops.nodes(flow.origin, (*key, "from"))
    if flow.type != OrderType.STORE:
        destination = stops.nodes(flow.destination, (*key, "to"))
    if len(origin) == 1 and origin == destination:
        raise ScenarioError(f"the flow starts and ends at {flow.origin[0]}", (*key, "to"))
    sku = skus.expanded(flow.sku, (*key, "sku"))
    if not sku and flow.type == OrderType.STORE:
        sku = (DEFAULT_SKU,)
    return flow.model_copy(update={"origin": origin, "destination": destination, "sku": sku})


def _names(demand: DemandSettings) -> list[str]:
    """A name for each flow. Figures go by name, so no two flows or products may share one."""
    taken: set[str] = set()
    for kind in ("products", "flows"):
        for index, item in enumerate(getattr(demand, kind)):
            if item.name and item.name in taken:
                message = f"another flow or product is already named {item.name!r}"
                raise ScenarioError(message, ("demand", kind, index, "name"))
            taken.add(item.name)
    names = []
    for index, flow in enumerate(demand.flows):
        name = flow.name or f"{'+'.join(flow.origin)}-{'+'.join(flow.destination)}"
        names.append(f"{name}-{index + 1}" if name in taken and not flow.name else name)
        taken.add(names[-1])
    return names
