import pytest

import scenarios
import sim
from analysis.validator import from_records, validate
from sim.records import Recording


@pytest.fixture(scope="session")
def run():
    """Runs a scenario file or mapping, and gives its records once the validator has passed them."""

    def validated(scenario, overrides=None):
        read = scenarios.from_mapping if isinstance(scenario, dict) else scenarios.load
        site = scenarios.vary(read(scenario), overrides or {})
        records = sim.simulate(site, Recording(trace=True))
        assert validate(from_records(site, records)) == []
        return records

    return validated
