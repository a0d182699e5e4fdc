"""What `compare` finds."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from analysis.experiments.outcome import Outcome
from analysis.experiments.trials import Failure
from analysis.figures.bottleneck import Bottleneck
from analysis.studies import saving
from analysis.studies.statistics import Estimate
from scenarios.site import Site

if TYPE_CHECKING:
    import polars as pl

Finding = Literal[
    "better", "worse", "no clear difference", "identical", "lower bound", "overloaded", "unknown"
]


@dataclass(frozen=True)
class Variant:
    label: str
    settings: dict[str, str]  # each varied key's value, as text
    site: Site = field(repr=False)
    runs: dict[int, Outcome] = field(repr=False)  # by replication, from 1; failed ones are absent
    estimates: dict[str, Estimate] = field(repr=False)  # for every figure
    lower_bound: bool
    overloaded: bool
    identical_to: str | None  # an earlier variant whose vehicles did exactly the same
    bottleneck: Bottleneck | None


@dataclass(frozen=True)
class Difference:
    """A variant less the baseline, paired. The intervals of all variants hold together."""

    variant: str
    figure: str
    estimate: Estimate
    relative: float | None  # as a share of the baseline's mean
    finding: Finding


@dataclass(frozen=True)
class Comparison:
    site: Site = field(repr=False)
    keys: list[str]
    figure: str  # the one that the verdict is about
    basis: str  # what varies within a sample: "replication", "week", "day", or "none"
    replications: int
    variants: list[Variant]
    baseline: str  # the first variant, unless that is a lower bound
    contrasts: list[Difference]  # for each other variant, and each of the main figures
    best: str | None  # of those clearly better than the baseline; the baseline if all are worse
    verdict: list[str]  # sentences
    notes: list[str]
    assumptions: list[str]
    failures: list[Failure]

    @property
    def runs(self) -> pl.DataFrame:
        """The rows of `runs.csv`."""
        return saving.runs_frame(
            (variant.settings | {"replication": replication}, outcome)
            for variant in self.variants
            for replication, outcome in variant.runs.items()
        )

    @property
    def means(self) -> pl.DataFrame:
        """A row for each variant and figure, with its 95% interval."""
        return saving.frame(
            {"variant": variant.label, **variant.settings, "figure": figure, **asdict(estimate)}
            for variant in self.variants
            for figure, estimate in variant.estimates.items()
        )

    @property
    def differences(self) -> pl.DataFrame:
        """A row for each variant and main figure, against the baseline."""
        return saving.frame(map(_difference_row, self.contrasts))

    @property
    def summary(self) -> dict[str, Any]:
        """The contents of `comparison.json`."""
        return {
            "name": self.site.scenario.name,
            "verdict": " ".join(self.verdict),
            "best": self.best,
            "baseline": self.baseline,
            "figure": self.figure,
            "keys": self.keys,
            "basis": self.basis,
            "replications": self.replications,
            "variants": [_variant_summary(variant) for variant in self.variants],
            "differences": [_difference_row(difference) for difference in self.contrasts],
            "notes": self.notes,
            "assumptions": self.assumptions,
            "failures": [asdict(failure) for failure in self.failures],
        }

    def save(self, out: str | Path, *, plots: bool = True) -> None:
        """Write the files of `neurohaul compare` into the folder `out`."""
        sites = [self.site, *(variant.site for variant in self.variants)]
        with saving.writing(out, "compare", sites, self.summary, self.runs) as scratch:
            if plots:
                from analysis.report.studies import write_comparison_report

                write_comparison_report(self, scratch)


def _difference_row(difference: Difference) -> dict[str, Any]:
    return {
        "variant": difference.variant,
        "figure": difference.figure,
        **asdict(difference.estimate),
        "relative": difference.relative,
        "finding": difference.finding,
    }


def _variant_summary(variant: Variant) -> dict[str, Any]:
    return {
        "label": variant.label,
        "settings": variant.settings,
        "runs": len(variant.runs),
        "warmup_s": variant.site.scenario.warmup,
        "lower_bound": variant.lower_bound,
        "overloaded": variant.overloaded,
        "identical_to": variant.identical_to,
        "binds": variant.bottleneck and asdict(variant.bottleneck),
        "figures": {name: asdict(estimate) for name, estimate in variant.estimates.items()},
    }
