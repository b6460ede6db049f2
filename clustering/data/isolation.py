"""Binary files are opened in a process of their own.

A small damaged file can make a compiled reader crash, or ask for any amount of memory.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from clustering.errors import InputError

MOST_SECONDS = 120
MOST_MEMORY = 2 * 2**30  # Calamine takes 32 bytes for each cell, filled or not
# Threads and Arrow's own allocator reserve memory that would count against the limit.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def call_isolated[**Arguments, Result](
    function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> Result:
    """Call a function in a new process. Pickle only carries the call and its result, never opens a file."""
    try:
        process = subprocess.run(
            [sys.executable, "-P", "-c", "from clustering.data.isolation import main; main()"],
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            input=pickle.dumps((function, arguments, keywords)),
            capture_output=True,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise InputError("reading.damaged") from None
    answer: Result | InputError = pickle.loads(process.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer


def main() -> None:
    """The new process. Any other error ends it, and counts as a damaged file."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # it has a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    function, arguments, keywords = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(function(*arguments, **keywords), sys.stdout.buffer)
    except InputError as problem:
        pickle.dump(problem, sys.stdout.buffer)
