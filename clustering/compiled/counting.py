"""Pauses inside a kernel, for a search whose work is not known beforehand.

The kernel counts the distances that it measures, and after each piece's worth it calls `pause`.
"""

import numba
import numpy as np
from numba.extending import register_jitable

from clustering.arrays import Integers
from clustering.compiled.jit import inlined
from clustering.pauses import pause, piece_size

DONE, IN_A_PIECE = range(2)
FOR_GENERATOR = 50  # times as many pauses, as a `generator_kernel` keeps the GIL from one to the next


def work_counter(work_each: int) -> Integers:
    """For one thread, whose distances each take `work_each` comparisons of coordinates."""
    return np.array([0, piece_size(work_each)])


@inlined
def count_work(counter: Integers, distances: int) -> None:
    """Not for a plain `kernel`: the pause may raise, and it would then leak its arrays."""
    counter[DONE] += distances
    if counter[DONE] >= counter[IN_A_PIECE]:
        counter[DONE] = 0
        _pause_in_python()


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def _pause_in_python() -> None:
    with numba.objmode():
        pause()
