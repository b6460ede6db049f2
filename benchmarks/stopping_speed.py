"""How long a run or a tab can go without a chance to stop it: the longest CPU time between two pauses."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import print_table
from clustering.catalog import PAGES
from clustering.data.selection import Selection
from clustering.declaration.algorithm import Algorithm, Steps
from clustering.job import Job, make_job
from clustering.pauses import ON_PAUSE, pause
from clustering.source import Source
from clustering.tabs.answers import Question, Tab
from clustering.tabs.offered import tabs_of
from clustering.timeline.colors import match_colors
from clustering.timeline.scene import Scene

SHAPES = ((2_000_000, 2), (20_000, 30), (5000, 400))  # an algorithm with a lower limit gets a sample
FOLLOWED_SECONDS = 5


def blobs(rows: int, columns: int) -> Source:
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, columns)) + 3 * rng.normal(size=(5, columns))[rng.integers(5, size=rows)]
    numbers = pd.DataFrame(points).add_prefix("x")
    words = pd.DataFrame(rng.choice(list("uvw"), (rows, 4))).add_prefix("c")
    selection = Selection(tuple(numbers.columns), ("c1", "c2", "c3"), "c0")
    return Source("blobs", pd.concat([numbers, words], axis=1), selection, None)


def longest_stretch(work: Callable[[], object]) -> float:
    """In the work's first `FOLLOWED_SECONDS`."""
    times = [time.thread_time()]

    def on_pause() -> None:
        times.append(time.thread_time())
        if times[-1] - times[0] > FOLLOWED_SECONDS:
            raise InterruptedError

    context = copy_context()
    context.run(ON_PAUSE.set, on_pause)
    with suppress(InterruptedError):
        context.run(work)
    return float(np.diff([*times, time.thread_time()]).max())


def pausing(steps: Steps) -> Steps:
    while True:
        pause()
        try:
            yield next(steps)
        except StopIteration as end:
            return end.value


def ask(tab: Tab, job: Job, scene: Scene) -> None:
    colors = match_colors(scene.result.labels, None)
    for _ in tab.answer(Question(job, scene, colors, len(scene.timeline.frames) - 1, (0, 1))):
        pause()


def stretches(algorithm: Algorithm, source: Source) -> dict[str, float]:
    """For the run with its suggestions; and for each tab, if the run ends in time."""
    made: list[tuple[Job, Scene]] = []

    def run() -> None:
        job = make_job(algorithm, source, {"past_limit": "sample"})
        made.append((job, algorithm.scene(job.cloud, job.values, pausing)))

    source.cloud(algorithm.needs)
    found = {"run": longest_stretch(run)}
    tabs = tabs_of(algorithm).values() if made else ()
    return found | {tab.name: longest_stretch(partial(ask, tab, *made[0])) for tab in tabs}


def rows() -> Iterator[tuple[str, ...]]:
    for count, columns in SHAPES:
        source = blobs(count, columns)
        for algorithm in PAGES.values():
            found = stretches(algorithm, source)
            run, slowest = found.pop("run"), max(found, key=found.__getitem__, default=None)
            tab = f"{found[slowest]:.2f} ({slowest})" if slowest else ""
            yield algorithm.name, f"{count:,} × {columns}", f"{run:.2f}", tab


def main() -> None:
    for algorithm in PAGES.values():  # compiles the kernels
        for columns in (2, 3):
            job = make_job(algorithm, blobs(100, columns), {})
            scene = algorithm.scene(job.cloud, job.values)
            for tab in tabs_of(algorithm).values():
                ask(tab, job, scene)
    print_table("The longest CPU time between pauses", ["Page", "Data", "Run, s", "Slowest tab, s"], rows())
