"""Sharing work between threads."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context

import pytest

from clustering.compiled import parallel
from clustering.compiled.parallel import in_parallel
from clustering.pauses import ON_PAUSE, pause


def test_each_part_is_done_once_and_answered_in_order_for_many_users_at_once():
    def user(number):
        done = []
        answers = in_parallel(lambda part: done.append(part) or (number, sum(range(50 * part))), range(200))
        return answers, sorted(done)

    with ThreadPoolExecutor(8) as users:
        for number, (answers, done) in enumerate(users.map(user, range(16))):
            assert answers == [(number, sum(range(50 * part))) for part in range(200)]
            assert done == list(range(200))


def with_pause(on_pause, work):
    context = Context()
    context.run(ON_PAUSE.set, on_pause)
    return context.run(in_parallel, work, [0, 1])


def test_helpers_wait_with_their_caller_and_hold_up_nobody_else(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)
    count = 2 * (os.cpu_count() or 1)
    all_parked, release, passed = threading.Barrier(count + 1, timeout=30), threading.Event(), []

    def user():
        caller, both_busy, is_parked = (
            threading.get_ident(),
            threading.Barrier(2, timeout=30),
            threading.Event(),
        )
        parking = []

        def on_pause():
            assert threading.get_ident() == caller
            if parking and not release.is_set():
                is_parked.set()
                all_parked.wait()
                release.wait(30)

        def work(part):
            both_busy.wait()
            if threading.get_ident() == caller:
                parking.append(True)
            else:
                is_parked.wait(30)
            pause()
            passed.append(part)

        with_pause(on_pause, work)

    with ThreadPoolExecutor(count) as users:
        jobs = [users.submit(user) for _ in range(count)]
        try:
            all_parked.wait()
            needs_a_helper = threading.Barrier(2, timeout=30)
            assert sorted(in_parallel(lambda part: needs_a_helper.wait(), [0, 1])) == [0, 1]
            assert passed == []
        finally:
            release.set()
    assert [job.result() for job in jobs] == [None] * count
    assert len(passed) == 2 * count


def test_a_caller_that_waits_for_its_helper_can_be_stopped_and_so_is_the_helper(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)
    caller, both_busy = threading.get_ident(), threading.Barrier(2, timeout=30)
    caller_is_done, helper_has_ended, give_up = threading.Event(), threading.Event(), threading.Event()

    def on_pause():
        if caller_is_done.is_set():
            raise InterruptedError

    def work(part):
        both_busy.wait()
        if threading.get_ident() == caller:
            return caller_is_done.set()
        try:
            while not give_up.wait(0.001):
                pause()
        finally:
            helper_has_ended.set()

    try:
        with pytest.raises(InterruptedError):
            with_pause(on_pause, work)
        assert helper_has_ended.wait(30)
    finally:
        give_up.set()


@pytest.mark.parametrize("failing", [0, 1])
def test_a_failure_in_either_thread_is_raised(monkeypatch, failing):
    monkeypatch.setattr(parallel, "CORES", 2)
    both_busy = threading.Barrier(2, timeout=30)

    def work(part):
        both_busy.wait()
        return 1 / (part - failing)

    with pytest.raises(ZeroDivisionError):
        in_parallel(work, [0, 1])
