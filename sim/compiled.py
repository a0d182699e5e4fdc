"""How the model's hot loops are compiled and cached.

numba notices a change only in the file of a cached function, not in the files that it calls into.
So compiled code may call only within its own folder, and the cache is keyed by that whole folder.
It lives in the user's cache directory, which a read-only install can write too.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])
Row = Any  # one element of a record array, whose fields numba reads as attributes
Rows = Any  # a record array

# Kernels never allocate, so they do without reference counts, which would dominate their time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir()) / "neurohaul"
KERNELS: list[Any] = []


@cache
def _cache_for(folder: Path) -> str:
    digest = hashlib.sha256()
    for source in [Path(__file__), *sorted(folder.glob("*.py"))]:
        digest.update(source.read_bytes())
    return str(CACHE / digest.hexdigest()[:16])


def _compile(function: Callable[..., Any], **options: bool) -> Any:
    compiled = numba.njit(function, **_OPTIONS, **options)
    resolve = compiled.get_call_template

    def resolve_widened(given: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """numba would compile a copy for each width of integer, and for each constant passed."""
        plain = map(numba.types.unliteral, given)
        widened = (numba.int64 if isinstance(kind, numba.types.Integer) else kind for kind in plain)
        return resolve(tuple(widened), named)

    compiled.get_call_template = resolve_widened
    return compiled


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    shared = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_for(Path(function.__code__.co_filename).parent)
    try:
        compiled = _compile(function, cache=True)
    finally:
        numba.config.CACHE_DIR = shared
    KERNELS.append(compiled)
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, _compile(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """As `routine`, for a function so small that passing its arguments would cost more."""
    return cast(
        Function, _compile(function, no_cpython_wrapper=True, forceinline=True)
    )
