"""Why a load went to the location that it did."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

import scenarios
import sim
from analysis.running import Progress
from analysis.sites import Overrides, Source, load_site
from scenarios import ScenarioError
from scenarios.site import OrderType, Site
from sim.records import Decision, Recording, Records


@dataclass(frozen=True)
class Candidate:
    location: str
    full: bool  # or closed to this load by a zone or lane rule
    inputs: dict[str, float]
    load: float | None  # None where the policy is no neuron
    availability: float | None


@dataclass(frozen=True)
class Explanation:
    order: str
    sku: str
    time_s: float
    policy: str
    chosen: str
    candidates: list[Candidate]  # every location, in the layout's order
    site: Site = field(repr=False)
    decision: Decision = field(repr=False)

    @property
    def summary(self) -> dict[str, Any]:
        """What `explain --json` prints."""
        names = ("order", "sku", "time_s", "policy", "chosen")
        candidates = [vars(candidate) for candidate in self.candidates]
        return {name: getattr(self, name) for name in names} | {"candidates": candidates}

    def ranked(self) -> list[Candidate]:
        """The chosen location, then those with room from the most available down, then the rest."""
        return sorted(
            self.candidates, key=lambda c: (c.location != self.chosen, c.full, c.load or 0)
        )


def explain(
    scenario: Source,
    order: str | int,
    overrides: Overrides | None = None,
    *,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Run a scenario up to the storage decision for one order, and give that decision."""
    site = load_site(scenario, overrides, seed)
    with scenarios.located(site):
        records = sim.simulate(site, Recording(explain=str(order)), progress)
    decision = records.decision
    if decision is None:
        raise ScenarioError(_why_undecided(records, str(order)))
    names = [location.name for location in site.layout.locations]
    return Explanation(
        order=str(order),
        sku=records.skus[records.orders.sku[decision.order]],
        time_s=float(decision.time),
        policy=site.scenario.policy.storage.name,
        chosen=names[decision.chosen],
        candidates=[_candidate(decision, row, name) for row, name in enumerate(names)],
        site=site,
        decision=decision,
    )


def _candidate(decision: Decision, row: int, name: str) -> Candidate:
    return Candidate(
        location=name,
        full=not decision.has_room[row],
        inputs=dict(zip(decision.input_names, decision.inputs[row].tolist(), strict=True)),
        load=None if decision.load is None else float(decision.load[row]),
        availability=None if decision.availability is None else float(decision.availability[row]),
    )


def _why_undecided(records: Records, order: str) -> str:
    orders = records.orders
    ids = orders.ids or [str(row + 1) for row in range(len(orders.type))]
    stores = [ids[row] for row in np.flatnonzero(orders.type == OrderType.STORE)[:5]]
    hint = f"The first store orders are {', '.join(stores)}" if stores else "No order stores a load"
    if order not in ids:
        return f"the run has no order {order!r}. {hint}"
    kind = OrderType(orders.type[ids.index(order)])
    if kind == OrderType.STORE:
        return f"order {order!r} was still waiting for a vehicle or a slot when the run ended"
    return f"order {order!r} is a {kind.name.lower()} order, so it chose no location. {hint}"
