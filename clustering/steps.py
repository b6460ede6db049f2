"""What every algorithm is: a generator that yields steps and returns a result."""

from collections.abc import Callable, Generator

NO_CLUSTER = -1  # the label of noise, and of a point that has no cluster yet


def run[Step, Result](
    steps: Generator[Step, None, Result], on_step: Callable[[Step], object] | None = None
) -> Result:
    """Run an algorithm to its end and return its result. `on_step` sees each step on the way."""
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        if on_step is not None:
            on_step(step)
