import re
from pathlib import Path

import jsonschema
import pytest
import yaml

import scenarios
from scenarios.catalogue import find_scenario
from scenarios.reference import generated_files, json_schema

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (DOCS / "scenario.md").read_text("utf-8"), re.DOTALL)


def test_the_reference_and_the_json_schema_are_current():
    for path, text in generated_files(DOCS).items():
        assert path.read_text("utf-8") == text, "run `python -m scenarios.reference docs`"


def test_the_json_schema_takes_bundled_scenarios_and_refuses_a_misspelling():
    jsonschema.Draft7Validator.check_schema(schema := json_schema())
    validator = jsonschema.Draft7Validator(schema)
    for name in scenarios.bundled():
        for text in (find_scenario(name).read_text("utf-8"), scenarios.dump(scenarios.load(name))):
            validator.validate(keys := yaml.safe_load(text))
    keys["fleet"]["sped"] = 1
    assert not validator.is_valid(keys)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_load(example):
    keys = scenarios.parse_value(EXAMPLES[0]) | scenarios.parse_value(example)
    assert scenarios.from_mapping(keys).layout.locations
