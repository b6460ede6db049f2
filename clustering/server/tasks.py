"""How every computation in the server is started, shared, waited for and stopped."""

import copy
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

from clustering.errors import InputError
from clustering.server.compiling import COMPILER
from clustering.server.scheduler import SCHEDULER, Worker

REPORT_SECONDS = 0.25


class Progress(NamedTuple):
    state: Literal["working", "compiling", "waiting", "waiting_for_memory"]  # a text in `locales/server.toml`
    seconds: int
    steps: int


# A page sets this to show progress while it waits, and gets None after. It may raise, to stop waiting.
ON_WAIT: ContextVar[Callable[[Progress | None], object]] = ContextVar(
    "on_wait", default=lambda progress: None
)
_STEPS: ContextVar[list[int] | None] = ContextVar("steps", default=None)  # set inside a task only


class Task[Result]:
    """Work in the queue, and then its result. The work stops as soon as nobody holds its task."""

    def __init__(
        self,
        work: Callable[[], Result],
        memory: int = 0,
        in_background: bool = False,
        loads_data: bool = False,
    ) -> None:
        steps = self._steps = [0]

        def counting_steps() -> Result:
            _STEPS.set(steps)
            return work()

        self._worker = Worker(counting_steps, memory, in_background, loads_data)
        self.outcome = self._worker.outcome
        weakref.finalize(self, self._worker.stop)
        SCHEDULER.add(self._worker)

    @property
    def progress(self) -> Progress:
        worker, (steps,) = self._worker, self._steps
        seconds = int(time.monotonic() - worker.arrived)
        if not worker.is_admitted:
            return Progress("waiting_for_memory", seconds, steps)
        if worker.turn_began is None and worker.seconds_used < seconds / 2:  # not for a brief interruption
            return Progress("waiting", seconds, steps)
        return Progress("compiling" if COMPILER.is_busy else "working", seconds, steps)

    @property
    def has_failed(self) -> bool:
        return self.outcome.done() and self.outcome.exception() is not None

    def finishes_within(self, seconds: float | None) -> bool:
        return bool(wait([self.outcome], seconds).done)

    def result(self) -> Result:
        while not self.finishes_within(REPORT_SECONDS):
            ON_WAIT.get()(self.progress)
        ON_WAIT.get()(None)
        if isinstance(problem := self.outcome.exception(), InputError):
            raise copy.copy(problem)  # the original's traceback would hold this task in a cycle
        return self.outcome.result()


_shared: weakref.WeakValueDictionary[Hashable, Task[Any]] = weakref.WeakValueDictionary()
_sharing = threading.Lock()


def shared_task[Result](
    key: Hashable, work: Callable[[], Result], memory: int = 0, loads_data: bool = False
) -> Task[Result]:
    """The task that somebody already holds for this key, or a new one.

    A key that involves a visitor's own data must include that data's random id.
    """
    with _sharing:
        task = _shared.get(key)
        if task is None or task.has_failed:
            task = _shared[key] = Task(work, memory, loads_data=loads_data)
        return task


def compute[Result](
    work: Callable[[], Result], memory: int = 0, key: Hashable = None, loads_data: bool = False
) -> Result:
    """Put work through the queue, and wait for it. Inside a task, it is part of that task."""
    if _STEPS.get() is not None:
        return work()
    return shared_task(key or object(), work, memory, loads_data).result()


class Cache:
    """Holds one task in each slot, so that its result stays and other visitors can share it."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task[Any]] = {}

    def get[Result](self, slot: str, key: Hashable, work: Callable[[], Result], memory: int = 0) -> Result:
        task = shared_task(key, work, memory, loads_data=True)
        self._tasks[slot] = task
        return task.result()

    def clear(self) -> None:
        self._tasks = {}


def count_step() -> None:
    if steps := _STEPS.get():
        steps[0] += 1
