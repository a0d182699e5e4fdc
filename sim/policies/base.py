"""What all policies share."""

from typing import ClassVar

from scenarios.errors import ScenarioError, unknown
from scenarios.schema import PolicyChoice
from sim.policies.view import Warehouse


class Policy:
    part: ClassVar[str]
    settings: ClassVar[tuple[str, ...]] = ()  # the keys of its PolicyChoice that it reads
    options: ClassVar[tuple[str, ...] | None] = ()  # likewise, under `options`; None: any

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.key = "policy", self.part
        self.choice: PolicyChoice = getattr(warehouse.site.scenario.policy, self.part)

    def check_settings(self) -> None:
        """Refuse a setting that would have no effect."""
        for name, value in self.choice:
            if name not in ("name", "options", *self.settings) and value not in (None, {}):
                takes = f"; it takes {', '.join(self.settings)}" if self.settings else ""
                message = f"the {self.part} policy {self.choice.name} has no use for this{takes}"
                raise ScenarioError(message, (*self.key, name))
        for name in self.choice.options:
            if self.options is not None and name not in self.options:
                message = unknown(f"option of {self.choice.name}", name, self.options)
                raise ScenarioError(message, (*self.key, "options", name))
