"""Closures, which are known in advance: the timetable plans round them, and storage avoids them."""

from collections import defaultdict
from collections.abc import Generator

import numpy as np
import simpy

from scenarios.site import Site
from sim.clock import Alarm, Clock, ticks
from sim.floor import Floor
from sim.stock import Stock
from sim.traffic.timetable import Closures
from sim.work.placing import Placing


def closed_spans(site: Site, floor: Floor) -> Closures:
    """The edges between the nodes of one closure are closed with them."""
    spans: Closures = defaultdict(list)
    for closure in sorted(site.scenario.closures, key=lambda closure: closure.start):
        nodes = {site.layout.node(name) for name in closure.nodes}
        inner = [i for ends, points in floor.cut_points.items() if nodes >= {*ends} for i in points]
        for place in [*(floor.index[node] for node in nodes if node in floor.index), *inner]:
            start, end = ticks(closure.start), ticks(closure.end)
            if spans[place] and start <= spans[place][-1][1]:
                start, earlier_end = spans[place].pop()
                end = max(end, earlier_end)
            spans[place].append((start, end))
    return dict(spans)


def close_locations(
    clock: Clock, spans: Closures, location_places: list[int], stock: Stock, placing: Placing
) -> Generator[simpy.Event, None, None]:
    changes = [
        (time, bool(reopens), location)
        for location, place in enumerate(location_places)
        for span in spans.get(place, ())
        for reopens, time in enumerate(span)
    ]
    for time, is_open, location in sorted(changes):
        if time > clock.now:
            yield Alarm(clock, time)
        stock.is_open[location] = is_open
        placing.any_closed = not np.all(stock.is_open)
