"""What two vehicles cannot share.

A *pose* is a vehicle's rectangle on a place, along one axis. A *lane* is the strip that it sweeps
on a piece of an edge. Those that overlap are rivals. A vehicle on a home has no rival but that
home: a plan may hold it for ever, and no way across the floor may depend on it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scenarios.schema import Fleet
from scenarios.site import Layout
from sim.floor.pieces import Pieces
from sim.traffic.tables import NONE

Indices = NDArray[np.intp]
Relation = Any  # a sparse matrix of truth values


class Resources(NamedTuple):
    """For each arc, what a vehicle on it holds; and for each resource, its rivals."""

    leaving: Indices
    entering: Indices
    lane: Indices
    rivals: Relation


def _relation(rows: Indices, columns: Indices, shape: tuple[int, int]) -> Relation:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def _member_of(groups: Indices, count: int) -> Relation:
    return _relation(np.arange(len(groups)), groups, (len(groups), count))


class _Shapes:
    """The poses and lanes of a floor."""

    def __init__(self, pieces: Pieces, by_axis: bool) -> None:
        tail, head = pieces.arcs["tail"].astype(np.intp), pieces.arcs["head"].astype(np.intp)
        self.point = pieces.x + 1j * pieces.y
        self.level = pieces.level
        ends = np.minimum(tail, head) * len(self.point) + np.maximum(tail, head)
        _, self.first_arc, self.lane_of_arc = np.unique(
            ends, return_index=True, return_inverse=True
        )
        self.lane_ends = tail[self.first_arc], head[self.first_arc]
        steps = 180_000_000  # of an axis's half circle
        headings = np.concatenate([pieces.arcs["heading"], pieces.arcs["end_heading"]])
        axes = np.rint(np.nan_to_num(headings) * steps / 2).astype(np.intp) % steps * by_axis
        keys = np.concatenate([tail, head]) * steps + axes
        poses, pose_of_end = np.unique(keys, return_inverse=True)
        self.leaving, self.entering = np.split(pose_of_end, 2)
        self.place = poses // steps
        self.axis = np.exp(1j * np.pi * (poses % steps) / steps)

    def overlaps(
        self, fleet: Fleet, is_home: NDArray[np.bool_], is_bay: NDArray[np.bool_]
    ) -> Relation:
        """Over the poses, then the lanes."""
        from sim.floor.overlap import Rectangles, overlapping  # scipy.spatial is slow to import

        tail, head = self.lane_ends
        chord = self.point[head] - self.point[tail]
        ends = self.axis[self.leaving[self.first_arc]], self.axis[self.entering[self.first_arc]]
        axis = np.where(abs(chord) > 0, np.exp(1j * np.angle(chord)), ends[0])
        # On a curve the path bulges from the chord, and the vehicle swings about it.
        swing = np.maximum(*(abs((end / axis).imag) for end in ends))
        swing[swing < 1e-6] = 0
        reach, poses = (abs(chord) + fleet.length) / 2, np.ones(len(self.place))
        shapes = Rectangles(
            np.concatenate([self.point[self.place], self.point[tail] + chord / 2]),
            np.concatenate([self.axis, axis]),
            np.concatenate([poses * fleet.length / 2, reach + swing * fleet.width / 2]),
            np.concatenate([poses * fleet.width / 2, fleet.width / 2 + swing * reach]),
            np.concatenate([self.level[self.place], self.level[tail]]),
        )
        solid = ~np.concatenate([is_home[self.place], is_bay[tail] | is_bay[head]])
        pairs = overlapping(shapes)
        pairs = pairs[solid[pairs].all(axis=1)]
        found = _relation(pairs[:, 0], pairs[:, 1], (len(solid), len(solid)))
        return found + found.T

    def crossing(self, lanes: Relation) -> Relation:
        """The pairs among `lanes` whose centre lines cross."""
        one, other = lanes.nonzero()
        start, end = (self.point[ends] for ends in self.lane_ends)
        crosses = np.ones(len(one), bool)
        for a, b in ((one, other), (other, one)):
            along = np.conj(end[a] - start[a])
            crosses &= (along * (start[b] - start[a])).imag * (
                along * (end[b] - start[a])
            ).imag < -1e-12
        return _relation(one[crosses], other[crosses], lanes.shape)


def _in_one_block(layout: Layout, pieces: Pieces, is_home: NDArray[np.bool_]) -> Relation:
    """Over the places; each is in a block with itself."""
    count = len(pieces.names)
    together = sparse.eye_array(count, dtype=bool, format="csr")
    index = {name: i for i, name in enumerate(pieces.names)} if layout.blocks else {}
    for block in map(set, layout.blocks):
        inner = [
            i for ends, points in pieces.cut_points.items() if block >= {*ends} for i in points
        ]
        places = np.array([*(index[node] for node in block if node in index), *inner], np.intp)
        places = places[~is_home[places]]
        members = _relation(places, np.zeros_like(places), (count, 1))
        together = together + members @ members.T
    return together


def find_resources(
    layout: Layout,
    pieces: Pieces,
    fleet: Fleet,
    is_home: NDArray[np.bool_],
    is_bay: NDArray[np.bool_],
    traffic: bool,
) -> Resources:
    cell = layout.cell_size
    size = max(fleet.length, fleet.width)
    fits_cells = cell is not None and size <= cell < 2 * fleet.length
    solid = traffic and layout.to_scale and not fits_cells
    shapes = _Shapes(pieces, by_axis=solid)
    poses, lanes = len(shapes.place), len(shapes.first_arc)
    on_place = _member_of(shapes.place, len(pieces.names))
    overlap = sparse.csr_array((poses + lanes, poses + lanes), dtype=bool)
    if solid:
        overlap = shapes.overlaps(fleet, is_home, is_bay)
    pose_pose = (
        overlap[:poses, :poses] + on_place @ _in_one_block(layout, pieces, is_home) @ on_place.T
    )

    # A vehicle on a lane holds the poses at its ends, so most of a lane's overlaps need no booking.
    ends = _member_of(shapes.leaving[shapes.first_arc], poses)
    ends = ends + _member_of(shapes.entering[shapes.first_arc], poses)
    lane_pose = overlap[poses:, :poses] > ends @ pose_pose
    implied = (ends @ pose_pose + lane_pose) @ ends.T
    lane_lane = overlap[poses:, poses:] > implied + implied.T
    tight = traffic and fleet.spacing == "tight"
    if tight:
        lane_lane = lane_lane + shapes.crossing(overlap[poses:, poses:])
    booked = np.flatnonzero(tight | (lane_pose.sum(axis=1) + lane_lane.sum(axis=1) > 0))
    lane_lane = lane_lane + sparse.eye_array(lanes, dtype=bool)

    # A place's poses are one resource unless the heading decides who else fits beside it.
    has_rivals = (pose_pose > on_place @ on_place.T).sum(axis=1) + lane_pose.sum(axis=0) > 0
    apart = has_rivals & (fleet.length != fleet.width)
    keys = np.where(apart, len(pieces.names) + np.arange(poses), shapes.place)
    distinct, of_pose = np.unique(keys, return_inverse=True)
    of_lane = np.full(lanes, NONE)
    of_lane[booked] = len(distinct) + np.arange(len(booked))
    count = len(distinct) + len(booked)
    merge = _relation(
        np.concatenate([np.arange(poses), poses + booked]),
        np.concatenate([of_pose, of_lane[booked]]),
        (poses + lanes, count),
    )
    rivals = (
        merge.T @ sparse.block_array([[pose_pose, lane_pose.T], [lane_pose, lane_lane]]) @ merge
    )
    return Resources(
        of_pose[shapes.leaving],
        of_pose[shapes.entering],
        of_lane[shapes.lane_of_arc],
        sparse.csr_array(rivals) if traffic else sparse.csr_array((count, count), dtype=bool),
    )
