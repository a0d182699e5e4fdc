"""The little that a study keeps of each run."""

from __future__ import annotations

import hashlib
import sys
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

import sim
from analysis.figures.bottleneck import Bottleneck, find_bottleneck
from analysis.figures.flows import Figures
from analysis.figures.periods import Periods, period_figures
from analysis.figures.summary import flatten, service_figures, summarise
from analysis.figures.timeline import Timeline, timeline
from analysis.figures.times import Floats, order_times
from analysis.figures.warmup import service_curve
from scenarios.site import Site
from sim.records import Records

TIMELINE_STEPS = 100
QUANTILES = np.append(np.linspace(0, 0.98, 50), [0.99, 0.995, 1])


@dataclass(frozen=True)
class Outcome:
    seed: int
    figures: Figures  # those of `summary.json`, as `utilization` or `trucks.on_time`
    aged: Figures  # those that change when open orders count at their age
    routes: str  # equal for two runs in which the vehicles did the same
    bottleneck: Bottleneck
    timeline: Timeline
    service_quantiles: Floats  # at QUANTILES; empty if no order finished
    periods: Periods | None  # week by week or day by day, for listed orders
    assumptions: tuple[str, ...]

    @property
    def overloaded(self) -> bool:
        return bool(self.figures["overloaded"])

    def judged(self, figure: str) -> float | None:
        """A figure with open orders counted at their age, so that starving them cannot pay."""
        return self.aged.get(figure, self.figures.get(figure))

    @staticmethod
    def from_json(data: dict[str, Any]) -> Outcome:
        kind, name, evidence, places = data["bottleneck"]
        return Outcome(
            seed=data["seed"],
            figures={sys.intern(name): value for name, value in data["figures"].items()},
            aged={sys.intern(name): value for name, value in data["aged"].items()},
            routes=data["routes"],
            bottleneck=Bottleneck(kind, name, evidence, tuple(places)),
            timeline=Timeline(*np.array(data["timeline"])),
            service_quantiles=np.array(data["service_quantiles"]),
            periods=data["periods"] and Periods(**data["periods"]),
            assumptions=tuple(map(sys.intern, data["assumptions"])),
        )


def measure(site: Site) -> dict[str, Any]:
    """Run a site, and give what `Outcome.from_json` reads."""
    records = sim.simulate(site)
    figures = flatten(summarise(site, records))
    aged = flatten(service_figures(records, aged=True)) if figures["orders_open"] else {}
    times = order_times(records)
    service = times.service[times.counted]
    periods = period_figures(records) if len(site.listed.time) else None
    return {
        "seed": site.scenario.seed,
        "figures": figures,
        "aged": {name: value for name, value in aged.items() if value != figures[name]},
        "routes": _routes(records),
        "bottleneck": list(asdict(find_bottleneck(site, records)).values()),
        "timeline": [row.tolist() for row in vars(timeline(records, TIMELINE_STEPS)).values()],
        "service_quantiles": np.quantile(service, QUANTILES).tolist() if len(service) else [],
        "periods": periods and asdict(periods),
        "assumptions": records.assumptions,
    }


def measure_start(site: Site) -> dict[str, Any]:
    """Run a site that has no warm-up yet, and give what is needed to choose one."""
    records = sim.simulate(site)
    overloaded = summarise(site, records)["overloaded"]
    return {"curve": service_curve(records).tolist(), "end": records.end, "overloaded": overloaded}


def _routes(records: Records) -> str:
    orders, digest = records.orders, hashlib.sha256()
    driven = records.arc_traffic[records.arc_traffic > 0]
    for array in (driven, orders.vehicle, orders.location, np.nan_to_num(orders.done, nan=-1)):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]
