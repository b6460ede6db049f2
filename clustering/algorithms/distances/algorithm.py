"""The steps of the lesson on distances. It clusters nothing, so it is not among the algorithms."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from clustering.algorithms.distances.vdm_steps import Combined, Compared, Counted, Shared, work_out_vdm
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.distances.metric import Minkowski
from clustering.distances.rounding import magnitude_of, reach
from clustering.distances.space import distances_from
from clustering.errors import InputError

REFERENCES = (1.0, 2.0, math.inf)


@dataclass(frozen=True, slots=True)
class Measured:
    pair: tuple[int, int]  # the ball's centre, and the point that it is compared with
    metrics: tuple[Minkowski, ...]  # the references, then the chosen one
    apart: tuple[float, ...]  # the pair's distance under each
    inside: tuple[int, ...]  # the number of points within the radius under each


@dataclass(frozen=True, slots=True)
class DistancesResult:
    labels: Integers  # 0 inside the ball, and -1 outside
    distances: Floats  # from its centre


Step = Measured | Counted | Shared | Compared | Combined


def distances(
    cloud: Cloud, p: float, weight_x: float, weight_y: float, radius: float, pair: str | Sequence[int]
) -> Generator[Step, None, DistancesResult]:
    """Measure from one point to all the others, then work out MinkovDM between two rows.

    The weights are those of the first two columns. `pair` may list one or both of the points.
    Reference: Zhou, *Machine Learning*, section 9.3.
    """
    center, other = _pair(cloud, () if isinstance(pair, str) else pair)
    weights = (weight_x, weight_y, *[1.0] * len(cloud.axes))[: len(cloud.axes)]
    metrics = (*map(Minkowski, REFERENCES), Minkowski(p, weights))
    spaces = [metric.space(cloud.points) for metric in metrics]
    lengths = np.array([distances_from(space, center) for space in spaces])  # step: measured*
    limits = [[reach(radius, magnitude_of(space.columns[:, center], cloud.axes))] for space in spaces]
    inside = lengths <= limits  # step: measured*
    yield Measured((center, other), metrics, tuple(lengths[:, other]), tuple(inside.sum(axis=1)))
    yield from work_out_vdm(cloud, (center, other), p)
    return DistancesResult(np.where(inside[-1], 0, -1), lengths[-1].copy())


def _pair(cloud: Cloud, picks: Sequence[int]) -> tuple[int, int]:
    """The last two picks. Or else the most central point, and one whose categories differ from its own."""
    if picks and max(picks) >= len(cloud):
        raise InputError("distances.no_such_point", last=len(cloud) - 1, value=max(picks))
    if len(picks) >= 2:
        return picks[-2], picks[-1]
    center = picks[0] if picks else int(np.square(cloud.xy - cloud.xy.mean(axis=0)).sum(axis=1).argmin())
    differences = np.zeros(len(cloud))
    for name in filter(None, [*cloud.categories, cloud.class_column]):
        codes = cloud.details[name].cat.codes.to_numpy()
        differences += codes != codes[center]
    unlike = np.flatnonzero(differences == differences.max())
    # Not so near that the two labels overlap, nor out at the edge.
    away = np.abs(np.hypot(*(cloud.xy[unlike] - cloud.xy[center]).T) - 0.7 * suggest_radius(cloud))
    return center, int(unlike[away.argmin()])


def suggest_radius(cloud: Cloud) -> float:
    return float(np.ptp(cloud.box, axis=0).max()) / 3
