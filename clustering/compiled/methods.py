"""Methods on a NamedTuple that kernels can call, so that one compiled loop serves several structures."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from numba import types
from numba.extending import overload_method

_OPTIONS = {"forceinline": True, "_nrt": False, "error_model": "numpy"}
_declared: dict[str, int] = {}  # by a method's name: how many arguments it takes


def inlined_methods[Record: type](record: Record) -> Record:
    """Each public method is compiled into the kernels that call it, as an `inlined` function is.

    Numba knows a method by its name alone, so those of one name must take as many arguments.
    """
    for name, method in vars(record).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            if name not in _declared:
                _declare(name, method)
            if _declared[name] != method.__code__.co_argcount:
                raise TypeError(f"Another method named {name} takes {_declared[name]} arguments.")
    return record


def _declare(name: str, method: Callable[..., Any]) -> None:
    @wraps(method)  # Numba reads the signature
    def choose(record: Any, *arguments: Any) -> Callable[..., Any] | None:
        return getattr(record.instance_class, name, None)

    # For all tuples, so that a field of the same name in another NamedTuple is found first.
    overload_method(types.BaseTuple, name, strict=False, jit_options=_OPTIONS)(choose)
    _declared[name] = method.__code__.co_argcount
