"""How kernels are compiled."""

import re
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.extending import register_jitable

# An unsigned index cannot count from the end, which saves compiled code a check on every access.
unsigned: Any = np.uint64
signed: Any = np.intp  # a kernel that is given an unsigned number or a literal in its place compiles again


_INTERPRET_UNTIL = ContextVar("interpret_until", default=0.0)  # by the thread's CPU time


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use and keep it on disk. It runs without the GIL: users are threads."""
    return _compile_on_use(function)


def in_place_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that cannot allocate or return an array. It holds no references, so it is free to raise."""
    return _compile_on_use(function, _nrt=False)


def generator_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """An `in_place_kernel` that yields. It can be abandoned, but the caller must keep its arguments alive.

    It keeps the GIL: beside a busy thread, getting that back would take far longer than a step does.
    Other threads get their turn at each step and each pause.
    """
    return _compile_on_use(function, _nrt=False, nogil=False)


def _compile_on_use[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    # Numba's cache misses edits to a callee in another file, so their checksum goes into the cache's name.
    function.__qualname__ += f"_{_checksum_with_imports(function.__module__):x}"
    options.setdefault("nogil", True)
    compiled = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    with suppress(RuntimeError):  # with no writable folder to keep it in, each process compiles anew
        compiled.enable_caching()

    def compile_or_interpret(*arguments: Any) -> Any:
        if time.thread_time() < _INTERPRET_UNTIL.get():
            return function
        return type(compiled)._compile_for_args(compiled, *arguments)

    # Numba asks this what to call when it has no compiled version for the arguments' types.
    compiled._compile_for_args = compile_or_interpret
    return cast(Function, compiled)


@cache
def _checksum_with_imports(module: str) -> int:
    """Of a module's code, and that of each of our modules that it imports, directly or not."""
    modules = [module]
    for each in modules:
        imported = re.findall(r"(?m)^from (clustering\.[\w.]+) import", _code_of(each))
        modules += [name for name in dict.fromkeys(imported) if name not in modules]
    return zlib.crc32("".join(map(_code_of, modules)).encode())


@cache
def _code_of(module: str) -> str:
    """Without its comments, so that editing one compiles no other file again."""
    spec = find_spec(module)
    lines = Path(spec.origin).read_text(encoding="utf-8").splitlines() if spec and spec.origin else []
    return "\n".join(filter(None, (line.partition("#")[0].rstrip() for line in lines)))


@contextmanager
def interpreting(seconds: float) -> Iterator[None]:
    """For this much CPU time, kernels that are not compiled yet run as the Python that they are written in.

    That is hundreds of times slower, but on a few hundred points it is far quicker than compiling.
    """
    token = _INTERPRET_UNTIL.set(time.thread_time() + seconds)
    try:
        with np.errstate(all="ignore"):  # as in compiled code
            yield
    finally:
        _INTERPRET_UNTIL.reset(token)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that is compiled into the kernels that call it. It cannot allocate or return an array.

    As a kernel of its own, it would count references to each of its arrays on every call.
    """
    return cast(Function, register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function))
