"""Working out a scene in a thread of its own, so that the page can show its progress and stop it."""

import threading
import time
from concurrent.futures import Future
from typing import NamedTuple

from clustering.algorithms.pauses import ON_PAUSE, pause
from clustering.catalog.algorithm import Steps
from clustering.errors import InputError
from clustering.job import Job
from clustering.views.scene import Scene

STOPPED = "player.stopped"


class Progress(NamedTuple):
    steps: int
    seconds: int


class Work:
    """It starts at once. `outcome` gets the scene, or the exception that ended it."""

    def __init__(self, job: Job) -> None:
        self.outcome: Future[Scene] = Future()
        self._is_stopped = False
        self._steps_taken = 0
        self._started = time.monotonic()
        threading.Thread(target=self._make_scene, args=[job], daemon=True).start()

    @property
    def progress(self) -> Progress:
        return Progress(self._steps_taken, int(time.monotonic() - self._started))

    def stop(self) -> None:
        """It ends at its next step or pause."""
        self._is_stopped = True

    def _end_if_stopped(self) -> None:
        if self._is_stopped:
            raise InputError(STOPPED)

    def _make_scene(self, job: Job) -> None:
        ON_PAUSE.set(self._end_if_stopped)
        try:
            steps = self._watched(job.algorithm.steps(job.cloud, job.values))
            self.outcome.set_result(job.algorithm.view(steps, job.cloud, job.values))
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
