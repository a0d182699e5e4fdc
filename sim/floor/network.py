"""The tables of places, arcs and stances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scenarios.schema import Fleet
from sim.clock import SECOND
from sim.compiled import Rows
from sim.floor.bypass import mark_bypassed
from sim.floor.pieces import Pieces
from sim.floor.resources import Indices, Resources
from sim.traffic import tables
from sim.traffic.motion import STRAIGHT
from sim.traffic.tables import NONE

_ANY_HEADING = -1.0  # sorts first, and stands for NaN, which is not equal to itself


class Network(NamedTuple):
    places: Rows
    arcs: Rows
    arcs_into: NDArray[np.int32]
    cruise: NDArray[np.int64]
    stances: Rows
    resources: Rows
    rivals: NDArray[np.int32]


def _set_ranges(rows: Rows, field: str, owners: NDArray[np.integer]) -> None:
    """Give each row its range in a table that is sorted by `owners`."""
    bounds = np.searchsorted(owners, np.arange(len(rows) + 1))
    rows[field], rows[f"{field}_end"] = bounds[:-1], bounds[1:]


def _straight_pairs(pieces: Pieces, places: Rows) -> tuple[Indices, Indices]:
    """Pairs of arcs that follow each other without a stop; at a fork, the straighter one."""
    arcs = pieces.arcs
    first, counts = places["out"][arcs["head"]], (places["out_end"] - places["out"])[arcs["head"]]
    before = np.repeat(np.arange(len(arcs)), counts)
    after = np.arange(len(before)) - np.repeat(np.cumsum(counts) - counts - first, counts)
    bend = abs(arcs["end_heading"][before] - arcs["heading"][after])
    bend = np.minimum(bend, 4 - bend)
    keep = np.flatnonzero((bend <= STRAIGHT) & (arcs["delay"][after] == 0))
    for side in (before, after):
        keep = keep[np.argsort(bend[keep], kind="stable")]
        keep = keep[np.unique(side[keep], return_index=True)[1]]
    return before[keep], after[keep]


def _stances(
    pieces: Pieces, held: Resources, fleet: Fleet, is_home: NDArray[np.bool_]
) -> tuple[Rows, Indices]:
    """The stances, and each arc's. A home's first stance faces any way: vehicles start in it."""
    arcs = pieces.arcs
    heading = np.nan_to_num(arcs["end_heading"], nan=_ANY_HEADING)
    if not fleet.turn_time:
        heading[:] = _ANY_HEADING
    arrivals = np.column_stack([arcs["head"], heading, held.entering])
    starts = arrivals[is_home[arcs["head"]]]
    starts[:, 1] = _ANY_HEADING
    distinct, of_arc = np.unique(np.concatenate([arrivals, starts]), axis=0, return_inverse=True)
    stances = np.zeros(len(distinct), tables.STANCE)
    stances["place"], stances["resource"] = distinct[:, 0], distinct[:, 2]
    stances["heading"] = np.where(distinct[:, 1] == _ANY_HEADING, np.nan, distinct[:, 1])
    return stances, of_arc[: len(arcs)]


def build_network(
    pieces: Pieces, held: Resources, fleet: Fleet, is_home: NDArray[np.bool_]
) -> Network:
    arcs = np.zeros(len(pieces.arcs), tables.ARC)
    for field in ("tail", "head", "length", "limit", "heading"):
        arcs[field] = pieces.arcs[field]
    arcs["delay"] = np.rint(pieces.arcs["delay"] * SECOND)
    arcs["leaving"], arcs["lane"] = held.leaving, held.lane
    stances, arcs["stance"] = _stances(pieces, held, fleet, is_home)

    places = np.zeros(len(pieces.names), tables.PLACE)
    places["is_home"] = is_home
    arcs_into = np.argsort(arcs["head"], kind="stable").astype(np.int32)
    _set_ranges(places, "out", arcs["tail"])
    _set_ranges(places, "into", arcs["head"][arcs_into])
    _set_ranges(places, "stance", stances["place"])

    arcs["ahead"] = arcs["behind"] = NONE
    if fleet.braking:  # without ramps a stop costs nothing, and every run is a single arc
        before, after = _straight_pairs(pieces, places)
        arcs["ahead"][before], arcs["behind"][after] = after, before

    speeds = np.minimum(arcs["limit"], [[fleet.speed], [fleet.loaded_speed or fleet.speed]])
    cruise = np.maximum(2, np.rint(arcs["length"] / speeds * SECOND)).astype(np.int64)
    resources = np.zeros(held.rivals.shape[0], tables.RESOURCE)
    resources["rival"], resources["rival_end"] = held.rivals.indptr[:-1], held.rivals.indptr[1:]
    rivals = held.rivals.indices.astype(np.int32)
    # A vehicle that reaches into other places may block the way round itself.
    places["has_bypass"] = True
    places["has_bypass"][stances["place"][np.diff(held.rivals.indptr)[stances["resource"]] > 1]] = (
        False
    )
    mark_bypassed(places, arcs, arcs_into, *np.zeros((2, len(places)), np.int64))
    return Network(places, arcs, arcs_into, cruise, stances, resources, rivals)
