"""How the lesson on distances looks: the Minkowski ball among the points, and the metrics side by side."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from clustering.algorithms.distances.algorithm import REFERENCES, DistancesResult, Measured, Step
from clustering.algorithms.distances.vdm_steps import Counted
from clustering.algorithms.distances.vdm_tables import draw_vdm_step
from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.parameters import Values
from clustering.steps import run
from clustering.timeline.balls import minkowski_outline
from clustering.timeline.layers import Layer
from clustering.timeline.panels import Row, Table
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes

LOOKS = [Look("distances.outside", scale=0.8, opacity=0.6), Look("distances.inside")]
BALL_LINE = 0
LEVEL = 1e-9  # of the radius: corners of an outline this close are equally far along the diagonal


def distances_scene(
    steps: Generator[Step, None, DistancesResult], cloud: Cloud, settings: Values
) -> Scene[DistancesResult, None]:
    timeline = Timeline[None](len(cloud), LOOKS)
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
            draw_vdm_step(timeline, step)
    inside = {"count": np.count_nonzero(result.labels == 0), "total": len(cloud)}
    return Scene(timeline, result, summary=[("distances.summary", inside)])


def _draw_balls(timeline: Timeline[None], cloud: Cloud, step: Measured, radius: float) -> None:
    center = cloud.xy[step.pair[0]]
    *references, chosen = (center + minkowski_outline(cloud, metric, radius) for metric in step.metrics)
    timeline.layer(Layer("polygons", "probe thin dashed")).show(list(_corners(references, -1)))
    timeline.layer(Layer("polygons", "reach")).show(list(_corners([chosen], 0)))
    timeline.layer(Layer("spots", "halo")).show(step.pair[:1])

    names = timeline.layer(Layer("texts", "label beside"))
    for p, outline in zip(REFERENCES, references, strict=True):
        # On the diagonal, where the three lie farthest apart. A diamond has no corner there, so take a mean.
        toward = (outline - center).sum(axis=1)
        rim = np.unique(outline[toward >= toward.max() - LEVEL * radius], axis=0)
        names.add([(*(rim[0] + rim[-1]) / 2, names.word(f"p = {p:g}".replace("inf", "∞")), -1)])


def _draw_pair(timeline: Timeline[None], cloud: Cloud, pair: tuple[int, int]) -> list[Layer]:
    line, ring, numbers = Layer("segments", "trail"), Layer("spots", "halo"), Layer("texts", "label above")
    line.show([(*cloud.xy[pair[0]], *cloud.xy[pair[1]], -1)])
    ring.show(pair[1:])
    numbers.show([(*cloud.xy[point], numbers.word(str(cloud.number(point))), -1) for point in pair])
    return [timeline.layer(layer) for layer in (line, ring, numbers)]


def _corners(outlines: Sequence[Floats], cluster: int) -> Iterator[tuple[float, ...]]:
    return ((x, y, shape, cluster) for shape, outline in enumerate(outlines) for x, y in outline.tolist())


def _compare_metrics(timeline: Timeline[None], cloud: Cloud, step: Measured, radius: float) -> None:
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
