"""Decorators for JIT compilation with numba, and listeners for its compiler events."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numba
from numba import extending
from numba.core import event

_CACHE_DIRECTORIES: set[str] = set()
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # Division does not check for zero.
# numba's annotations retain an intrinsic's first parameter, which callers do not pass.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def compile_kernel(function: Callable[..., Any]) -> Any:
    """JIT-compile ``function`` with numba, and cache the machine code on disk.

    The cache is next to the source file or, in a read-only installation, in the user's cache
    directory. If neither is writable, caching is disabled.
    """
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # No cache directory is writable.
        return numba.njit(nogil=True, **_OPTIONS)(function)
    _CACHE_DIRECTORIES.add(compiled.stats.cache_path)
    return compiled


def compile_inline(function: Callable[..., Any]) -> Any:
    """Mark ``function`` for inlining into its calling kernels, without separate compilation."""
    return numba.njit(inline="always", **_OPTIONS)(function)


@contextmanager
def notify_on_first_compilation(callback: Callable[[], None]) -> Iterator[None]:
    """Call ``callback`` once, on the first cache miss that triggers a compilation in the block."""
    with event.install_listener("numba:compile", _FirstCompilationListener(callback)):
        yield


class _FirstCompilationListener(event.Listener):
    def __init__(self, callback: Callable[[], None]) -> None:
        self.callback, self.was_called = callback, False

    def on_start(self, _: event.Event) -> None:
        if not self.was_called:
            self.was_called = True
            self.callback()

    def on_end(self, _: event.Event) -> None:
        pass


class _CacheErrorListener(event.Listener):
    """Listener that converts an error in numba's cache into an OSError with a remedy.

    numba accesses its cache under the compiler lock, so the exception (typically an unpickling
    error) is still propagating when the lock is released.
    """

    def on_start(self, _: event.Event) -> None:
        pass

    def on_end(self, _: event.Event) -> None:
        error = sys.exception()
        if not isinstance(error, Exception):
            return
        traceback_modules = _get_module_names(traceback.walk_tb(error.__traceback__))
        caller_modules = _get_module_names(traceback.walk_stack(None)) - {__name__}
        is_from_pu_lib = any(name.startswith("pu_lib.") for name in caller_modules)
        if "numba.core.caching" in traceback_modules and is_from_pu_lib:
            raise OSError(
                f"The numba cache is corrupted or not writable ({error}). Delete the *.nbi and "
                f"*.nbc files in {', '.join(sorted(_CACHE_DIRECTORIES))}, or set NUMBA_CACHE_DIR "
                "to another directory."
            ) from error


def _get_module_names(frames: Iterator[tuple[FrameType, int]]) -> set[str]:
    return {frame.f_globals.get("__name__", "") for frame, _ in frames}


event.register("numba:compiler_lock", _CacheErrorListener())
