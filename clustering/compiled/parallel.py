"""How a large input is shared between the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextvars import Context, copy_context

from clustering.pauses import ON_PAUSE, pause

SMALLEST_SPAN = 40_000  # fewer points are not worth waking a thread for
MOST_SPANS = 8
CORES = os.cpu_count() or 1
SECONDS_BETWEEN_PAUSES = 0.05  # of a caller that is waiting for its helpers
# Threads are made only as needed. There is room for many, as a helper waits whenever its caller does.
_POOL = ThreadPoolExecutor(100 * CORES, thread_name_prefix="kernel")


class _SharedPause:
    """Only the caller's thread calls its `ON_PAUSE`. Helpers wait while it is there, and end when it does."""

    def __init__(self) -> None:
        self._on_pause, self._at_pause, self.has_ended = ON_PAUSE.get(), threading.Lock(), False

    def for_caller(self) -> None:
        with self._at_pause:
            self._on_pause()

    def for_helper(self) -> None:
        with self._at_pause:
            if self.has_ended:
                raise CancelledError


def in_parallel[Part, Answer](work: Callable[[Part], Answer], parts: Sequence[Part]) -> list[Answer]:
    """`work` on each part, in order. It may pause, and there is a pause before each of several parts.

    Numba's own `parallel=True` aborts when two users call it at once.
    """
    if len(parts) == 1:
        return [work(parts[0])]
    answers, waiting, shared = {}, enumerate(parts), _SharedPause()

    def take_parts(on_pause: Callable[[], None]) -> None:
        ON_PAUSE.set(on_pause)
        for index, part in waiting:  # shared, so each part goes to whichever thread is free first
            pause()
            answers[index] = work(part)

    count = min(CORES, len(parts)) - 1
    helpers = [_POOL.submit(Context().run, take_parts, shared.for_helper) for _ in range(count)]
    try:
        copy_context().run(take_parts, shared.for_caller)
        for helper in helpers:
            if not helper.cancel():  # one that has not begun is not waited for
                while not wait([helper], SECONDS_BETWEEN_PAUSES).done:
                    shared.for_caller()
                helper.result()
    finally:
        shared.has_ended = True
    return [answers[index] for index in range(len(parts))]


def spans(n: int) -> list[tuple[int, int]]:
    """Ranges of rows to share out. They depend on n alone, so sums do not depend on the number of cores."""
    if n < 2 * SMALLEST_SPAN:
        return [(0, n)]
    count = 2
    while count < MOST_SPANS and n >= 2 * count * SMALLEST_SPAN:
        count *= 2
    return [(n * part // count, n * (part + 1) // count) for part in range(count)]
