"""Work in a process of its own: a reader that a damaged file could crash, or a library that holds the GIL."""

import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
lazy import resource

from clustering.errors import InputError
from clustering.pauses import pause

MOST_SECONDS = 120
SECONDS_BETWEEN_PAUSES = 0.01
MOST_MEMORY = 2 * 2**30  # Calamine takes 32 bytes for each cell, filled or not
# Threads and Arrow's own allocator reserve memory that would count against the limit.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def call_isolated[**Arguments, Result](
    function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> Result:
    """Call a function in a new process. Pickle only carries the call and its result, never opens a file."""
    command = [sys.executable, "-P", "-c", "from clustering.isolation import main; main()"]
    environment = os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with (
        Popen(command, env=environment, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(process.communicate, pickle.dumps((function, arguments, keywords)), MOST_SECONDS)
        try:
            while not wait([talk], SECONDS_BETWEEN_PAUSES).done:
                pause()
        finally:
            process.kill()
    if talk.exception() or process.returncode:
        raise InputError("reading.damaged")
    answer: Result | InputError = pickle.loads(talk.result()[0])
    if isinstance(answer, InputError):
        raise answer
    return answer


def main() -> None:
    """The new process. Any other error ends it, and counts as a damaged file."""
    if sys.platform == "linux":
        os.nice(10)  # the visitors who are moving sliders go first
        with suppress(ValueError):  # it has a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    function, arguments, keywords = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(function(*arguments, **keywords), sys.stdout.buffer)
    except InputError as problem:
        pickle.dump(problem, sys.stdout.buffer)
