"""Random times."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scenarios.errors import ScenarioError, shown, unknown
from scenarios.units import seconds, time_text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# `empirical` takes any number of observed times.
PARAMETERS = {
    "constant": ("value",),
    "exponential": ("mean",),
    "uniform": ("min", "max"),
    "triangular": ("min", "mode", "max"),
    "normal": ("mean", "sd"),
    "lognormal": ("mean", "sd"),
    "gamma": ("mean", "sd"),
    "empirical": (),
}


@dataclass(frozen=True)
class Distribution:
    """A time in seconds, never negative. A normal draw below 0 counts as 0."""

    kind: str
    parameters: tuple[float, ...]

    @property
    def mean(self) -> float:
        if self.kind == "normal" and self.is_random:
            centre, spread = self.parameters
            z = centre / spread
            above_zero = (1 + math.erf(z / math.sqrt(2))) / 2
            return centre * above_zero + spread * math.exp(-z * z / 2) / math.sqrt(math.tau)
        if "sd" in PARAMETERS[self.kind]:
            return self.parameters[0]
        return math.fsum(self.parameters) / len(self.parameters)

    @property
    def is_random(self) -> bool:
        if self.kind == "exponential" or "sd" in PARAMETERS[self.kind]:
            return self.parameters[-1] > 0
        return min(self.parameters) < max(self.parameters)

    def sample(self, rng: np.random.Generator, n: int) -> NDArray[np.float64]:
        import numpy as np

        if not self.is_random:
            return np.full(n, self.parameters[0], dtype=np.float64)
        first, last = self.parameters[0], self.parameters[-1]
        match self.kind:
            case "exponential":
                return rng.exponential(first, n)
            case "uniform":
                return rng.uniform(first, last, n)
            case "triangular":
                return rng.triangular(first, self.parameters[1], last, n)
            case "normal":
                return rng.normal(first, last, n).clip(min=0.0)
            case "lognormal":
                variance = math.log1p((last / first) ** 2)
                return rng.lognormal(math.log(first) - variance / 2, math.sqrt(variance), n)
            case "gamma":
                return rng.gamma((first / last) ** 2, last**2 / first, n)
        return rng.choice(np.array(self.parameters), n)

    def written(self, plain: str) -> object:
        """As a scenario gives it, where a bare time stands for the kind `plain`."""
        times = [time_text(parameter) for parameter in self.parameters]
        if self.kind == plain:
            return times[0]
        return {self.kind: times[0] if len(PARAMETERS[self.kind]) == 1 else times}


def read_distribution(value: object, plain: str = "constant") -> Distribution:
    """A distribution, or a bare time that is the mean of one of the kind `plain`."""
    if isinstance(value, Distribution):
        return value
    if not isinstance(value, dict | list | tuple):
        return Distribution(plain, (seconds(value),))
    if not isinstance(value, dict) or len(value) != 1:
        raise ScenarioError(
            f"expected a time or a distribution such as {{uniform: [5s, 9s]}}, got {shown(value)}"
        )
    [(written_kind, given)] = value.items()
    kind = str(written_kind).strip().lower()
    if kind not in PARAMETERS:
        raise ScenarioError(unknown("distribution", written_kind, PARAMETERS))
    parameters = tuple(seconds(time) for time in _in_order(kind, given))
    names = PARAMETERS[kind]
    if "min" in names and list(parameters) != sorted(parameters):
        raise ScenarioError(f"{kind} needs {' <= '.join(names)}")
    if "sd" in names and parameters[0] == 0 < parameters[1]:
        raise ScenarioError(f"{kind} needs a mean above 0")
    return Distribution(kind, parameters)


def _in_order(kind: str, given: object) -> list[object]:
    names = PARAMETERS[kind]
    if isinstance(given, dict):
        by_name = {str(name).lower(): time for name, time in given.items()}
        times = [by_name[name] for name in names] if set(by_name) == set(names) else []
    else:
        times = list(given) if isinstance(given, list | tuple) else [given]
    if not times or (names and len(times) != len(names)):
        form = f"[{', '.join(names)}]" if names else "a list of times"
        raise ScenarioError(f"{kind} takes {form}, got {shown(given)}")
    return times
