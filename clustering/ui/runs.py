"""A player's latest run."""

import threading
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from typing import NamedTuple
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np

from clustering.arrays import Integers
from clustering.declaration.algorithm import Steps
from clustering.errors import InputError
from clustering.job import Job
from clustering.pauses import pause
from clustering.server.files import File
from clustering.server.memory import counted
from clustering.server.tasks import Progress, Task, count_step, shared_task
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Timeline
from clustering.ui.color_memory import ColorMemory
from clustering.ui.packing import pack

PATIENCE_SECONDS = 0.5  # after this a page shows progress, and can take newer settings
STOPPED = "player.stopped"


class PackedScene(NamedTuple):
    scene: Scene
    packed: File  # as the player gets it


def make_scene(job: Job) -> PackedScene:
    with job.algorithm.without_compiling(job.cloud):
        return _packed(job.algorithm.scene(job.cloud, job.values, with_pauses))


def with_pauses(steps: Steps) -> Steps:
    while True:
        pause()
        try:
            yield next(steps)
        except StopIteration as end:
            return end.value
        count_step()


def _packed(scene: Scene) -> PackedScene:
    packed = File(pack(scene.timeline.describe() | {"summary": scene.summary, "chart": scene.chart}))
    parts = [getattr(scene.result, each.name) for each in fields(scene.result)] if scene.result else []
    arrays = (each for each in parts if isinstance(each, np.ndarray))
    # The timeline holds what was packed once more, and each point's latest code.
    counted(scene, len(packed.content) + 4 * scene.timeline.size + sum(each.nbytes for each in arrays))
    return PackedScene(scene, packed)


def _bare_points() -> PackedScene:
    timeline = Timeline(0)
    timeline.frame()
    return _packed(Scene(timeline, None))


_BARE = _bare_points()


@dataclass(frozen=True)
class Run:
    """A job's scene. With a `problem` or with `progress`, that is bare points and has no result."""

    job: Job
    scene: Scene = _BARE.scene
    packed_scene: File = _BARE.packed
    colors: Integers = field(default_factory=lambda: np.empty(0, dtype=int))  # palette indices, by cluster
    problem: InputError | None = None
    progress: Progress | None = None
    id: str = field(default_factory=lambda: uuid4().hex)  # known only to its own browser tab

    @property
    def can_be_repeated(self) -> bool:
        """Whether it ended for a reason other than its data and settings."""
        return self.problem is not None and self.problem.key in (STOPPED, "server.full")

    @property
    def scene_id(self) -> str:
        """An id that is the same when the run is recomputed, so a browser that has it plays on."""
        recipe = (self.job.algorithm.name, self.job.data_id, self.job.values, self.scene.result is None)
        return sha256(repr(recipe).encode()).hexdigest()


# Runs that have a result, by id, for as long as they are someone's latest.
ON_SCREEN: WeakValueDictionary[str, Run] = WeakValueDictionary()


class Runs:
    """Visitors with the same job share its task, which stops when the last of them lets go."""

    def __init__(self) -> None:
        self._latest: Run | None = None
        self._task: Task[PackedScene] | None = None  # of the latest run
        self._stopped: str | None = None  # the scene id of the run that the visitor stopped
        self._lock = threading.RLock()  # a page's old script may still be running beside its new one

    def run(self, job: Job, patience: float | None = None, memory: ColorMemory | None = None) -> Run:
        """The job's run; or its progress, if that takes over `patience` seconds. Any other job is stopped."""
        with self._lock:
            if self._latest is None or self._latest.job != job:
                self._begin(job)
            run, task = self._latest, self._task
        assert run is not None
        if task is None:
            return run
        if not task.finishes_within(patience):
            return replace(run, progress=task.progress)
        try:
            scene, packed = task.result()
        except InputError as problem:
            return replace(run, problem=problem.with_traceback(None))
        run = replace(run, scene=scene, packed_scene=packed)
        run = replace(run, colors=(memory or ColorMemory()).colors(run.scene_id, job, scene.result.labels))
        with self._lock:
            if self._task is task:
                self._latest = ON_SCREEN[run.id] = run
        return run

    def stop(self) -> None:
        """An unfinished run stays stopped until `resume`, or until another job comes."""
        with self._lock:
            if self._latest and self._task and not self._task.outcome.done():
                self._stopped = self._latest.scene_id
                self.drop()

    def resume(self) -> None:
        self._stopped = None
        self.drop()

    def drop(self) -> None:
        """Let go of the run. It is worked out again if it is asked for."""
        with self._lock:
            self._latest = self._task = None

    def _begin(self, job: Job) -> None:
        self._latest, task = Run(job, problem=job.problem), None
        if self._latest.scene_id == self._stopped:
            self._latest = Run(job, problem=InputError(STOPPED))
        elif not job.problem:
            key = ("run", id(job.algorithm), self._latest.scene_id)
            self._stopped, task = None, shared_task(key, lambda: make_scene(job), job.memory)
        self._task = task
