"""The server's one queue: who goes first, what is shared, stopped, admitted and refused."""

import gc
import math
import threading
import time

import numba
import pytest

from clustering.errors import InputError
from clustering.pauses import pause
from clustering.server import scheduler
from clustering.server.files import FILES, File
from clustering.server.memory import PROGRAM_BYTES, counted, held_bytes
from clustering.server.scheduler import SCHEDULER
from clustering.server.tasks import Task, compute, shared_task

LARGE = 100_000_000
DEADLINE = 60  # only a failing test waits this long


def until(condition):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Endless:
    """Work that pauses again and again until it is released or stopped."""

    def __init__(self):
        self.pauses, self.released, self.ended = 0, threading.Event(), threading.Event()

    def __call__(self):
        try:
            while not self.released.wait(0.001):
                self.pauses += 1
                pause()
        finally:
            self.ended.set()


class Thing:
    pass


@pytest.fixture
def room_for_one(monkeypatch):
    """A budget that holds one large job and a half."""
    gc.collect()
    monkeypatch.setattr(SCHEDULER, "budget", PROGRAM_BYTES + held_bytes() + 1.5 * LARGE)


def test_a_short_job_overtakes_long_ones_which_all_get_turns(monkeypatch):
    monkeypatch.setattr(scheduler, "OVERRUN_SECONDS", DEADLINE)  # so it runs only if the others give way
    works = [Endless() for _ in range(3)]
    tasks = [Task(work, in_background=True) for work in works]
    until(lambda: all(work.pauses for work in works))

    def short():
        before = [work.pauses for work in works]
        time.sleep(0.01)
        return before == [work.pauses for work in works]

    assert compute(short), "the others ran during its turn"
    assert not any(task.outcome.done() for task in tasks)


def test_work_that_cannot_pause_holds_nobody_up():
    released = threading.Event()
    stuck = Task(released.wait)
    assert compute(lambda: 7) == 7
    released.set()
    assert stuck.result()


def test_work_is_shared_by_key_and_stops_when_the_last_holder_lets_go():
    work = Endless()
    first, second = shared_task("key", work), shared_task("key", lambda: 1 / 0)
    assert first is second
    del first
    pauses = work.pauses
    until(lambda: work.pauses > pauses + 3)
    del second
    assert work.ended.wait(DEADLINE)
    assert compute(lambda: "anew", key="key") == "anew"


def test_work_inside_a_task_is_part_of_it():
    outer, inner = compute(lambda: (threading.get_ident(), compute(threading.get_ident)))
    assert outer == inner != threading.get_ident()


def test_a_job_waits_for_memory_and_says_so_while_small_ones_go_on(room_for_one):
    work = Endless()
    first, second = Task(work, LARGE), Task(lambda: "served", LARGE)
    assert compute(lambda: "small", memory=1000) == "small"
    assert second.progress.state == "waiting_for_memory"
    work.released.set()
    assert second.result() == "served"
    assert first.outcome.done()


def test_a_job_over_the_whole_budget_is_refused_at_once(room_for_one):
    with pytest.raises(InputError, match="--memory"):
        compute(lambda: 1 / 0, memory=1000 * LARGE)


def test_caches_make_way_and_what_cannot_be_freed_gets_a_refusal(room_for_one, monkeypatch):
    caches = [counted(Thing(), LARGE // 2) for _ in range(3)]
    monkeypatch.setattr(SCHEDULER, "free_some", lambda: len(caches) > 1 and bool(caches.pop()))
    assert compute(lambda: len(caches), LARGE) == 1
    monkeypatch.setattr(scheduler, "STALLED_SECONDS", 0)
    with pytest.raises(InputError, match="taken up"):
        compute(lambda: 1 / 0, int(1.4 * LARGE))


def test_loading_data_leaves_room_for_a_run_on_it(room_for_one, monkeypatch):
    monkeypatch.setattr(scheduler, "STALLED_SECONDS", math.inf)
    first = compute(lambda: counted(Thing(), LARGE // 2), LARGE // 2, loads_data=True)
    second = Task(lambda: counted(Thing(), LARGE), int(0.9 * LARGE), loads_data=True)
    assert compute(lambda: "run", int(0.9 * LARGE)) == "run"
    assert second.progress.state == "waiting_for_memory"
    del first
    assert second.result()


def test_when_all_wait_for_each_others_memory_only_the_later_half_is_refused(room_for_one, monkeypatch):
    held = [counted(Thing(), LARGE // 2) for _ in range(2)]
    first, second = Task(lambda: "served", LARGE), Task(lambda: 1 / 0, LARGE)
    second.outcome.add_done_callback(lambda outcome: held.pop())
    until(lambda: len(SCHEDULER.workers) >= 2)
    monkeypatch.setattr(scheduler, "STALLED_SECONDS", 0)
    with pytest.raises(InputError, match="taken up"):
        second.result()
    assert first.result() == "served"


def test_other_brief_work_does_not_keep_a_stalled_job_waiting_for_good(room_for_one, monkeypatch):
    monkeypatch.setattr(scheduler, "STALLED_SECONDS", 0.3)
    held, stalled = counted(Thing(), LARGE), Task(lambda: 1 / 0, LARGE)
    until(lambda: compute(lambda: time.sleep(0.05), LARGE // 4) or stalled.has_failed)
    with pytest.raises(InputError, match="taken up"):
        stalled.result()
    del held


def test_a_refused_job_is_not_handed_to_the_next_visitor(room_for_one, monkeypatch):
    refused = shared_task("refused", lambda: "served", 1000 * LARGE)
    refused.finishes_within(DEADLINE)
    monkeypatch.setattr(SCHEDULER, "budget", math.inf)
    assert compute(lambda: "served", 1000 * LARGE, "refused") == "served"


def test_memory_is_counted_once_and_only_while_it_is_held():
    gc.collect()
    before, file = held_bytes(), File(bytes(1000))
    counted(file, 1000)
    id = file.id
    assert (held_bytes() - before, FILES[id]) == (1000, file)
    del file
    assert (held_bytes(), id in FILES) == (before, False)


def test_a_job_that_waits_for_the_compiler_says_so():
    seen, tasks = [], []

    def same(x):
        return x

    @numba.extending.overload(same)
    def while_compiling(x):
        until(lambda: tasks)
        seen.append(tasks[0].progress.state)
        return lambda x: x

    tasks.append(Task(lambda: numba.njit(lambda x: same(x))(3)))
    assert tasks[0].result() == 3
    assert set(seen) == {"compiling"}
