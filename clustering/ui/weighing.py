"""How much memory an object keeps alive."""

import gc
import sys
from types import FunctionType, ModuleType

import numpy as np
import pyarrow

_PROGRAM = (type, FunctionType, ModuleType)


def bytes_held(root: object) -> int:
    """Whatever can be reached from `root` is counted once, and so is the memory behind views of an array."""
    seen: set[int] = set()
    total, waiting = 0, [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, _PROGRAM):
            continue
        seen.add(id(thing))
        if isinstance(thing, np.ndarray) and isinstance(thing.base, np.ndarray):
            waiting.append(thing.base)
        elif isinstance(thing, np.ndarray | pyarrow.ChunkedArray):
            total += thing.nbytes
        else:
            is_plain = type(thing).__module__ == "builtins"  # a DataFrame's own figure includes its parts
            total += sys.getsizeof(thing) if is_plain else object.__sizeof__(thing)
            waiting += gc.get_referents(thing)
    return total
