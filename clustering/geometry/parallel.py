"""How a large input is shared between the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Answer = TypeVar("Answer")

SMALLEST_SPAN = 40_000  # fewer points are not worth waking a thread for
MOST_SPANS = 8
CORES = os.cpu_count() or 1
_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="kernel")


def in_parallel(work: Callable[[Part], Answer], parts: Sequence[Part]) -> list[Answer]:
    """`work` on each part, in order. Numba's own `parallel=True` aborts when two users call it at once."""
    if len(parts) == 1:
        return [work(parts[0])]
    answers, waiting = {}, enumerate(parts)

    def take_parts() -> None:
        for index, part in waiting:  # shared, so each part goes to whichever thread is free first
            answers[index] = work(part)

    helpers = [_POOL.submit(take_parts) for _ in range(min(CORES, len(parts)) - 1)]
    take_parts()
    for helper in helpers:
        if not helper.cancel():  # one that is still queued behind another user's job is not waited for
            helper.result()
    return [answers[index] for index in range(len(parts))]


def spans(n: int) -> list[tuple[int, int]]:
    """Ranges of rows to share out. They depend on n alone, so sums do not depend on the number of cores."""
    if n < 2 * SMALLEST_SPAN:
        return [(0, n)]
    count = 2
    while count < MOST_SPANS and n >= 2 * count * SMALLEST_SPAN:
        count *= 2
    return [(n * part // count, n * (part + 1) // count) for part in range(count)]
