"""One run of an experiment, and the ways in which it can fail."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scenarios.site import Site

# What to do with a seeded site: a module-level function whose result JSON can hold.
# In a worker the site has no `source`, so `scenarios.vary` belongs with the caller.
Work = Callable[[Site], Any]


@dataclass(frozen=True)
class Trial:
    site: Site
    seed: int
    label: str = ""  # names the variant if the run fails


@dataclass(frozen=True)
class Failure:
    label: str
    seed: int
    error: str
    bad_input: bool = False  # the scenario was at fault, not the run

    def __str__(self) -> str:
        return f"{self.label or 'the run'} failed with seed {self.seed}: {self.error}"


class StudyError(RuntimeError):
    """A study could not go on. The runs that it had finished are stored."""


def replication_seeds(seed: int, count: int, series: str = "") -> list[int]:
    """The seeds of the first `count` replications; every variant gets the same ones.

    The plain series starts with `seed`, so its first run is that of `neurohaul run`. The rest are
    hashed: were they counted up, studies with seeds 1 and 2 would share all but one run. A named
    series shares no seed with another.
    """
    hashes = (hashlib.sha256(f"{seed}/{series}/{index}".encode()) for index in range(count))
    seeds = [int.from_bytes(digest.digest()[:5]) for digest in hashes]
    return seeds if series else [seed, *seeds[1:]][:count]
