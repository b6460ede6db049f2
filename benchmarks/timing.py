"""Timing and reporting, the same for every benchmark."""

import time
from collections.abc import Callable, Iterable, Sequence


def best_time[Result](work: Callable[[], Result], repeats: int = 5) -> tuple[float, Result]:
    """The shortest of several runs in seconds, which is the least disturbed one, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
