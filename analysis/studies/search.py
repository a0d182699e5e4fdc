"""What `size` and `capacity` find: each tried values of one key until it had its answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from analysis import wording
from analysis.experiments.trials import Failure
from analysis.figures.bottleneck import Bottleneck
from analysis.figures.summary import is_lower_bound
from analysis.studies import saving
from analysis.studies.probes import Probe, Prober, probe_rows, probe_runs
from analysis.studies.replications import all_assumptions
from analysis.studies.targets import Target
from analysis.studies.verdict import with_interval
from scenarios.site import Site

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Search:
    command: ClassVar[str]
    key: ClassVar[str]
    usual_figures: ClassVar[tuple[str, ...]]

    site: Site = field(repr=False)
    targets: list[Target]
    probes: list[Probe] = field(repr=False)  # by rising value
    answer: Probe | None = field(repr=False)
    bottleneck: Bottleneck | None  # what stands in the way of a better answer
    verdict: list[str]  # sentences
    notes: list[str]
    failures: list[Failure]

    @property
    def figures(self) -> list[str]:
        """Those that the targets name, then the usual ones."""
        return list(dict.fromkeys([*(t.figure for t in self.targets), *self.usual_figures]))

    @property
    def assumptions(self) -> list[str]:
        ran = [probe for probe in self.probes if probe.outcomes]
        return all_assumptions((self.answer or ran[-1]).outcomes) if ran else []

    @property
    def runs(self) -> pl.DataFrame:
        """The rows of `runs.csv`."""
        return probe_runs(self.key, self.probes)

    @property
    def tried(self) -> pl.DataFrame:
        """A row for each value that was tried, with open orders counted at their age."""
        return saving.frame(probe_rows(self.key, self.probes, self.figures))

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "name": self.site.scenario.name,
            **self._headline(),
            "verdict": " ".join(self.verdict),
            "targets": [str(target) for target in self.targets],
            "binds": self.bottleneck and asdict(self.bottleneck),
            "lower_bound": is_lower_bound(self.site),
            "tried": probe_rows(self.key, self.probes, self.figures),
            "notes": self.notes,
            "assumptions": self.assumptions,
            "failures": [asdict(failure) for failure in self.failures],
        }

    def save(self, out: str | Path, *, plots: bool = True) -> None:
        """Write the command's files into the folder `out`."""
        with saving.writing(out, self.command, [self.site], self.summary, self.runs) as scratch:
            if plots:
                from analysis.report.studies import write_search_report

                write_search_report(self, scratch)

    def _headline(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Sizing(Search):
    command = "size"
    key = "fleet.count"
    usual_figures = ("service_time_mean_s", "utilization")

    workload_bound: int

    @property
    def vehicles(self) -> int | None:
        """None where no fleet meets the targets."""
        return None if self.answer is None else int(self.answer.value)

    def _headline(self) -> dict[str, Any]:
        return {"vehicles": self.vehicles, "workload_bound": self.workload_bound}


@dataclass(frozen=True)
class Capacity(Search):
    command = "capacity"
    key = "demand.scale"
    usual_figures = ("offered_per_h", "throughput_per_h", "service_time_mean_s")

    @property
    def scale(self) -> float | None:
        """The largest `demand.scale` that is served; None if there is none."""
        return None if self.answer is None else self.answer.value

    @property
    def throughput_per_h(self) -> float | None:
        return None if self.answer is None else self.answer.estimate("throughput_per_h").mean

    def _headline(self) -> dict[str, Any]:
        return {"scale": self.scale, "throughput_per_h": self.throughput_per_h}


def in_order(probes: Sequence[Probe]) -> list[Probe]:
    return sorted(probes, key=lambda probe: (probe.value, probe.fresh))


def findings(probe: Probe) -> str:
    """How a value did, as the end of a sentence."""
    if probe.refusal:
        return f"the scenario cannot be run: {probe.refusal.rstrip('.')}"
    if probe.result == "overloaded":
        lost = round(probe.estimate("loads_lost").mean or 0)
        return (
            f"stopped lines lose {wording.count(lost, 'load')}"
            if lost
            else "the backlog keeps growing"
        )
    told = [check for check in probe.checks if probe.met or not check.met]
    figures = {check.target.figure: check.estimate for check in told}
    values = (f"{wording.label(name)} is {with_interval(name, v)}" for name, v in figures.items())
    doubt = ", too close to be sure of" if probe.result == "not sure" else ""
    return wording.listing(values) + doubt if told else "the fleet keeps up"


def search_notes(prober: Prober) -> Iterator[str]:
    if not prober.random:
        yield "Nothing in this scenario is random, so each value ran once."
    if prober.warmup is not None:
        yield f"The warm-up was set to {wording.span(prober.warmup)}, the same for every run."
    if is_lower_bound(prober.site):
        yield wording.LOWER_BOUND
