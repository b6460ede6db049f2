"""Every run and every tab pauses often, and can be stopped at any pause. No test here reads a clock."""

import gc
import sys
import tracemalloc
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count

import pytest
from numpy.lib import tracemalloc_domain

from clustering import pauses
from clustering.catalog import ALGORITHMS, PAGES, TABS
from clustering.compiled import parallel
from clustering.tabs.offered import tabs_of
from tests.as_python import kernels_as_python
from tests.jobs import job_on, question_about
from tests.test_contract import blobs, grid, record, start, variants

SMALL_PIECE = 700
ROWS, COLUMNS = 256, 4
# Comparing all the pairs takes over 500,000 lines. One pass over the points takes a few thousand.
MOST_LINES_BETWEEN_PAUSES = 100_000
LINES_FOLLOWED = 2_500_000

OTHER_LOOPS = [
    ("agnes", {"linkage": "single"}),
    ("agnes", {"linkage": "complete"}),
    ("dbscan", {"eps": 2.0, "min_pts": 200}),
    ("kmedoids", {"method": "alternate"}),
    ("lvq", {"max_steps": 2, "draws": 5000}),
]
RUNS = [(name, {}) for name in PAGES] + OTHER_LOOPS
# Each tab with the first algorithm that it suits; and with the others, where it has code for each.
QUESTIONS = [
    (tab.name, name)
    for tab in TABS.values()
    for place, name in enumerate(name for name in ALGORITHMS if tab.name in tabs_of(ALGORITHMS[name]))
    if place == 0 or tab.name in ("point", "predict")
]


class StoppedError(Exception):
    pass


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """So that the pauses come in the same order each time. `test_parallel.py` has the other threads."""
    monkeypatch.setattr(parallel, "CORES", 1)


def with_pauses(work, on_pause):
    context = copy_context()
    context.run(pauses.ON_PAUSE.set, on_pause)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pauses, "PIECE", SMALL_PIECE)
        context.run(work)


def make_scene(job):
    """As the server does, with a pause at each step."""

    def watched(steps):
        while True:
            pauses.pause()
            try:
                yield next(steps)
            except StopIteration as end:
                return end.value

    job.algorithm.scene(job.cloud, job.values, watched)


def ask(tab, question):
    for _ in tab.answer(question):
        pauses.pause()


def a_run(name, chosen, rows=ROWS):
    return partial(make_scene, job_on(PAGES[name], rows, COLUMNS, chosen))


def a_question(tab, name, rows=ROWS):
    return partial(ask, TABS[tab], question_about(job_on(PAGES[name], rows, COLUMNS)))


# Each makes its work anew, as a cloud remembers what has been worked out.
every_work = pytest.mark.parametrize(
    "make_work",
    [pytest.param(partial(a_run, *each), id=f"{each[0]} {each[1]}") for each in RUNS]
    + [pytest.param(partial(a_question, *each), id=" ".join(each)) for each in QUESTIONS],
)


def longest_stretch(work):
    """The most lines of the package that run between two pauses, with its kernels run as Python."""
    lines = last_pause = longest = 0

    def on_line(frame, event, argument):
        nonlocal lines
        lines += 1
        return on_line

    def on_call(frame, event, argument):
        return on_line if frame.f_globals.get("__name__", "").startswith("clustering.") else None

    def on_pause():
        nonlocal last_pause, longest
        last_pause, longest = lines, max(longest, lines - last_pause)
        if lines > LINES_FOLLOWED:
            raise StoppedError

    before = sys.gettrace()
    with kernels_as_python(), suppress(StoppedError):
        sys.settrace(on_call)
        try:
            with_pauses(work, on_pause)
        finally:
            sys.settrace(before)
    return max(longest, lines - last_pause)


@every_work
def test_only_a_few_passes_over_the_points_come_between_two_pauses(make_work):
    assert longest_stretch(make_work()) <= MOST_LINES_BETWEEN_PAUSES


@every_work
def test_raising_at_a_pause_ends_the_work(make_work):
    """It is stopped at the 1st, 4th, 16th ... pause, until it has too few or has been stopped very late."""
    for last in (4**power for power in range(7)):
        seen = count(1)

        def on_pause(seen=seen, last=last):
            if next(seen) == last:
                raise StoppedError

        try:
            with_pauses(make_work(rows=100), on_pause)
        except StoppedError:
            assert next(seen) == last + 1
        else:
            assert 1 < next(seen) <= last
            break


@pytest.mark.parametrize(
    "make_work",
    [
        partial(a_run, "dbscan", {"eps": 1.0}),
        partial(a_run, "agnes", {}),
        partial(a_run, "agnes", {"linkage": "single"}),
        partial(a_question, "scores", "kmeans"),
        partial(a_question, "point", "dbscan"),
    ],
)
def test_a_kernel_that_is_stopped_leaks_no_array(make_work):
    def stop_at(last):
        seen = count(1)

        def on_pause():
            if next(seen) == last:
                raise StoppedError

        with suppress(StoppedError):
            with_pauses(make_work(rows=2000), on_pause)
        return next(seen)

    total = stop_at(0)
    tracemalloc.start()
    try:
        for tenth in range(1, 10):
            stop_at(total * tenth // 10)
        gc.collect()
        arrays = tracemalloc.take_snapshot().filter_traces(
            [tracemalloc.DomainFilter(True, tracemalloc_domain)]
        )
    finally:
        tracemalloc.stop()
    assert [trace.size for trace in arrays.traces if trace.size >= 2000] == []


@pytest.mark.parametrize("case", list(variants(ALGORITHMS.values())))
@pytest.mark.parametrize("make", [blobs, grid])
def test_the_size_of_the_pieces_changes_no_step(case, make, monkeypatch):
    expected = record(start(case, make()))
    monkeypatch.setattr(pauses, "PIECE", SMALL_PIECE)
    assert record(start(case, make())) == expected
