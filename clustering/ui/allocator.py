"""Getting freed memory back to the system. glibc and Arrow both keep it until they are asked."""

import ctypes
import platform

lazy import pyarrow  # loading it starts a thread, which must wait for `share_one_heap`

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Make all threads use one heap. `release_memory` cannot trim the heaps that they would get."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    pyarrow.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
