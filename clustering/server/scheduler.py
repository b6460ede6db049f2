"""Decides which computation runs next.

A worker is admitted once its estimated memory fits the budget. Admitted workers take turns, and the one
that has run for the least time goes first, so a slider's run overtakes a sweep. They take turns because
threads that all want the interpreter spend most of their time handing it over.
"""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue

from clustering.errors import InputError
from clustering.pauses import ON_PAUSE
from clustering.server.memory import PROGRAM_BYTES, held_bytes

SHORTEST_TURN, LONGEST_TURN = 0.02, 0.25  # seconds, when others are waiting
# Tabs and exports are charged some seconds in advance, and then at a higher rate, so that sliders go first.
BACKGROUND_SECONDS, BACKGROUND_RATE = 0.3, 8
OVERRUN_SECONDS = 0.03  # a worker that does not pause for this long gets company
SMALL_BYTES = 20_000_000  # always admitted, so that large jobs cannot lock a class out
STALLED_SECONDS = 5  # to wait for memory that no running job is going to free
BRIEF_SECONDS = 0.5  # a page that waits does shorter work at each of its requests, which frees nothing
SPARE_SHARE = 0.25  # of the budget, which loading data leaves free for the runs on it


class StoppedError(Exception):
    """Raised at a pause in work that nobody wants any more."""


class Worker[Result]:
    """One computation, in a thread of its own that runs only during its turns."""

    def __init__(
        self, work: Callable[[], Result], memory: int, in_background: bool, loads_data: bool
    ) -> None:
        self.outcome: Future[Result] = Future()
        self.memory, self.loads_data = memory, loads_data
        self.arrived = time.monotonic()
        self.is_admitted = self.is_stopped = False
        self.turn_began: float | None = None
        self._seconds_before = BACKGROUND_SECONDS * in_background
        self._rate = BACKGROUND_RATE if in_background else 1
        self._turn = threading.Semaphore(0)
        self._work: Callable[[], Result] | None = work  # until it starts

    @property
    def seconds_used(self) -> float:
        """As charged, which for background work is more than it took."""
        began = self.turn_began
        return self._seconds_before + (0 if began is None else self._rate * (time.monotonic() - began))

    def stop(self) -> None:
        """It ends at its next pause. This takes no lock, so the garbage collector may call it."""
        self.is_stopped = True
        SCHEDULER.wake()

    def give_turn(self) -> None:
        self.turn_began = time.monotonic()
        work, self._work = self._work, None
        if work:
            threading.Thread(target=self._run, args=[work], daemon=True).start()
        else:
            self._turn.release()

    def refuse(self, reason: Exception) -> None:
        self._work = None
        self.outcome.set_exception(reason)

    def _pause(self) -> None:
        rival = SCHEDULER.least_waiting
        if self.seconds_used > rival + min(max(rival, SHORTEST_TURN), LONGEST_TURN):
            self._seconds_before, self.turn_began = self.seconds_used, None
            SCHEDULER.wake()
            self._turn.acquire()
        if self.is_stopped:
            raise StoppedError

    def _run(self, work: Callable[[], Result]) -> None:
        ON_PAUSE.set(self._pause)
        try:
            if self.is_stopped:
                raise StoppedError
            self.outcome.set_result(work())
        except (InputError, StoppedError) as error:
            error.__context__ = error.__cause__ = None
            self.outcome.set_exception(error.with_traceback(None))  # a traceback would keep the arrays
        except Exception as fault:
            self.outcome.set_exception(fault)
        SCHEDULER.wake()


