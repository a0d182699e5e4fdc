"""The typed scenario. Times are seconds, rates are per second and percentages are fractions."""

from scenarios.distributions import Distribution
from scenarios.schedules import Schedule
from scenarios.schema.demand import STORAGE, DemandSettings, Flow, Order, Product
from scenarios.schema.fleet import Battery, Breakdowns, Fleet
from scenarios.schema.floor import (
    ROLES,
    Aisles,
    Closure,
    LayoutSettings,
    StationSettings,
    Storage,
    Zone,
)
from scenarios.schema.policy import POLICY_NAMES, Policies, PolicyChoice
from scenarios.schema.scenario import Scenario
from scenarios.schema.tables import Log, TableFile

__all__ = [
    "POLICY_NAMES",
    "ROLES",
    "STORAGE",
    "Aisles",
    "Battery",
    "Breakdowns",
    "Closure",
    "DemandSettings",
    "Distribution",
    "Fleet",
    "Flow",
    "LayoutSettings",
    "Log",
    "Order",
    "Policies",
    "PolicyChoice",
    "Product",
    "Scenario",
    "Schedule",
    "StationSettings",
    "Storage",
    "TableFile",
    "Zone",
]
