"""The SimPy model of a warehouse: a site in, flat records out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim.records import Places, Recording, Records

if TYPE_CHECKING:
    from scenarios.site import Site

__all__ = ["PolicyError", "Recording", "Records", "Survey", "simulate", "survey"]

_FIGURES_ONLY = Recording()


class PolicyError(RuntimeError):
    """A policy raised an error, or chose something that was not on offer."""


@dataclass(frozen=True)
class Survey:
    places: Places
    bays_added: int
    assumptions: list[str]
    notes: list[str]


def simulate(
    site: Site,
    recording: Recording = _FIGURES_ONLY,
    progress: Callable[[float], None] | None = None,
) -> Records:
    """Run a site once. `progress` is called with the share of the run that is over."""
    from sim.model import Model  # brings in numba, which is slow to import

    return Model(site, recording).run(progress)


def survey(site: Site) -> Survey:
    """Set a run up without starting it, which raises whatever the run would refuse."""
    from sim.assumptions import assumptions
    from sim.model import Model

    floor = Model(site, _FIGURES_ONLY).floor
    return Survey(
        floor.places, floor.bays_added, assumptions(site, floor.bays_added), [*floor.notes]
    )
