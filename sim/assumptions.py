"""What a run leaves out or adds, in the words that stand under its figures."""

from scenarios.site import Site


def assumptions(site: Site, bays_added: int) -> list[str]:
    fleet = site.scenario.fleet
    effects = {
        "acceleration": fleet.braking,
        "turning time": fleet.turn_time,
        "batteries": fleet.battery,
        "breakdowns": fleet.breakdowns,
    }
    left_out = [name for name, given in effects.items() if not given]
    phrases = [f"not modelled: {', '.join(left_out)}"] if left_out else []
    if site.scenario.policy.routing.name == "free_flow":
        phrases.insert(0, "no traffic (free_flow): times are a lower bound")
    else:
        phrases.append("central control that books every route ahead")
        if fleet.spacing == "tight":
            phrases.append("tight spacing, with no gap between vehicles")
    if bays_added:
        phrases.append(f"{bays_added} parking bay{'s' if bays_added > 1 else ''} added")
    return phrases
