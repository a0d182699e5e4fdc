"""The keys under `policy`."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from scenarios.errors import ScenarioError, unknown
from scenarios.schema.values import Count, Name, Number, Section, Share, folded

# The default comes first.
POLICY_NAMES = {
    "storage": (
        "neuron",
        "threshold",
        "perceptron",
        "closest",
        "random",
        "least_loaded",
        "abc",
        "duration_of_stay",
    ),
    "dispatch": ("assignment", "nearest", "fifo", "neuron"),
    "routing": ("fastest", "shortest", "neuron", "q_learning", "free_flow"),
}

OWN_POLICY = re.compile(r"(?P<file>.+\.py):(?P<class_name>\w+)")


def _typed(value: Any) -> Any:
    """Numbers and truth values for text that spells them, where no schema says what is meant."""
    if isinstance(value, dict):
        return {key: _typed(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if type(value) is not str:
        return value
    if re.fullmatch(r"[-+]?(0|[1-9]\d{0,30})", value):
        return int(value)
    if re.fullmatch(r"[-+]?(0|[1-9]\d*|(?=\.\d))(\.\d*)?([eE][-+]?\d+)?", value):
        return float(value)
    return {"true": True, "false": False}.get(value.lower(), value)


class LocationWeights(Section):
    weights: dict[Name, Number] | None = Field(None, description="In place of the policy's.")
    bias: Number | None = Field(None, description="In place of the policy's.")


class PolicyChoice(Section):
    name: Name = Field("", description="A policy's name, or your own as `file.py:ClassName`.")
    weights: dict[Name, Number] | None = Field(
        None, description="A neuron's weight for each input. Inputs left out weigh 0."
    )
    bias: Number | None = Field(None, description="A neuron's bias.")
    locations: dict[Name, LocationWeights] = Field(
        {}, description="Storage locations with a neuron of their own."
    )
    min_availability: Share | None = Field(
        None, description="Take the closest location that is at least this available."
    )
    gamma: Share | None = Field(None, description="The discount of `q_learning`.")
    episodes: Count | None = Field(None, description="How long `q_learning` learns.")
    options: Annotated[dict[Name, Any], AfterValidator(_typed)] = Field(
        {}, description="Further settings, passed to the policy."
    )

    @classmethod
    def from_shorthand(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


def _default(part: str) -> Any:
    names = POLICY_NAMES[part]
    return Field(
        names[0],
        validate_default=True,
        description=f"{', '.join(f'`{name}`' for name in names)}; or these keys.",
    )


class Policies(Section):
    storage: PolicyChoice = _default("storage")
    dispatch: PolicyChoice = _default("dispatch")
    routing: PolicyChoice = _default("routing")

    @field_validator("storage", "dispatch", "routing")
    @classmethod
    def _known_name(cls, choice: PolicyChoice, info: ValidationInfo) -> PolicyChoice:
        part = str(info.field_name)
        if OWN_POLICY.fullmatch(choice.name):
            return choice
        if ".py" in choice.name:
            raise ScenarioError("expected your own policy as file.py:ClassName", ("name",))
        name = folded(choice.name) or POLICY_NAMES[part][0]
        if name not in POLICY_NAMES[part]:
            raise ScenarioError(unknown(f"{part} policy", choice.name, POLICY_NAMES[part]))
        return choice.model_copy(update={"name": name})
