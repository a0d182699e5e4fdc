"""A study's main table in words and numbers, for the terminal and the report alike."""

from __future__ import annotations

from analysis import wording
from analysis.studies.comparison import Comparison
from analysis.studies.search import Capacity, Search
from analysis.studies.statistics import Estimate
from analysis.studies.verdict import percent_change, with_interval

Table = tuple[list[str], list[list[str]]]  # the headings, and the rows

_HEADINGS = {
    "service_time_mean_s": "Mean service",
    "service_time_p95_s": "p95 service",
    "throughput_per_h": "Orders/h",
    "offered_per_h": "Offered/h",
    "utilization": "Utilization",
}


def sample_line(comparison: Comparison) -> str:
    """What the numbers in `variant_table` rest on."""
    basis = comparison.basis
    if basis == "none" or (basis == "replication" and comparison.replications == 1):
        return "one run of each variant"
    sample = f"{comparison.replications} replications"
    return f"{sample if basis == 'replication' else f'{basis} by {basis}'}, means ± 95% intervals"


def variant_table(comparison: Comparison) -> Table:
    findings = {d.variant: d for d in comparison.contrasts if d.figure == comparison.figure}
    usual = ["service_time_p95_s", "throughput_per_h", "utilization"]
    figures = list(dict.fromkeys([comparison.figure, *usual]))
    rows = []
    for variant in comparison.variants:
        row = [variant.label, *(_cell(name, variant.estimates.get(name)) for name in figures)]
        if found := findings.get(variant.label):
            row.append(
                (f"{percent_change(found.relative)}, " if found.relative else "") + found.finding
            )
        elif findings:
            row.append("baseline")
        rows.append(row)
    return ["Variant", *map(_heading, figures), *(["Difference"] if findings else [])], rows


def probe_table(search: Search) -> Table:
    demand = isinstance(search, Capacity)
    rows = [
        [
            f"{probe.value:.1%}" if demand else f"{probe.value:g}",
            f"{len(probe.outcomes)}{' fresh' * probe.fresh}",
            *(_cell(name, probe.estimate(name)) for name in search.figures),
            probe.result,
        ]
        for probe in search.probes
    ]
    first = "Demand" if demand else "Vehicles"
    return [first, "Runs", *map(_heading, search.figures), "Result"], rows


def _heading(figure: str) -> str:
    return _HEADINGS.get(figure, figure)


def _cell(figure: str, value: Estimate | None) -> str:
    text = with_interval(figure, value)
    return text.replace(" orders/h", "") if wording.unit(figure) == "orders/h" else text
