"""A progress bar on standard error, for work that lasts."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn

PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(hidden: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that says what is going on. The bar pulses: no run knows when it will end."""
    console = Console(stderr=True)
    bar = Progress(
        BarColumn(),
        TimeElapsedColumn(),
        "{task.description}",
        console=console,
        transient=True,
        disable=hidden or not console.is_terminal,
    )
    task = bar.add_task("", total=None)
    delay = threading.Timer(PATIENCE_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda stage: bar.update(task, description=stage)
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
