"""The lesson on distances: the Minkowski ball among the points, and VDM worked out in tables."""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.algorithms.metric import Minkowski
from clustering.algorithms.steps import run
from clustering.data.cloud import Cloud
from clustering.errors import InputError
from clustering.geometry.compiled import Floats, Integers
from clustering.geometry.distances import fill_distances
from clustering.views.balls import minkowski_outline
from clustering.views.layers import Layer
from clustering.views.panels import Row, Table
from clustering.views.scene import Scene
from clustering.views.timeline import Look, Timeline, point_codes
from clustering.views.vdm_tables import Combined, Compared, Counted, Shared, explain, work_out_vdm

LOOKS = [Look("distances.outside", scale=0.8, opacity=0.6), Look("distances.inside")]
REFERENCES = (1.0, 2.0, math.inf)
RIM = 1e-9  # of the radius: a point that is on the rim on paper counts as inside
BALL_LINE = 0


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
    lengths = np.empty((len(metrics), len(cloud)))
    for metric, out in zip(metrics, lengths, strict=True):
        space = metric.space(cloud.points)
        fill_distances(space, space.columns[:, center].copy(), 0, out)
    inside = lengths <= radius * (1 + RIM)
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


def distances_scene(
    steps: Generator[Step, None, DistancesResult], cloud: Cloud, settings: Mapping[str, Any]
) -> Scene:
    timeline = Timeline(len(cloud), LOOKS)
    timeline.steps_per_second = 0.25  # each table needs reading
    seen: list[Step] = []
    result = run(steps, seen.append)
    timeline.paint(point_codes(result.labels, result.labels + 1))
    pair_layers: list[Layer] = []
    for step in seen:
        if isinstance(step, Measured):
            _draw_balls(timeline, cloud, step, settings["radius"])
            pair_layers = _draw_pair(timeline, cloud, step.pair)
            _compare_metrics(timeline, cloud, step, settings["radius"])
        else:
            if isinstance(step, Counted) and step.made_up:  # the tables are no longer about these points
                for layer in pair_layers:
                    layer.hide()
            explain(timeline, step)
    inside = {"count": np.count_nonzero(result.labels == 0), "total": len(cloud)}
    return Scene(timeline, result, summary=[("distances.summary", inside)])


def _draw_balls(timeline: Timeline, cloud: Cloud, step: Measured, radius: float) -> None:
    center = cloud.xy[step.pair[0]]
    *references, chosen = (center + minkowski_outline(cloud, metric, radius) for metric in step.metrics)
    timeline.layer(Layer("polygons", "probe thin dashed")).show(list(_corners(references, -1)))
    timeline.layer(Layer("polygons", "reach")).show(list(_corners([chosen], 0)))
    timeline.layer(Layer("spots", "halo")).show(step.pair[:1])

    names = timeline.layer(Layer("texts", "label beside"))
    for p, outline in zip(REFERENCES, references, strict=True):
        # On the diagonal, where the three lie farthest apart. A diamond has no corner there, so take a mean.
        toward = (outline - center).sum(axis=1)
        rim = np.unique(outline[toward >= toward.max() - RIM * radius], axis=0)
        names.add([(*(rim[0] + rim[-1]) / 2, names.word(_p_is(p)), -1)])


def _draw_pair(timeline: Timeline, cloud: Cloud, pair: tuple[int, int]) -> list[Layer]:
    line, ring, numbers = Layer("segments", "trail"), Layer("spots", "halo"), Layer("texts", "label above")
    line.show([(*cloud.xy[pair[0]], *cloud.xy[pair[1]], -1)])
    ring.show(pair[1:])
    numbers.show([(*cloud.xy[point], numbers.word(str(cloud.number(point))), -1) for point in pair])
    return [timeline.layer(layer) for layer in (line, ring, numbers)]


def _corners(outlines: Sequence[Floats], cluster: int) -> Iterator[tuple[float, ...]]:
    return ((x, y, shape, cluster) for shape, outline in enumerate(outlines) for x, y in outline.tolist())


def _compare_metrics(timeline: Timeline, cloud: Cloud, step: Measured, radius: float) -> None:
    first, second = map(cloud.number, step.pair)
    values = {"first": first, "second": second, "radius": radius, "p": step.metrics[-1].p}
    names = ["distances.manhattan", "distances.euclidean", "distances.chebyshev", "distances.chosen"]
    *references, chosen = (
        ((name, values), apart, inside)
        for name, apart, inside in zip(names, step.apart, step.inside, strict=True)
    )
    header = [("distances.metric", {}), ("distances.apart", values), ("distances.within", {})]
    timeline.table(
        Table(("distances.metrics", values), header, [*map(Row, references), Row(chosen, 0, style="strong")])
    )
    key = "distances.measured" if len(cloud.axes) <= 2 else "distances.measured_shadow"
    timeline.frame((key, values | {"count": step.inside[-1]}), lines=[BALL_LINE], chapter=True)


def _p_is(p: float) -> str:
    return f"p = {p:g}".replace("inf", "∞")
