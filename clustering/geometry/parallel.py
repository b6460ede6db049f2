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
    others = [_POOL.submit(work, part) for part in parts[1:]]
    answers = [work(parts[0])]
    for part, future in zip(parts[1:], others, strict=True):
        # Doing what no worker has begun means never queueing behind another user's job.
        answers.append(work(part) if future.cancel() else future.result())
    return answers


def spans(n: int) -> list[tuple[int, int]]:
    """Ranges of rows to share out. They depend on n alone, so sums do not depend on the number of cores."""
    if n < 2 * SMALLEST_SPAN:
        return [(0, n)]
    count = 2
    while count < MOST_SPANS and n >= 2 * count * SMALLEST_SPAN:
        count *= 2
    return [(n * part // count, n * (part + 1) // count) for part in range(count)]
