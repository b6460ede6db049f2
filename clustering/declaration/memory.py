"""Estimates of a run's peak memory, in bytes. `tests/test_memory.py` holds them to measured peaks."""

from clustering.parameters import Values

SMALLEST_RUN = 6_000_000  # even a few points can make a thousand frames
MOST_FOR_CHANGES = 160_000_000  # the points' changes are bounded, and are held about four times while packing
USUAL_ROUNDS = 100  # few runs take more, whatever `max_iter` allows


def linear_memory(rows: int, columns: int) -> int:
    """What every run needs: four copies of the points, and ten numbers for each."""
    return SMALLEST_RUN + rows * (32 * columns + 80)


def frames_memory(frames: int, centers: int, rows: int, columns: int) -> int:
    """Frames that each keep their centres, draw them, and recolour some of the points."""
    return frames * centers * (8 * columns + 300) + min(frames * rows // 4, MOST_FOR_CHANGES)


def round_frames(values: Values) -> int:
    """For an algorithm with k centres: a frame for each of them, and two a round, at every restart."""
    frames: int = values.get("restarts", 1) * (values["k"] + 2 * min(values["max_iter"], USUAL_ROUNDS))
    return frames
