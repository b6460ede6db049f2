"""How kernels are compiled, and how a large input is shared between the cores."""

import os
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])
Part = TypeVar("Part")
Answer = TypeVar("Answer")

CORES = os.cpu_count() or 1
_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="kernel")
_GEOMETRY_VERSION = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: Function) -> Function:
    """Compile a function on first use and keep it on disk. It runs without the GIL: users are threads."""
    # Numba's cache misses edits to a callee in another file. Such callees all live in this folder,
    # so the folder's checksum goes into the name that the cache is filed under.
    function.__qualname__ += f"_{_GEOMETRY_VERSION:x}"
    return cast(Function, numba.njit(function, cache=True, nogil=True, error_model="numpy"))


def in_parallel(work: Callable[[Part], Answer], parts: Sequence[Part]) -> list[Answer]:
    """`work` on each part, in order. Numba's own `parallel=True` aborts when two users call it at once."""
    if len(parts) == 1:
        return [work(parts[0])]
    others = [_POOL.submit(work, part) for part in parts[1:]]
    answers = [work(parts[0])]
    for part, future in zip(parts[1:], others, strict=True):
        # Doing what no worker has begun means never queueing behind another user's job.
        answers.append(work(part) if future.cancel() else future.result())
    return answers
