"""When two distances count as equal: on paper they may be, though rounding has parted them."""

import numpy as np

from clustering.compiled.jit import inlined
from clustering.distances.space import Space

RELATIVE_ERROR = 1e-13  # what sums of many distances gather
OUTLIER_RATIO = 1000


def rounding_slack(space: Space) -> float:
    """How far the rounding of the coordinates can part two equal distances."""
    magnitudes = np.abs(space.columns).max(axis=0)
    if not magnitudes.any():
        return 0.0
    # One far outlier must not turn all the other distances into ties.
    magnitude = min(magnitudes.max(), OUTLIER_RATIO * np.median(magnitudes[magnitudes > 0]))
    return float(4 * np.finfo(float).eps * magnitude * len(space.columns) ** (1 / space.p))


@inlined
def tie_limit(distance: float, slack: float) -> float:
    """The largest distance that ties with this one."""
    return distance * (1 + RELATIVE_ERROR) + slack
