"""How kernels are compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# An unsigned index cannot count from the end, which saves compiled code a check on every access.
unsigned: Any = np.uint64
signed: Any = np.intp  # a kernel that is given an unsigned number or a literal in its place compiles again

Function = TypeVar("Function", bound=Callable[..., Any])

_GEOMETRY_VERSION = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: Function) -> Function:
    """Compile a function on first use and keep it on disk. It runs without the GIL: users are threads."""
    # Numba's cache misses edits to a callee in another file. Such callees all live in this folder,
    # so the folder's checksum goes into the name that the cache is filed under.
    function.__qualname__ += f"_{_GEOMETRY_VERSION:x}"
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # with no writable folder to keep it in, each process compiles anew
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it. It cannot allocate or return an array.

    As a kernel of its own, it would count references to each of its arrays on every call.
    """
    return cast(Function, register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function))
