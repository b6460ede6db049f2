"""A player's latest run."""

import threading
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from hashlib import sha256
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np

from clustering.errors import InputError
from clustering.geometry.compiled import Integers
from clustering.job import Job
from clustering.ui.color_memory import ColorMemory
from clustering.ui.work import STOPPED, Progress, Work
from clustering.views.scene import Scene
from clustering.views.timeline import Timeline

PATIENCE_SECONDS = 0.5  # after this a page shows progress, and can take newer settings


@dataclass(frozen=True)
class Run:
    """A job's scene. With a `problem` or with `progress`, that is bare points and has no result."""

    job: Job
    scene: Scene
    colors: Integers  # a palette index for each cluster
    problem: InputError | None = None
    progress: Progress | None = None
    id: str = field(default_factory=lambda: uuid4().hex)  # known only to its own browser tab

    @property
    def was_stopped(self) -> bool:
        return self.problem is not None and self.problem.key == STOPPED

    @property
    def scene_id(self) -> str:
        """The same whenever the run is worked out again, so a browser that has it plays on undisturbed."""
        recipe = (self.job.algorithm.name, self.job.data_id, self.job.values, self.scene.result is None)
        return sha256(repr(recipe).encode()).hexdigest()


# Runs that have a result, by id, for as long as they are someone's latest.
ON_SCREEN: WeakValueDictionary[str, Run] = WeakValueDictionary()


class Runs:
    def __init__(self) -> None:
        self._latest: Run | None = None
        self._work: Work | None = None  # on the latest run's job, until its outcome is taken
        self._stopped: str | None = None  # the scene id of the run that the visitor stopped
        self._lock = threading.RLock()  # a page's old script may still be running beside its new one

    def run(self, job: Job, patience: float | None = None, memory: ColorMemory | None = None) -> Run:
        """The job's run; or its progress, if that takes over `patience` seconds. Any other job is stopped."""
        with self._lock:
            if self._latest is None or self._latest.job != job:
                self.forget()
                self._latest = self._begin(job)
            if work := self._work:
                wait([work.outcome], patience)
                if not work.outcome.done():
                    return replace(self._latest, progress=work.progress)
                self._latest, self._work = self._finished(self._latest, work), None
            if result := self._latest.scene.result:
                colors = (memory or ColorMemory()).colors(self._latest.scene_id, job, result.labels)
                self._latest = ON_SCREEN[self._latest.id] = replace(self._latest, colors=colors)
            return self._latest

    def stop(self) -> None:
        """An unfinished run stays stopped until `resume`, or until another job comes."""
        with self._lock:
            if self._work and self._latest:
                self._stopped = self._latest.scene_id
                self.forget()

    def resume(self) -> None:
        with self._lock:
            self._stopped = None
            self.forget()

    def forget(self) -> None:
        """The same job will be run again."""
        with self._lock:
            if self._work:
                self._work.stop()
            self._latest = self._work = None

    def _begin(self, job: Job) -> Run:
        timeline = Timeline(len(job.cloud))
        timeline.frame()
        bare = Run(job, Scene(timeline, None), np.empty(0, dtype=int), job.problem)
        if bare.scene_id == self._stopped:
            return replace(bare, problem=InputError(STOPPED))
        self._stopped, self._work = None, None if job.problem else Work(job)
        return bare

    def _finished(self, bare: Run, work: Work) -> Run:
        if isinstance(problem := work.outcome.exception(), InputError):
            return replace(bare, problem=problem)
        return Run(bare.job, work.outcome.result(), bare.colors)
