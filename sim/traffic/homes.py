"""Choosing parking places: where a plan ends, and where a vehicle can wait out a queue."""

from sim.clock import FOREVER, SECOND
from sim.compiled import inline, routine
from sim.traffic.bookings import first_gap
from sim.traffic.estimates import slot_for, time_from
from sim.traffic.tables import NONE, ON_ORDER, Traffic

_MEMORY = 100  # pick-ups over which the likely place of the next one is judged
_DRIVE_WEIGHT = 0.5  # a vehicle can be given work before it gets home, so the way counts less
# A swap takes two searches, so it has to gain this much time and this share of the old cost.
_WORTH_A_SWAP, _SWAP_SHARE = 3 * SECOND, 0.2


@routine
def note_pick_up(t: Traffic, place: int) -> None:
    """Keep each home's mean time to the latest pick-ups."""
    t.counters[0].pick_ups += 1
    weight = 1 / min(t.counters[0].pick_ups, _MEMORY)
    slot = slot_for(t, place, 0)
    for i in range(len(t.homes)):
        home = t.homes[i]
        home.to_work += weight * (t.estimates[slot, t.places[home.place].stance] - home.to_work)


@routine
def best_home(t: Traffic, vehicle: int, stance: int, may_swap: bool) -> int:
    """The best home from a stance: the vehicle's own, a vacant one, or a busy vehicle's."""
    best = int(t.vehicles[vehicle].home)
    least = t.homes[best].to_work + _DRIVE_WEIGHT * time_from(t, stance, t.homes[best].place, 0)
    for i in range(len(t.homes)):
        home = t.homes[i]
        cost = home.to_work
        if home.owner != NONE:
            if not may_swap or t.duty[home.owner] != ON_ORDER:
                continue
            cost += _WORTH_A_SWAP + _SWAP_SHARE * least
        if cost < least:
            cost += _DRIVE_WEIGHT * time_from(t, stance, home.place, 0)
            if cost < least:
                best, least = i, cost
    return best


@inline
def move_in(t: Traffic, vehicle: int, home: int) -> None:
    """Note a vehicle's new home. Where there is no traffic, homes are not exclusive."""
    own = t.vehicles[vehicle]
    if t.homes[own.home].owner == vehicle:
        t.homes[own.home].owner = NONE
    own.home = home
    if len(t.rivals):
        t.homes[home].owner = vehicle


@routine
def best_shelter(
    t: Traffic, vehicle: int, stance: int, start: int, target: int, loaded: int, due: int
) -> tuple[int, int]:
    """The parking place with the least detour on the way to a target, and when to leave it."""
    best, best_leave, least = NONE, 0, FOREVER
    for i in range(len(t.homes)):
        place = t.homes[i].place
        inside = t.places[place].stance
        onward = time_from(t, inside, target, loaded)
        leave = due - onward - SECOND
        if leave <= start or onward >= least:
            continue
        arrive = start + time_from(t, stance, place, loaded)
        cost = arrive - start + onward + onward // 4  # nearer the target, less can go wrong
        if arrive >= leave or cost >= least:
            continue
        if (
            first_gap(t, t.stances[inside].resource, vehicle, arrive, leave - arrive + SECOND, 0)
            == arrive
        ):
            best, best_leave, least = place, leave, cost
    return best, best_leave
