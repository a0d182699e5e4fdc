"""Keys to a typed section, or to one ScenarioError that names the first fault."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

from scenarios.errors import Key, ScenarioError, shown
from scenarios.schema.values import Section, section_in

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

S = TypeVar("S", bound=Section)


def validated(section: type[S], keys: object, at: Key = ()) -> S:
    try:
        return section.model_validate(keys)
    except ValidationError as failure:
        message, key = _worded(section, failure.errors()[0])
    raise ScenarioError(message, (*at, *key))


def _worded(section: type[Section], fault: ErrorDetails) -> tuple[str, Key]:
    key = tuple(part for part in fault["loc"] if part != "[key]")
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, ScenarioError):
        return cause.message, (*key, *cause.key)
    if fault["type"] == "missing":
        return f"this key is missing ({_description(section, key)})", key
    expected = {"dict_type": "names with their values", "tuple_type": "a list"}
    if fault["type"] in expected:
        return f"expected {expected[fault['type']]}, got {shown(fault['input'])}", key
    return fault["msg"], key


def _description(section: type[Section], key: Key) -> str:
    description = ""
    for part in key:
        fields = {field.alias or name: field for name, field in section.model_fields.items()}
        if part in fields:
            description = fields[str(part)].description or ""
            section = section_in(fields[str(part)].annotation) or section
    return description[:1].lower() + description[1:].removesuffix(".")
