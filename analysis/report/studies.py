"""The reports of `compare`, `size` and `capacity`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from analysis import wording
from analysis.plots import style
from analysis.plots.comparison import comparison_plots
from analysis.plots.search import search_plots
from analysis.report.answer import Answer, Tile, Tone, tile
from analysis.report.page import write_page
from analysis.report.picture import save_headed
from analysis.report.settings import main_settings
from analysis.studies import digest
from analysis.studies.search import Capacity, Search
from analysis.studies.statistics import Estimate
from analysis.studies.targets import Target

if TYPE_CHECKING:
    from analysis.studies.comparison import Comparison

_MOST_TILES = 6
_MOST_FAILURES = 20
_HOW_TO_READ = {
    "comparison": "Each variant's mean, and its difference from the baseline on the same demand. "
    "A difference is clear where its interval keeps off zero.",
    "size": "Each fleet that was tried, against the targets.",
    "capacity": "Each amount of demand that was tried.",
    "offered_load": "A fleet that keeps up lies on the diagonal; one below it falls behind.",
}


def write_comparison_report(comparison: Comparison, folder: Path) -> None:
    headline, *sentences = comparison.verdict or ["There is nothing to compare."]
    if len(comparison.variants) == 2 and ": " in headline:
        # Its numbers would make too long a headline.
        headline, _, numbers = headline.rpartition(": ")
        headline, sentences = f"{headline}.", [wording.sentence_case(numbers), *sentences]
    tone: Tone = "doubtful" if comparison.failures else "plain"
    of_keys = f" of {wording.listing(comparison.keys)}" if comparison.keys else ""
    labels = [variant.label for variant in comparison.variants]
    _write(
        folder,
        comparison,
        comparison_plots(comparison),
        comparison.keys,
        about=f"{wording.count(len(labels), 'variant')}{of_keys}",
        answer=Answer(tone, headline, sentences, None, list(_variant_tiles(comparison))),
        table_title="Variants",
        table_note=wording.sentence_case(digest.sample_line(comparison)) + ".",
        table=digest.variant_table(comparison),
        chosen=labels.index(comparison.best) if comparison.best else None,
        limits=[(v.label, v.bottleneck) for v in comparison.variants if v.bottleneck],
    )


def write_search_report(search: Search, folder: Path) -> None:
    demand = isinstance(search, Capacity)
    said = search.bottleneck.sentence if search.bottleneck else None
    headline, *sentences = (sentence for sentence in search.verdict if sentence != said)
    limit = search.bottleneck
    if limit and any(len(probe.outcomes) > 1 for probe in search.probes):
        limit = replace(limit, evidence=f"{limit.evidence.removesuffix('.')} (in one of the runs).")
    tone: Tone = "good" if search.answer and not search.answer.overloaded else "bad"
    if demand and search.answer and search.answer.value < 1:
        tone = "doubtful"
    targets = wording.listing(map(_in_words, search.targets)) if search.targets else "no overload"
    _write(
        folder,
        search,
        search_plots(search),
        [search.key],
        about=f"The {'most demand' if demand else 'smallest fleet'} with {targets}",
        answer=Answer(tone, headline, sentences, limit, list(_search_tiles(search))),
        table_title="Demands tried" if demand else "Fleets tried",
        table_note="Means ± 95% intervals." * any(len(p.outcomes) > 1 for p in search.probes),
        table=digest.probe_table(search),
        chosen=next((row for row, p in enumerate(search.probes) if p is search.answer), None),
        limits=[],
    )


def _write(
    folder: Path,
    study: Comparison | Search,
    plots: Iterable[tuple[str, Figure]],
    varied: Sequence[str],
    **context: Any,
) -> None:
    name = study.site.scenario.name
    with style.styled():
        charts = [save_headed(figure, folder / f"{file}.png") for file, figure in plots]
    # The page has the verdict already, so it says instead how to read the picture.
    charts = [replace(c, caption=_HOW_TO_READ.get(c.path.stem, c.caption)) for c in charts]
    failures = [f"A run failed: {failure}" for failure in study.failures[:_MOST_FAILURES]]
    write_page(
        folder,
        "study.html",
        name=name,
        settings=main_settings(study.site, varied),
        assumptions=study.assumptions,
        notes=[*study.notes, *failures],
        charts=charts,
        **context,
    )


def _in_words(target: Target) -> str:
    bound = wording.amount(target.figure, target.bound)
    return f"{wording.label(target.figure)} {'≤' if target.at_most else '≥'} {bound}"


def _variant_tiles(comparison: Comparison) -> Iterator[Tile]:
    if len(comparison.variants) > _MOST_TILES:
        return
    figure = comparison.figure
    for variant in comparison.variants:
        if estimate := variant.estimates.get(figure):
            yield _estimate_tile(variant.label, figure, estimate, f"{wording.label(figure)}, ")


def _search_tiles(search: Search) -> Iterator[Tile]:
    if not (answer := search.answer):
        return
    if isinstance(search, Capacity):
        yield tile("Capacity", f"{answer.value:.1%}", "of the scenario's demand")
    else:
        yield tile(
            "Fleet", wording.count(int(answer.value), "vehicle"), "the smallest that will do"
        )
    for figure in list(dict.fromkeys([*search.figures, "utilization"]))[: _MOST_TILES - 1]:
        label = wording.sentence_case(wording.label(figure))
        yield _estimate_tile(label, figure, answer.estimate(figure))


def _estimate_tile(label: str, figure: str, estimate: Estimate, what: str = "") -> Tile:
    note = what.removesuffix(", ")
    if estimate.half_width:
        low, high = (wording.amount(figure, end) for end in (estimate.low, estimate.high))
        note = f"{what}95% interval {low.split()[0]} to {high}"
    return tile(label, wording.amount(figure, estimate.mean), note)
