"""How the model's hot loops are compiled and cached.

numba notices a change only in the file of a cached function, not in the files that it calls into.
So compiled code may call only within its own folder, and the cache is keyed by that whole folder.
It lives in the user's cache directory, which a read-only install can write too.
"""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
_NOTICE = "Compiling the parts of the simulator not used before, once, in up to half a minute."

_loading_times: list[float] = []


def loading_time() -> float:
    """CPU seconds spent so far on code that is compiled, read or imported when first needed."""
    return sum(_loading_times)


@contextmanager
def loading() -> Iterator[None]:
    """Count the time as `loading_time`, which is no part of a run's `cpu_s`."""
    started, counted = time.process_time(), loading_time()
    try:
        yield
    finally:
        _loading_times.append(time.process_time() - started - (loading_time() - counted))


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir()) / "neurohaul"
    with suppress(OSError):
        root.mkdir(parents=True, exist_ok=True)
    return root if os.access(root, os.W_OK) else Path(tempfile.mkdtemp(prefix="neurohaul-"))


@cache
def _cache_for(folder: Path) -> Path:
    digest = hashlib.sha256()
    for source in [Path(__file__), *sorted(folder.glob("*.py"))]:
        digest.update(source.read_bytes())
    return _cache_root() / digest.hexdigest()[:16]


@cache
def _announce() -> None:
    print(_NOTICE, file=sys.stderr, flush=True)


def _jit(function: Callable[..., Any], **options: bool) -> Any:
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
    """Compile a function that Python calls. Of several processes, one does so and the rest wait."""
    folder = _cache_for(Path(function.__code__.co_filename).parent)
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = _jit(function, cache=True)
    finally:
        numba.config.CACHE_DIR = shared
    load_or_compile = compiled.compile

    def compile_once(signature: Any) -> Any:
        with loading():
            if any(folder.glob(f"*/*.{function.__name__}-*.nbi")):
                return load_or_compile(signature)
            from filelock import FileLock  # slow to import

            with FileLock(folder / f"{function.__name__}.lock"):
                if not any(folder.glob(f"*/*.{function.__name__}-*.nbi")):
                    _announce()
                return load_or_compile(signature)

    compiled.compile = compile_once
    return cast(Function, compiled)


def unchecked(compiled: Function) -> Function:
    """A kernel whose arguments always have the same types, called without checking them.

    The check takes ten times as long as the call where an argument is a tuple of many arrays.
    """
    entry = None

    def call(*given: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).compile(tuple(map(numba.typeof, given)))
        return entry(*given)

    return cast(Function, call)


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, _jit(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """As `routine`, for a function so small that passing its arguments would cost more."""
    return cast(Function, _jit(function, no_cpython_wrapper=True, forceinline=True))
