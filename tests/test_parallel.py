"""Sharing work between threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from clustering.geometry import parallel
from clustering.geometry.parallel import in_parallel


def test_each_part_is_done_once_and_answered_in_order_for_many_users_at_once():
    def user(number):
        done = []
        answers = in_parallel(lambda part: done.append(part) or (number, sum(range(50 * part))), range(200))
        return answers, sorted(done)

    with ThreadPoolExecutor(8) as users:
        for number, (answers, done) in enumerate(users.map(user, range(16))):
            assert answers == [(number, sum(range(50 * part))) for part in range(200)]
            assert done == list(range(200))


def test_nobody_waits_behind_another_users_job():
    release = threading.Event()
    others = [parallel._POOL.submit(release.wait, 30) for _ in range(parallel.CORES)]
    try:
        assert in_parallel(abs, [-1, -2, -3]) == [1, 2, 3]
        assert not any(job.done() for job in others)
    finally:
        release.set()


@pytest.mark.parametrize("failing", [0, 1])
def test_a_failure_in_either_thread_is_raised(monkeypatch, failing):
    monkeypatch.setattr(parallel, "CORES", 2)
    both_busy = threading.Barrier(2, timeout=30)

    def work(part):
        both_busy.wait()
        return 1 / (part - failing)

    with pytest.raises(ZeroDivisionError):
        in_parallel(work, [0, 1])
