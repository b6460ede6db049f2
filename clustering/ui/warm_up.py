"""Compiles the kernels, or loads them from disk, whenever the server has nothing else to do."""

import gc
import threading
import time
from collections.abc import Callable
from functools import partial

from clustering.algorithms.pauses import ON_PAUSE
from clustering.catalog import HEADLINE, PAGES
from clustering.catalog.algorithm import Algorithm
from clustering.images.palette import MOST_COLORS, find_palette
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.insights import TABS
from clustering.insights.answers import Question
from clustering.server.scheduler import SCHEDULER, StoppedError
from clustering.server.tasks import outside_the_queue
from clustering.ui.color_memory import ColorMemory
from clustering.ui.message import describe_run
from clustering.ui.runs import Run, make_scene
from clustering.ui.visitor import Visitor

QUIET_SECONDS = 2  # a visitor's first picture is still being drawn so long after its run

_first: list[str] = []  # pages that browsers are loading


def start_warm_up() -> None:
    threading.Thread(target=_warm_up, daemon=True, name="warm-up").start()


def warm_up_first(page: str) -> None:
    if page in PAGES and page not in _first:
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
        """By starting again later. To wait here could hold a lock that a visitor's work needs."""
        if name != most_wanted() or (name not in _first and not _is_quiet()):
            raise StoppedError

    ON_PAUSE.set(give_way)
    while left:
        name = most_wanted()
        try:
            give_way()
            with outside_the_queue():
                left[name]()
        except StoppedError:
            time.sleep(0.1)
        else:
            del left[name]
            gc.freeze()  # or each full collection walks the compiler's objects, and a slider stutters


def _is_quiet() -> bool:
    return time.monotonic() - SCHEDULER.busy_at > QUIET_SECONDS


def _open(algorithm: Algorithm) -> Run:
    visitor = Visitor()
    job = visitor.job(algorithm)
    scene, packed = make_scene(job)
    run = Run(job, scene, packed, ColorMemory().colors("", job, scene.result.labels))
    describe_run(run, visitor)
    return run


def _open_tabs(algorithm: Algorithm) -> None:
    run = _open(algorithm)
    question = Question(run.job, run.scene, run.colors, len(run.scene.timeline.frames) - 1, points=(0, 1))
    for tab in (tab for tab in TABS.values() if tab.suits(algorithm)):
        list(tab.answer(question))
