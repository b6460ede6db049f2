"""Working out a scene in a thread of its own, so that the page can show its progress and stop it.

Threads that all want the interpreter spend much of their time handing it over. So runs take turns. Most
are over within one, and a longer run joins the back of the queue again at its next pause.
"""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from clustering.algorithms.pauses import ON_PAUSE, pause
from clustering.catalog.algorithm import Steps
from clustering.errors import InputError
from clustering.job import Job
from clustering.views.scene import Scene

STOPPED = "player.stopped"
TURN_SECONDS = 0.05
_TURNS = ThreadPoolExecutor(1, thread_name_prefix="turns")


class Progress(NamedTuple):
    steps: int
    seconds: int


class Work:
    """`outcome` gets the scene, or the exception that ended it."""

    def __init__(self, job: Job) -> None:
        self.outcome: Future[Scene] = Future()
        self._is_stopped = False
        self._steps_taken = 0
        self._started = time.monotonic()
        self._has_turn = threading.Event()
        threading.Thread(target=self._make_scene, args=[job], daemon=True).start()

    @property
    def progress(self) -> Progress:
        return Progress(self._steps_taken, int(time.monotonic() - self._started))

    def stop(self) -> None:
        """It ends at its next step or pause."""
        self._is_stopped = True

    def _have_turn(self) -> None:
        self._has_turn.set()
        wait([self.outcome], TURN_SECONDS)
        self._has_turn.clear()

    def _give_way(self) -> None:
        if not self._has_turn.is_set():
            _TURNS.submit(self._have_turn)
            self._has_turn.wait()
        if self._is_stopped:
            raise InputError(STOPPED)

    def _make_scene(self, job: Job) -> None:
        ON_PAUSE.set(self._give_way)
        try:
            pause()
            self.outcome.set_result(job.algorithm.scene(job.cloud, job.values, self._watched))
        except InputError as problem:
            self.outcome.set_exception(problem.with_traceback(None))  # or it would keep the run's arrays
        except Exception as fault:
            self.outcome.set_exception(fault)

    def _watched(self, steps: Steps) -> Steps:
        while True:
            pause()
            try:
                yield next(steps)
            except StopIteration as end:
                return end.value
            self._steps_taken += 1
