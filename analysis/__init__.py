"""Neurohaul from Python: `import analysis; print(analysis.run("demo").summary)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.checking import check
    from analysis.explaining import explain
    from analysis.running import run
    from analysis.studies.capacity import capacity
    from analysis.studies.compare import compare
    from analysis.studies.size import size
    from analysis.training.train import train

__all__ = ["capacity", "check", "compare", "explain", "run", "size", "train"]

# Loaded on first use, so that `neurohaul --help` imports no numerical library.
_MODULES = {
    "capacity": "analysis.studies.capacity",
    "check": "analysis.checking",
    "compare": "analysis.studies.compare",
    "explain": "analysis.explaining",
    "run": "analysis.running",
    "size": "analysis.studies.size",
    "train": "analysis.training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
