"""Compiles the kernels, or loads them from disk, whenever the server has nothing else to do."""

import gc
import threading
import time
from collections.abc import Callable
from functools import partial

from clustering.catalog import HEADLINE, PAGES
from clustering.declaration.algorithm import Algorithm
from clustering.images.palette import MOST_COLORS, find_palette
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.job import make_job
from clustering.pauses import ON_PAUSE
from clustering.server.scheduler import SCHEDULER, StoppedError
from clustering.source import open_sample
from clustering.tabs.answers import Question
from clustering.tabs.offered import tabs_of
from clustering.timeline.colors import COLOR_COUNT, match_colors
from clustering.ui.visitor import SHAPE_DEFAULTS

QUIET_SECONDS = 2  # a visitor's picture is still being drawn so long after its run
BUSY_SECONDS = 10  # after this, the headline algorithms are compiled even if the server is never quiet

_first: list[str] = []  # pages that browsers are loading, and whose first run must wait for the compiler


def start_warm_up() -> None:
    SCHEDULER.busy_at = time.monotonic()  # a browser may be about to open
    threading.Thread(target=_warm_up, daemon=True, name="warm-up").start()


def expect_page(page: str) -> None:
    SCHEDULER.busy_at = time.monotonic()
    if page in PAGES and not PAGES[page].can_interpret and page not in _first:
        _first.append(page)


def _warm_up() -> None:
    left: dict[str, Callable[[], object]] = {
        algorithm.name: partial(_open, algorithm) for algorithm in (*HEADLINE, *PAGES.values())
    }
    left |= {f"{algorithm.name} tabs": partial(_open_tabs, algorithm) for algorithm in HEADLINE}
    left["image"] = lambda: list(find_palette(open_photo(SAMPLE_FILE.read_bytes()), MOST_COLORS))

    def most_wanted() -> str:
        return next(name for name in (*_first, *left) if name in left)

    def give_way() -> None:
        """Stop, to start again later. Waiting here could hold a lock that a visitor's work needs."""
        now = time.monotonic()
        is_overdue = now > began + BUSY_SECONDS and name in PAGES and PAGES[name].can_interpret
        may_go_on = name in _first or is_overdue or now > SCHEDULER.busy_at + QUIET_SECONDS
        if name != most_wanted() or not may_go_on:
            raise StoppedError

    began = time.monotonic()
    ON_PAUSE.set(give_way)
    while left:
        name = most_wanted()
        try:
            give_way()
            left[name]()
        except StoppedError:
            time.sleep(0.1)
        else:
            del left[name]
            gc.freeze()  # or each full collection walks the compiler's objects, and a slider stutters


def _open(algorithm: Algorithm) -> Question:
    job = make_job(algorithm, open_sample(SHAPE_DEFAULTS | dict(algorithm.opens_on), "en"), {})
    scene = algorithm.scene(job.cloud, job.values)
    colors = match_colors(scene.result.labels, scene.result.labels % COLOR_COUNT)  # which loads SciPy's part
    return Question(job, scene, colors, len(scene.timeline.frames) - 1, points=(0, 1))


def _open_tabs(algorithm: Algorithm) -> None:
    question = _open(algorithm)
    for tab in tabs_of(algorithm).values():
        list(tab.answer(question))
