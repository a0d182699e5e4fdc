"""Scenario files, read and checked."""

from scenarios.errors import ScenarioError

__all__ = ["ScenarioError"]
