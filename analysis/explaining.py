"""Why a load went to the location that it did."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import scenarios
import sim
from analysis.output.folder import OutputFolder, write_json
from analysis.running import Progress
from analysis.sites import Overrides, Source, load_site
from scenarios import ScenarioError
from scenarios.site import OrderType, Site
from sim.records import Decision, Places, Recording, Records

_SUMMARY, PICTURE = "explanation.json", "availability.png"


@dataclass(frozen=True)
class Candidate:
    location: str
    full: bool  # or closed to this load by a zone or lane rule
    inputs: dict[str, float]
    # The rest is None where the policy is no neuron.
    load: float | None = None
    availability: float | None = None
    weighted_sum: float | None = None
    terms: dict[str, float] | None = None  # each input times its weight, and the bias
    shares: dict[str, float] | None = None  # each input's term over the sum of their sizes


@dataclass(frozen=True)
class Explanation:
    order: str
    sku: str
    time_s: float
    policy: str
    origin: str
    chosen: str
    candidates: list[Candidate]  # every location, in the layout's order
    site: Site = field(repr=False)
    places: Places = field(repr=False)

    @property
    def summary(self) -> dict[str, Any]:
        """What `explain --json` prints."""
        names = ("order", "sku", "time_s", "policy", "origin", "chosen", "reason")
        candidates = [vars(candidate) for candidate in self.candidates]
        return {name: getattr(self, name) for name in names} | {"candidates": candidates}

    def ranked(self) -> list[Candidate]:
        """The chosen location, then those with room from the most available down, then the rest."""
        return sorted(self.candidates, key=lambda c: (c.location != self.chosen, c.full, _key(c)))

    @property
    def reason(self) -> str:
        """What set the chosen location apart from the runner-up."""
        first, *others = [candidate for candidate in self.ranked() if not candidate.full]
        if not others:
            return "No other location had room."
        second = others[0]
        if first.terms is None or second.terms is None:
            return "This policy is no neuron, so it has no weights to show."
        if self.policy != "neuron" and first.load == 0:
            return "It was the closest location that was not saturated."
        least = self.site.scenario.policy.storage.min_availability
        if least is not None and (first.availability or 0) >= least:
            return f"It was the closest location with an availability of at least {least:g}."
        if (lead := _key(second) - _key(first)) < 1e-12:
            return f"It tied with {second.location}, and was at least as close."
        gaps = {name: second.terms[name] - term for name, term in first.terms.items()}
        most = max(gaps, key=gaps.__getitem__)
        return (
            f"Its weighted sum was {lead:.3g} below that of {second.location}, the runner-up; "
            f"it gained most on {most} ({gaps[most]:.3g})."
        )

    def save(self, out: str | Path, *, plots: bool = True) -> None:
        """Write the files of `neurohaul explain` into the folder `out`."""
        with OutputFolder(out, "explain", self.site.inputs).writing() as scratch:
            write_json(scratch / _SUMMARY, self.summary)
            if plots:
                from analysis.plots.decision import write_decision_map

                write_decision_map(self, scratch / PICTURE)


def _key(candidate: Candidate) -> float:
    """The weighted sum, for the load rounds to 1; or else the distance."""
    total = candidate.weighted_sum
    return candidate.inputs["travel_m"] if total is None else total


def explain(
    scenario: Source,
    order: str | int,
    overrides: Overrides | None = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    plots: bool = True,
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
    result = Explanation(
        order=str(order),
        sku=records.skus[records.orders.sku[decision.order]],
        time_s=float(decision.time),
        policy=site.scenario.policy.storage.name,
        origin=records.places.names[records.orders.origin[decision.order]],
        chosen=names[decision.chosen],
        candidates=[_candidate(decision, row, name) for row, name in enumerate(names)],
        site=site,
        places=records.places,
    )
    if out is not None:
        result.save(out, plots=plots)
    return result


def _candidate(decision: Decision, row: int, name: str) -> Candidate:
    names, full = decision.input_names, not decision.has_room[row]
    inputs = dict(zip(names, decision.inputs[row].tolist(), strict=True))
    weights, bias, load = decision.weights, decision.bias, decision.load
    if weights is None or bias is None or load is None or decision.availability is None:
        return Candidate(name, full, inputs)
    terms = dict(zip(names, (weights[row] * decision.inputs[row] + 0.0).tolist(), strict=True))
    size = sum(map(abs, terms.values())) or 1.0
    shares = {key: term / size for key, term in terms.items()}
    terms["bias"] = float(bias[row])
    outputs = float(load[row]), float(decision.availability[row])
    return Candidate(name, full, inputs, *outputs, sum(terms.values()), terms, shares)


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
