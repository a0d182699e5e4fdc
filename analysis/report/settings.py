"""The settings that a reader needs in order to judge the figures."""

from __future__ import annotations

from collections.abc import Collection

from analysis import wording
from scenarios.site import Site


def main_settings(site: Site, varied: Collection[str] = ()) -> list[tuple[str, str]]:
    """Labels and texts. Whatever a study `varied` is left out, for it has no one value."""
    scenario, fleet = site.scenario, site.scenario.fleet

    def fixed(*keys: str) -> bool:
        return not any(
            f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.")
            for key in keys
            for other in varied
        )

    load, unload = (wording.span(time.mean) for time in (fleet.load_time, fleet.unload_time))
    vehicles = wording.count(fleet.count, "vehicle") if fixed("fleet.count") else "vehicles"
    rows = [("Fleet", vehicles + f" at {fleet.speed:g} m/s" * fixed("fleet.speed"))]
    if fixed("fleet.load_time", "fleet.unload_time"):
        own = any(station.load_time or station.unload_time for station in site.stations.values())
        but = "; some stations differ" if own else ""
        rows.append(("Handling", f"{load} to pick up, {unload} to set down{but}"))
    # An own policy's name starts with a path on the author's machine.
    policies = [
        f"{part} {choice.name.rpartition(':')[2]}"
        for part, choice in scenario.policy
        if fixed(f"policy.{part}") and (part != "storage" or site.layout.locations)
    ]
    rows.append(("Policies", ", ".join(policies)))
    if scenario.demand.scale != 1 and fixed("demand.scale"):
        rows.append(("Demand", f"scaled to {scenario.demand.scale:.0%}"))
    if scenario.warmup and not isinstance(scenario.warmup, str) and fixed("warmup"):
        rows.append(("Warm-up", f"{wording.span(scenario.warmup)}, left out of the figures"))
    return [(label, text) for label, text in rows if text not in ("", "vehicles")]
