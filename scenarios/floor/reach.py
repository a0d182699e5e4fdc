"""The part of a floor in which every place can be reached from every other."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import networkx as nx

from scenarios.errors import Key, ScenarioError, listing
from scenarios.floor.names import label
from scenarios.site import Layout

# Nodes that the work stops at, to what each is and the key that asks for it.
Needs = Mapping[str, tuple[str, Key]]


@dataclass(frozen=True, eq=False)
class Reach:
    layout: Layout
    outside: frozenset[str]  # the nodes that are not in the main part
    notes: tuple[str, ...] = ()


def main_part(graph: nx.DiGraph, needed: Collection[str]) -> set[str]:
    """The strongly connected part with most of the needed nodes; of equals, the largest."""
    wanted = set(needed)
    parts: Iterable[set[str]] = nx.strongly_connected_components(graph)
    return max(parts, key=lambda part: (len(part & wanted), len(part)), default=set())


def keep_reachable(layout: Layout, needs: Needs) -> Reach:
    """Drop what is cut off and not needed. Parking places stay, for a run says why it skips one."""
    main = main_part(layout.graph, needs)
    cut_off = [node for node in needs if node not in main]
    if cut_off:
        raise _cut_off_error(layout, needs, main, cut_off)
    kept = main | set(layout.parking)
    dropped = tuple(node for node in layout.graph if node not in kept)
    outside = frozenset(layout.graph) - main
    if not dropped:
        return Reach(layout, outside)
    return Reach(_without(layout, set(dropped)), outside, (dropped_note(layout, dropped),))


def dropped_note(layout: Layout, dropped: Collection[str]) -> str:
    with_alias = set(layout.aliases.values())
    first = sorted(dropped, key=lambda node: node not in with_alias)
    names = [label(layout, node) for node in first[:8]] + first[8:]
    return (
        "Left out, for vehicles cannot both reach and leave them and nothing needs them: "
        f"{listing(names)}."
    )


def _cut_off_error(
    layout: Layout, needs: Needs, main: set[str], cut_off: list[str]
) -> ScenarioError:
    node = cut_off[0]
    what, key = needs[node]
    start = next(other for other in needs if other in main)
    is_reached = nx.has_path(layout.graph, start, node)
    trouble = "has no way back to" if is_reached else "cannot be reached from"
    message = f"{what} {label(layout, node)} {trouble} {label(layout, start)}"
    if len(cut_off) > 1:
        message += f" (cut off too: {listing(cut_off[1:], 4)})"
    return ScenarioError(f"{message}; look for a wall, a missing edge or a one-way lane", key)


def _without(layout: Layout, dropped: set[str]) -> Layout:
    def kept(nodes: Iterable[str]) -> tuple[str, ...]:
        return tuple(node for node in nodes if node not in dropped)

    graph = layout.graph.copy()
    graph.remove_nodes_from(dropped)
    return replace(
        layout,
        graph=graph,
        locations=tuple(place for place in layout.locations if place.node not in dropped),
        inbound=kept(layout.inbound),
        outbound=kept(layout.outbound),
        chargers=kept(layout.chargers),
        aliases={name: node for name, node in layout.aliases.items() if node not in dropped},
        blocks=tuple(filter(None, map(kept, layout.blocks))),
    )
