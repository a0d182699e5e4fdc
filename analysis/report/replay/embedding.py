"""The replay as the page takes it: data for `static/scene.js`, and the charts under the slider."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike

from analysis import wording
from analysis.figures.timeline import Timeline, time_grid, timeline
from analysis.figures.times import DAY, Floats
from analysis.report import colours
from analysis.report.floor.drawing import NAME_WIDTH
from analysis.report.floor.plan import SHELF_SIZE, FloorPlan, place_labels
from analysis.report.picture import SHADES, abridged
from analysis.report.replay.scene import Counts, Scene, Spells
from scenarios.site import Site
from sim.records import Records

if TYPE_CHECKING:
    from analysis.running import RunResult

Data = dict[str, Any]


def replay_context(result: RunResult, plan: FloorPlan, scene: Scene) -> Data:
    """What `templates/replay.html` needs."""
    records, length = result.records, scene.end - scene.start
    rates, whole_run = _window_timeline(records, scene), timeline(records)
    top = max(rates.released_per_h.max(), rates.finished_per_h.max(), 1)
    across, up = plan.size
    return {
        "data": _data(result, plan, scene, rates),
        "start": scene.start,
        "end": scene.end,
        "is_whole_run": scene.start == 0 and scene.end >= records.end,
        "from": clock(scene.start, records.end),
        "to": clock(scene.end, records.end),
        "length": wording.span(length),
        "run_length": wording.span(records.end),
        "aspect": round(across / up, 3),
        "states": [(int(state), *colours.STATES[state]) for state in scene.states],
        "roles": [
            look for role, look in colours.ROLES.items() if any(m.role == role for m in plan.marks)
        ],
        "stock_colour": to_hex(colours.STOCK(1.0)) if len(plan.locations) else None,
        "released": _steps(rates.time, rates.released_per_h / top),
        "finished": _steps(rates.time, rates.finished_per_h / top),
        "whole_run": _steps(
            whole_run.time, whole_run.finished_per_h / max(whole_run.finished_per_h.max(), 1)
        ),
        "window": (100 * scene.start / records.end, 100 * length / records.end),
    }


def clock(seconds: float, end: float) -> str:
    """A time of the run as `--replay` takes it: `14:30:00`, or `3d 14:30:00` in a long run."""
    days, rest = divmod(int(seconds), int(DAY)) if end > DAY else (None, int(seconds))
    time = f"{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"
    return time if days is None else f"{days}d {time}"


def vehicle_size(site: Site, plan: FloorPlan) -> tuple[float, float]:
    """Length and width as drawn: a little less than true, so that neighbours stay apart."""
    fleet = site.scenario.fleet
    length, width = (fleet.length, fleet.width) if plan.to_scale else (plan.cell, plan.cell)
    return 0.95 * length, 0.85 * width


def _window_timeline(records: Records, scene: Scene) -> Timeline:
    released, done = records.orders.released, np.sort(records.orders.done)
    orders = int(((done >= scene.start) & (done <= scene.end)).sum())
    time = scene.start + time_grid(scene.end - scene.start, min(max(orders // 10, 12), 72))
    counts = [np.searchsorted(events, time).astype(float) for events in (released, done)]
    counts[1][-1] = np.searchsorted(done, scene.end, "right")  # a run may end on its last order
    return Timeline(time, *counts)


def _steps(time: Floats, shares: Floats) -> str:
    """An SVG path of stairs in a box of 100 by 100."""
    ends = 100 * (time[1:] - time[0]) / (time[-1] - time[0])
    steps = (f"V{100 - 100 * share:.1f}H{end:.2f}" for share, end in zip(shares, ends, strict=True))
    return f"M0 {100 - 100 * shares[0]:.1f}{''.join(steps)}"


def _data(result: RunResult, plan: FloorPlan, scene: Scene, rates: Timeline) -> Data:
    places, locations = scene.places, result.site.layout.locations
    spells = Spells(*map(np.concatenate, zip(*scene.spells, strict=True)))
    orders, order_row = np.unique(np.append(-1, spells.order), return_inverse=True)
    times = np.linspace(0, (scene.end - scene.start) * 1000, 500)
    at_work = scene.at_work(times)
    return {
        "start": scene.start,
        "end": scene.end,
        "opening": float(round(scene.start + times[np.argmax(at_work >= at_work.mean())] / 1000)),
        "showDays": bool(result.records.end > DAY),
        "vehicleSize": vehicle_size(result.site, plan),
        "colours": _colours(),
        "plan": _plan(plan),
        "places": {"x": _floats(places.x), "y": _floats(places.y)},
        "arcs": {"from": _whole(places.arc_from), "to": _whole(places.arc_to)},
        "locations": {
            "names": [location.name for location in locations],
            "slots": _whole([location.capacity for location in locations]),
        },
        "firstPlace": _whole(scene.first_place),
        "drives": _drives(scene),
        "spells": {
            "first": _firsts([len(each.start) for each in scene.spells]),
            **{name: _whole(column) for name, column in spells._asdict().items()},
            "order": _whole(order_row[1:] - 1),
        },
        "orders": _orders(result, orders[1:]),
        "stock": _counts(scene.stock),
        "waiting": _counts(scene.waiting),
        "rates": {
            "time": rates.time.tolist(),
            "released": rates.released_per_h.round().tolist(),
            "finished": rates.finished_per_h.round().tolist(),
        },
    }


def _colours() -> Data:
    return {
        "states": list(colours.STATES.values()),
        "roles": colours.ROLES,
        "stock": [to_hex(colours.STOCK(share)) for share in np.linspace(0, 1, SHADES)],
        "ground": colours.GROUND,
        "wall": colours.WALL,
        "lane": colours.LANE,
        "outline": colours.OUTLINE,
        "load": colours.LOAD,
    }


def _plan(plan: FloorPlan) -> Data:
    return {
        "bounds": plan.bounds,
        "isGrid": plan.is_grid,
        "toScale": plan.to_scale,
        "cell": plan.cell,
        "shelf": plan.cell * SHELF_SIZE,
        "ground": _floats(plan.ground),
        "lanes": _floats(plan.lanes),
        "oneWay": _floats(plan.one_way),
        "shelving": {name: _floats(column) for name, column in vars(plan.shelving).items()},
        "marks": [vars(mark) | {"name": abridged(mark.name, NAME_WIDTH)} for mark in plan.marks],
    }


def _drives(scene: Scene) -> Data:
    """Each time is given from the one before it: on a grid nearly all are then alike."""
    gaps = [np.diff(np.column_stack(each[1:]).ravel(), prepend=0) for each in scene.drives]
    return {
        "first": _firsts([len(each.arc) for each in scene.drives]),
        "arc": _whole(np.concatenate([each.arc for each in scene.drives])),
        "gaps": _whole(np.concatenate(gaps)),
    }


def _orders(result: RunResult, rows: Any) -> Data:
    orders, labels = result.records.orders, place_labels(result.site.layout)
    table = result.orders[rows].to_dict(as_series=False)
    return {
        **{name: table[name] for name in ("id", "type", "sku", "flow")},
        "from": [labels.get(name, name) for name in table["origin"]],
        "to": [labels.get(name, name) for name in table["destination"]],
        **{
            name: _whole(getattr(orders, name)[rows])
            for name in ("origin", "destination", "location")
        },
        **{name: _floats(getattr(orders, name)[rows]) for name in ("released", "due", "done")},
    }


def _counts(counts: Counts) -> Data:
    return {name: _whole(column) for name, column in counts._asdict().items()}


def _firsts(lengths: Sequence[int]) -> Data:
    """Where each vehicle's rows begin, and where the last one's end."""
    return _whole(np.cumsum([0, *lengths]))


def _whole(values: ArrayLike) -> Data:
    return _packed(values, "<i4", "Int32Array")


def _floats(values: ArrayLike) -> Data:
    return _packed(values, "<f8", "Float64Array")


def _packed(values: ArrayLike, dtype: str, kind: str) -> Data:
    packed = zlib.compress(np.asarray(values).astype(dtype).tobytes(), 4)
    return {"packedAs": kind, "bytes": base64.b64encode(packed).decode()}
