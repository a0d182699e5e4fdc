"""Checks a run's trace against its scenario, with no code in common with the planner."""

from __future__ import annotations

from collections.abc import Iterator

from analysis.validator import loads, motion, separation
from analysis.validator.bodies import Bodies
from analysis.validator.evidence import Evidence, Violation, from_records
from analysis.validator.folder import from_folder
from analysis.validator.network import Piece, check_edges, match_pieces

__all__ = ["Evidence", "Violation", "from_folder", "from_records", "validate"]


def validate(evidence: Evidence) -> list[Violation]:
    """One entry for each rule that is broken, with an example. Empty for a sound run."""
    by_rule: dict[str, Violation] = {}
    for found in _all_violations(evidence):
        first = by_rule.get(found.rule, Violation(found.rule, found.example, 0))
        by_rule[found.rule] = Violation(first.rule, first.example, first.count + found.count)
    return list(by_rule.values())


def _all_violations(evidence: Evidence) -> Iterator[Violation]:
    pieces = match_pieces(evidence)
    yield from motion.check_continuity(evidence)
    yield from check_edges(evidence, pieces)
    yield from motion.check_motion(evidence, pieces)
    yield from motion.check_delays(evidence, pieces)
    yield from motion.check_closures(evidence)
    yield from loads.check_orders(evidence)
    yield from loads.check_stock(evidence)
    if evidence.site.scenario.policy.routing.name != "free_flow":
        yield from _traffic_violations(evidence, pieces)


def _traffic_violations(evidence: Evidence, pieces: list[Piece | None]) -> Iterator[Violation]:
    site = evidence.site
    has_bodies = site.scenario.fleet.spacing == "safe" and site.layout.to_scale
    bodies = Bodies(evidence, pieces) if has_bodies else None
    blocks = separation.block_members(evidence, pieces)
    for steps in separation.stretches(evidence):
        yield from separation.check_places(evidence, steps)
        yield from separation.check_meetings(evidence, steps)
        yield from separation.check_blocks(evidence, steps, blocks)
        if bodies:
            yield from bodies.check(steps)
