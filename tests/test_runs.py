"""Long runs, and what the server keeps for its visitors."""

import gc
import platform
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from dataclasses import replace

import pytest
from streamlit.runtime.fragment import MemoryFragmentStorage
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest

from benchmarks.real_app import ROOT
from clustering.algorithms.kmeans.view import KMeansView
from clustering.catalog import ALGORITHMS
from clustering.server.memory import held_bytes
from clustering.ui import sessions
from clustering.ui.message import describe_run
from clustering.ui.runs import ON_SCREEN, Runs, make_scene
from clustering.ui.sessions import IDLE_SECONDS, Session, free_some
from clustering.ui.visitor import Visitor
from tests.jobs import job_on
from tests.scenes import upload_of
from tests.test_queue import until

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
            return KMeansView.scene(*arguments)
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
    runs.drop()
    assert runs.run(job, patience=0).problem.key == "player.stopped"
    runs.resume()
    assert runs.run(job, patience=0).progress
    runs.stop()


def test_a_fault_in_a_run_reaches_the_page():
    with pytest.raises(ZeroDivisionError):
        Runs().run(Visitor().job(replace(KMEANS, view=lambda *arguments: 1 / 0)))


def session_with_run(idle_seconds=0, algorithm=DBSCAN, **data):
    session = Session(used_at=time.monotonic() - idle_seconds, has_caches=True)
    session.visitor.data = {"sample": "blobs", "size": 3000} | data
    return session, session.runs["a"].run(session.visitor.job(algorithm))


def test_the_longest_idle_make_way_first_and_nobody_who_is_busy(monkeypatch):
    idle = [100 * IDLE_SECONDS, 10 * IDLE_SECONDS, -1000]
    made = [session_with_run(seconds) for seconds in idle]
    monkeypatch.setattr(sessions, "SESSIONS", {session.id: session for session, _ in made})
    ids = [made.pop(0)[1].id for _ in idle]
    for has_freed, left in [(True, ids[1:]), (True, ids[2:]), (False, ids[2:])]:
        assert free_some() == has_freed
        assert [run for run in ids if run in ON_SCREEN] == left


def test_visitors_share_a_run_on_a_sample_but_never_on_their_own_data():
    (first, run), (second, same), (_, other) = (
        session_with_run(),
        session_with_run(),
        session_with_run(size=99),
    )
    assert same.scene is run.scene is not other.scene
    assert same.id != run.id
    for session in (first, second):
        session.visitor.bring(DBSCAN, upload_of("mine.csv", b"x,y\n1,2\n3,5\n4,1\n"))
    run, same = (each.runs["a"].run(each.visitor.job(DBSCAN)) for each in (first, second))
    assert run.scene is not same.scene


def test_one_visitors_stop_leaves_a_shared_run_going_for_the_others():
    first, second, (job, stepped, ended) = Runs(), Runs(), endless_job()
    for runs in (first, second):
        runs.run(job, patience=0)
    first.stop()
    stepped.clear()
    assert stepped.wait(60)
    assert not ended.is_set()
    second.stop()
    assert ended.wait(60)


def test_a_visitor_who_has_left_gives_back_all_but_their_own_data():
    session = session_with_run(size=2345)[0]
    visitor, colors = session.visitor, session.visitor.colors["b"]
    sample = weakref.ref(visitor.source(DBSCAN).table)
    visitor.bring(
        KMEANS, upload_of("mine.csv", b"x,y\n" + b"".join(b"%d,%d\n" % (i, i % 7) for i in range(50)))
    )
    visitor.choose(KMEANS, {"k": "3"})
    before = session.runs["b"].run(visitor.job(KMEANS), None, colors)
    cloud, facts = (
        weakref.ref(before.job.cloud),
        (before.scene_id, before.job.data_id, before.colors.tolist()),
    )
    del before

    session.drop_caches()
    until(lambda: sample() is None and cloud() is None)
    again = session.runs["b"].run(visitor.job(KMEANS), None, colors)
    assert (again.scene_id, again.job.data_id, again.colors.tolist()) == facts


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


@pytest.mark.parametrize("name", ["kmeans", "dbscan", "gaussian_mixture"])
def test_the_count_of_held_memory_agrees_with_the_allocator(name):
    def visit(seed):
        session, run = session_with_run(0, ALGORITHMS[name], size=100_000, sample_seed=seed)
        describe_run(run, session.visitor)
        return session

    visit(1)  # compiles
    gc.collect()
    before = held_bytes()
    tracemalloc.start()
    session = visit(2)
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 < (held_bytes() - before) / allocated < 3
    session.drop_caches()
    until(lambda: held_bytes() <= before)


def test_two_sides_that_sample_the_same_data_keep_their_jobs():
    """A job that changed from one request to the next would be begun again for ever."""
    visitor, sides = Visitor(data={"sample": "blobs", "size": 30_000}), ("agnes", "diana")
    for name in sides:
        visitor.choose(ALGORITHMS[name], {"past_limit": "sample"})
    first, second = ([visitor.job(ALGORITHMS[name]) for name in sides] for _ in range(2))
    assert len(first[0].cloud) != len(first[1].cloud)
    assert first == second


@pytest.mark.parametrize("opens_downloads", [False, True])
def test_the_toolbars_widgets_do_not_keep_what_a_session_drops(monkeypatch, opens_downloads):
    def page():
        from clustering.catalog import KMEANS
        from clustering.ui.session import visitor
        from clustering.ui.toolbar import show_toolbar

        visitor().data = {"sample": "blobs", "size": 123}  # which no other test holds
        show_toolbar(KMEANS)

    # A live session keeps its dialogs, and the functions that make its downloads, until the page runs again.
    kept = []
    for module in ("toolbar.files.upload_button", "parts.send_state"):  # components need a real server
        monkeypatch.setattr(f"clustering.ui.{module}", lambda *arguments: None)
    for owner, method in ((MemoryFragmentStorage, "register"), (MediaFileManager, "add_deferred")):
        original = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *a, call=original, **k: kept.append(a) or call(*a, **k))
    app = AppTest.from_function(page, default_timeout=120).run()
    if opens_downloads:
        app.button[-1].click().run()
        assert len(kept) == 3
    assert not app.exception
    session = app.session_state["session"]
    sample = weakref.ref(session.visitor.source(KMEANS).table)
    session.drop_caches()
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


def test_a_runs_result_counts_against_the_budget_while_it_is_held():
    job = job_on(ALGORITHMS["gaussian_mixture"], 20_000, 2, {"k": 50, "max_iter": 1})
    gc.collect()
    before, made = held_bytes(), make_scene(job)
    assert held_bytes() - before > made.scene.result.posteriors.nbytes