class Scheduler:
    def __init__(self) -> None:
        self.budget = math.inf  # bytes, for the whole process
        self.free_some: Callable[[], bool] = lambda: False  # drops a cache, and says whether there was one
        self.least_waiting = math.inf  # the least time used by any worker that waits for a turn
        self.workers: list[Worker[object]] = []  # only the scheduler's thread changes it
        self.busy_at = 0.0  # when there last was a worker
        self.large_at = 0.0  # when a large one last held memory
        self._progress_at = 0.0  # when something last happened that may make room for those who wait
        self._inbox: SimpleQueue[Worker[object] | None] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True, name="scheduler").start()

    def add[Result](self, worker: Worker[Result]) -> None:
        self._inbox.put(worker)  # type: ignore[arg-type]

    def wake(self) -> None:
        self._inbox.put(None)

    def _serve(self) -> None:
        while True:
            try:
                self._take_arrivals()
                self._admit()
                self._give_turns()
            except Exception:
                logging.getLogger(__name__).exception("The scheduler failed, and will try again.")

    def _take_arrivals(self) -> None:
        with suppress(Empty):
            arrivals = [self._inbox.get(timeout=OVERRUN_SECONDS if self.workers else None)]
            arrivals += [self._inbox.get() for _ in range(self._inbox.qsize())]
            self.workers += filter(None, arrivals)
        if self.workers:
            self.busy_at = time.monotonic()
        self.workers = [worker for worker in self.workers if not worker.outcome.done()]

    def _admit(self) -> None:
        now, room = time.monotonic(), self.budget - PROGRAM_BYTES
        for worker in (
            worker for worker in self.workers if worker.is_admitted and worker.memory > SMALL_BYTES
        ):
            self.large_at = now
            if now - worker.arrived > BRIEF_SECONDS:
                self._progress_at = now
        free = room - sum(worker.memory for worker in self.workers if worker.is_admitted)
        stalled = []
        for worker in (worker for worker in self.workers if not worker.is_admitted):
            is_stalled = now - max(worker.arrived, self._progress_at) > STALLED_SECONDS
            # Or visitors' data could fill the budget, and then none of them could be clustered.
            spare = SPARE_SHARE * room if worker.loads_data and not is_stalled else 0
            if worker.is_stopped:
                worker.refuse(StoppedError())
            elif worker.memory <= SMALL_BYTES or self._make_room(worker.memory + spare, free):
                worker.is_admitted = True
                free -= worker.memory
                self._progress_at = now if is_stalled else self._progress_at
            elif worker.memory > room:
                needed = round((worker.memory + PROGRAM_BYTES) / 1e9, 1)
                worker.refuse(InputError("server.too_large", needed=needed, budget=self.budget / 1e9))
            elif is_stalled:
                stalled.append(worker)
        # Those who are refused soon count as idle, and what they held may be enough for the earlier half.
        for worker in stalled[len(stalled) // 2 :] if self._progress_at < now else ():
            worker.refuse(InputError("server.full"))
            self._progress_at = now

    def _make_room(self, size: float, room: float) -> bool:
        while size + held_bytes() > room:
            if size > room or not self.free_some():
                return False
        return True

    def _give_turns(self) -> None:
        admitted = [worker for worker in self.workers if worker.is_admitted and not worker.outcome.done()]
        running = [worker for worker in admitted if worker.turn_began is not None]
        waiting = sorted(
            (each for each in admitted if each not in running), key=lambda each: each.seconds_used
        )
        starting = [worker for worker in waiting if worker.is_stopped]  # they only have to end
        if waiting and not starting and all(_overruns(each, waiting[0], len(running)) for each in running):
            starting = waiting[:1]
        self.least_waiting = min(
            (worker.seconds_used for worker in waiting if worker not in starting), default=math.inf
        )
        for worker in starting:
            worker.give_turn()


def _overruns(worker: Worker[object], rival: Worker[object], running: int) -> bool:
    """Whether it should have given way by now. It may be compiling, or inside one long library call."""
    now = time.monotonic()
    due = max(worker.turn_began or now, rival.arrived) + running * OVERRUN_SECONDS
    return now > due and worker.seconds_used > rival.seconds_used + min(rival.seconds_used, LONGEST_TURN)


SCHEDULER = Scheduler()
