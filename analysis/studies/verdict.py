"""Paired differences between variants, and what may be said about them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from analysis import wording
from analysis.studies.comparison import Difference, Finding, Variant
from analysis.studies.samples import Sampling
from analysis.studies.statistics import Estimate, paired_difference, sample
from analysis.studies.targets import more_is_better

_MOST_SENTENCES = 6
_IDENTICAL = "{} is identical to {}: the vehicles drove the same routes."


def choose_baseline(variants: Sequence[Variant]) -> Variant:
    real = (variant for variant in variants if variant.runs and not variant.lower_bound)
    return next(real, next((variant for variant in variants if variant.runs), variants[0]))


def difference(
    variant: Variant, baseline: Variant, figure: str, sampling: Sampling, comparisons: int
) -> Difference:
    values, base = (sampling.values(each.runs, figure) for each in (variant, baseline))
    gap = paired_difference(
        values if len(values) == len(base) else sample([None]), base, comparisons
    )
    base_mean = baseline.estimates[figure].mean if figure in baseline.estimates else None
    relative = gap.mean / base_mean if gap.mean is not None and base_mean else None
    finding = _finding(variant, baseline, figure, gap, exact=sampling.basis == "none")
    return Difference(variant.label, figure, gap, relative, finding)


def best_variant(baseline: Variant, differences: Sequence[Difference]) -> str | None:
    better = [d for d in differences if d.finding == "better"]
    if better:
        return max(better, key=lambda d: abs(d.estimate.mean or 0)).variant
    rivals = [d.finding for d in differences if d.finding not in ("lower bound", "identical")]
    return baseline.label if set(rivals) == {"worse"} else None


def sentences(
    variants: Sequence[Variant], differences: Sequence[Difference], figure: str, sampling: Sampling
) -> Iterator[str]:
    """The answer first, then each variant against the baseline, then the warnings."""
    baseline = choose_baseline(variants)
    if not baseline.runs:
        yield "Every run failed."
        return
    if not differences:
        value = with_interval(figure, baseline.estimates.get(figure))
        yield f"{wording.sentence_case(wording.label(figure))}: {value}."
    elif headline := _headline(variants, baseline, differences, sampling):
        yield headline
    if len(differences) <= _MOST_SENTENCES:
        yield from (_against(d, baseline, sampling) for d in differences)
    twins = [v for v in variants if v.identical_to not in (None, baseline.label)]
    for twin in twins[:_MOST_SENTENCES]:
        yield _IDENTICAL.format(twin.label, twin.identical_to)
    if behind := [variant.label for variant in variants if variant.overloaded]:
        named = wording.listing(behind) if len(behind) <= 4 else f"{len(behind)} variants"
        lost = sum(v.estimates["loads_lost"].mean or 0 for v in variants if v.overloaded)
        yield f"Overloaded: {named}. {wording.overload(lost)}"
    if baseline.lower_bound:
        yield wording.LOWER_BOUND


def with_interval(figure: str, value: Estimate | None) -> str:
    """`64.2 s ± 1.3`, with no more decimals than the interval warrants."""
    if value is None or value.mean is None or not value.half_width:
        return wording.amount(figure, value.mean if value else None)
    unit = wording.unit(figure)
    scale, unit = (100, unit) if unit == "%" else (1, f" {unit}".rstrip())
    mean, half = value.mean * scale, value.half_width * scale
    return f"{mean:,.{_decimals(half)}f}{unit} ± {half:,.{_decimals(half)}f}"


def percent_change(relative: float) -> str:
    return f"{relative:+z.1%}"


def _decimals(half_width: float) -> int:
    """One significant digit of the interval, or two if it starts with 1 or 2."""
    return min(max(-math.floor(math.log10(half_width / 3)), 0), 4)


def _finding(
    variant: Variant, baseline: Variant, figure: str, gap: Estimate, *, exact: bool
) -> Finding:
    if variant.lower_bound and not baseline.lower_bound:
        return "lower bound"
    if variant.identical_to and variant.identical_to == (baseline.identical_to or baseline.label):
        return "identical"
    low, high = (gap.mean, gap.mean) if exact else (gap.low, gap.high)
    if low is None or high is None:
        return "unknown"
    if low <= 0 <= high:
        return "no clear difference"
    better = (low > 0) == more_is_better(figure)
    # Overload flatters every figure but the amount of work done, so it cannot win on them.
    if (variant if better else baseline).overloaded and figure != "throughput_per_h":
        return "overloaded"
    return "better" if better else "worse"


def _headline(
    variants: Sequence[Variant],
    baseline: Variant,
    differences: Sequence[Difference],
    sampling: Sampling,
) -> str | None:
    if len(differences) == 1:
        return None
    figure, best = differences[0].figure, best_variant(baseline, differences)
    what = wording.label(figure)
    if best is None:
        return f"No variant is clearly better than {baseline.label} in {what}."
    winner = next(variant for variant in variants if variant.label == best)
    # The winner was picked after the fact, so its lead must hold among all pairs.
    pairs = math.comb(len(variants), 2)
    close = [
        other.label
        for other in variants
        if winner is not baseline and other is not winner and other is not baseline
        if difference(other, winner, figure, sampling, pairs).finding == "no clear difference"
    ]
    doubt = f", though not clearly ahead of {wording.listing(close)}" if close else ""
    return f"Best in {what}: {best}{doubt}."


def _against(found: Difference, baseline: Variant, sampling: Sampling) -> str:
    name, base, what = found.variant, baseline.label, wording.label(found.figure)
    if found.finding == "identical":
        return _IDENTICAL.format(name, base)
    if found.estimate.mean is None:
        return f"{name} has no {what} to set against that of {base}."
    change = f"{what} {_change(found)}"
    if found.finding in ("better", "worse"):
        clearly = "on this demand" if sampling.basis == "none" else "clearly"
        return f"{name} is {clearly} {found.finding} than {base}: {change}."
    return {
        "no clear difference": f"There is no clear difference between {name} and {base}: {change}.",
        "lower bound": f"{name} is only a lower bound, since it has no traffic: {change}.",
        "overloaded": f"{name} and {base} cannot be ranked by {what} under overload; "
        "compare their throughput or capacity.",
        "unknown": f"One run cannot tell {name} from {base}: {change}.",
    }[found.finding]


def _change(found: Difference) -> str:
    """`-8.1 s (-12.0%; 95% interval -9.0 to -7.2 s)`."""
    gap, unit = found.estimate, wording.unit(found.figure)
    scale, unit = (100, "points") if unit == "%" else (1, unit)

    def signed(value: float | None) -> str:
        width = gap.half_width or abs(gap.mean or 0) / 10
        return f"{(value or 0) * scale:+z,.{_decimals(width * scale) if width else 0}f}"

    details = [] if found.relative is None or scale > 1 else [percent_change(found.relative)]
    if gap.low is not None:
        details.append(f"95% interval {signed(gap.low)} to {signed(gap.high)} {unit}".rstrip())
    return f"{signed(gap.mean)} {unit}".rstrip() + (f" ({'; '.join(details)})" if details else "")
