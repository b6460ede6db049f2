"""Chances to stop a run in the middle of a step, which on large or wide data can take minutes.

A kernel cannot be interrupted, so long work is given to it in pieces, or else it counts its own work and
pauses by itself (`compiled/counting.py`). No result depends on where the pauses fall.
"""

from collections.abc import Callable, Iterator
from contextvars import ContextVar

PIECE = 200_000_000  # coordinates to compare: a tenth of a second or so
SCALAR_WORK = 4  # what a comparison counts for in a loop that is not vectorised

# Whoever runs an algorithm may set this, for their own thread, to a function that waits or raises.
ON_PAUSE: ContextVar[Callable[[], object]] = ContextVar("on_pause", default=lambda: None)


def pause() -> None:
    ON_PAUSE.get()()


def piece_size(work_each: int) -> int:
    """How many items fit in a piece, if one may take `work_each` comparisons of coordinates."""
    return PIECE // work_each or 1


def pieces(count: int, work_each: int) -> Iterator[tuple[int, int]]:
    """The start and end of each piece of `count` items, with a pause before it."""
    size = piece_size(work_each)
    for start in range(0, count, size):
        pause()
        yield start, min(start + size, count)
