"""Long runs, and what the server keeps for its visitors."""

import gc
import platform
import subprocess
import sys
import threading
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest

from benchmarks.real_app import ROOT
from clustering.catalog import ALGORITHMS
from clustering.ui.message import describe_run
from clustering.ui.runs import ON_SCREEN, Runs
from clustering.ui.seats import AWAY_SECONDS, IDLE_SECONDS, Seat, make_room
from clustering.ui.upload import Upload
from clustering.ui.visitor import Visitor
from clustering.ui.weighing import bytes_held
from clustering.views.centroids import kmeans_scene

KMEANS, DBSCAN = ALGORITHMS["kmeans"], ALGORITHMS["dbscan"]


def endless_job():
    """A job that takes steps for ever, and events for its first step and its end."""
    stepped, ended = threading.Event(), threading.Event()

    def kmeans(**settings):
        while True:
            yield None
            stepped.set()

    def view(*arguments):
        try:
            return kmeans_scene(*arguments)
        finally:
            ended.set()

    return Visitor().job(replace(KMEANS, generator=kmeans, view=view)), stepped, ended


def test_a_long_run_shows_progress_until_another_job_stops_it():
    runs, (job, stepped, ended) = Runs(), endless_job()
    runs.run(job, patience=0)
    assert stepped.wait(60)
    assert runs.run(job, patience=0).progress.steps > 0
    assert not ended.is_set()
    assert runs.run(Visitor().job(KMEANS)).scene.result.converged
    assert ended.wait(60)


def test_a_stopped_run_stays_stopped_until_it_is_asked_for_again():
    runs, (job, stepped, ended) = Runs(), endless_job()
    runs.run(job, patience=0)
    assert stepped.wait(60)
    runs.stop()
    assert ended.wait(60)
    assert describe_run(runs.run(job), Visitor())["offer"]["again"]
    runs.forget()
    assert runs.run(job, patience=0).was_stopped
    runs.resume()
    assert runs.run(job, patience=0).progress
    runs.stop()


def test_a_fault_in_a_run_reaches_the_page():
    with pytest.raises(ZeroDivisionError):
        Runs().run(Visitor().job(replace(KMEANS, view=lambda *arguments: 1 / 0)))


def seat_with_run(size=20_000, used_at=0, connected_at=100):
    seat = Seat(used_at=used_at, connected_at=connected_at)
    seat.visitor.data = {"sample": "blobs", "size": size}
    return seat, seat.runs["a"].run(seat.visitor.job(DBSCAN)).id


def test_the_longest_idle_forget_first_and_nobody_who_is_busy():
    times = [10, 30, 20, 100 - IDLE_SECONDS / 2]
    seats, ids = zip(*(seat_with_run(used_at=time) for time in times), strict=True)
    one = bytes_held(seats[0])
    assert not make_room(seats, 100, most_bytes=3.5 * one)
    assert make_room(seats, 100, most_bytes=1.5 * one)
    assert [run in ON_SCREEN for run in ids] == [False, True, False, True]
    assert make_room(seats, 100, most_bytes=0)
    assert [run in ON_SCREEN for run in ids] == [False, False, False, True]


def test_a_visitor_who_has_left_gives_back_all_but_their_own_data():
    seat, _ = seat_with_run(connected_at=99 - AWAY_SECONDS)
    sample = weakref.ref(seat.visitor.source(DBSCAN).table)
    seat.visitor.bring(
        KMEANS, Upload("mine.csv", b"x,y\n" + b"".join(b"%d,%d\n" % (i, i % 7) for i in range(50)))
    )
    seat.visitor.choose(KMEANS, {"k": "3"})
    before = seat.runs["b"].run(seat.visitor.job(KMEANS), memory=seat.visitor.colors["b"])
    cloud, names, colors = weakref.ref(before.job.cloud), (before.scene_id, before.job.data_id), before.colors
    del before

    assert make_room([seat], 100)
    assert sample() is None
    assert cloud() is None
    again = seat.runs["b"].run(seat.visitor.job(KMEANS), memory=seat.visitor.colors["b"])
    assert (again.scene_id, again.job.data_id) == names
    assert np.array_equal(again.colors, colors)


def test_any_change_to_the_points_or_settings_gives_the_scene_another_name():
    visitor, names = Visitor(), []

    def draw(tool, **more):
        edit = {"tool": tool, "stroke": len(names), "places": [[len(names), 1]], "pixel": 0.01, **more}
        visitor.draw(visitor.job(KMEANS), edit)

    for change in [
        lambda: None,
        lambda: visitor.choose(KMEANS, {"seed": "1"}),
        lambda: visitor.choose_data(KMEANS, sample_seed=7),
        lambda: visitor.select(KMEANS, numbers=("y", "x")),
        lambda: draw("move", row=0),
        lambda: draw("move", row=0),
        lambda: draw("undo"),
    ]:
        change()
        names.append(Runs().run(visitor.job(KMEANS)).scene_id)
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("name", ["kmeans", "agnes"])
def test_weighing_agrees_with_the_allocator(name):
    def visit():
        seat = Seat()
        seat.visitor.data = {"sample": "uniform", "size": 3000}
        seat.runs["a"].run(seat.visitor.job(ALGORITHMS[name]))
        return seat

    visit()  # compiles
    tracemalloc.start()
    seat = visit()
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.6 < bytes_held(seat) / allocated < 1.6


def test_two_sides_that_sample_the_same_data_keep_their_jobs():
    """A job that changed from one request to the next would be begun again for ever."""
    visitor, sides = Visitor(data={"sample": "blobs", "size": 30_000}), ("agnes", "diana")
    for name in sides:
        visitor.choose(ALGORITHMS[name], {"past_limit": "sample"})
    first, second = ([visitor.job(ALGORITHMS[name]) for name in sides] for _ in range(2))
    assert len(first[0].cloud) != len(first[1].cloud)
    assert first == second


@pytest.mark.parametrize("opens_downloads", [False, True])
def test_the_toolbars_widgets_do_not_keep_what_a_seat_forgets(monkeypatch, opens_downloads):
    def page():
        from clustering.catalog import KMEANS
        from clustering.ui.toolbar import show_toolbar

        show_toolbar(KMEANS)

    # A live session keeps its dialogs, and the functions that make its downloads, until the page runs again.
    kept = []
    for owner, method in ((MemoryFragmentStorage, "register"), (MediaFileManager, "add_deferred")):
        original = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *a, call=original, **k: kept.append(a) or call(*a, **k))
    app = AppTest.from_function(page, default_timeout=120).run()
    if opens_downloads:
        app.button[-1].click().run()
        assert len(kept) == 3
    assert not app.exception
    seat = app.session_state["seat"]
    sample = weakref.ref(seat.visitor.source(KMEANS).table)
    seat.forget()
    gc.collect()
    assert sample() is None


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives threads heaps of their own")
def test_the_servers_threads_share_one_heap():
    script = """
import ctypes, threading, app
thread = threading.Thread(target=bytearray, args=[10**5])
thread.start(), thread.join()
ctypes.CDLL(None).malloc_stats()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stderr.count("Arena ") == 1
