"""Predict mode: is this a core point?"""

from collections.abc import Iterator

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult, Visited
from clustering.distances.metric import as_space
from clustering.distances.space import distances_from
from clustering.job import Job
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER
from clustering.tabs.predict import MOST_LISTED, MOST_PUZZLES
from clustering.tabs.puzzles import Puzzle, YesOrNo
from clustering.timeline.balls import Ball
from clustering.timeline.layers import layer_of
from clustering.timeline.scene import Scene


def which_points_are_core(job: Job, scene: Scene[DbscanResult, None]) -> Iterator[Puzzle]:
    """About close calls from all through the run, with as many of each answer as there are to be had."""
    cloud, eps, min_pts = job.cloud, job.values["eps"], job.values["min_pts"]
    points, metric = job.points_and_metric
    visits: list[Visited] = list(job.algorithm.steps(cloud, job.values))
    counts = np.array([visit.neighbours for visit in visits])
    # In random order, clusters start from points that are known to be core.
    was_queued = np.array([False, *(visit.queued > 0 for visit in visits[:-1])])
    fair = was_queued | (job.values["order"] != "random")

    chosen: list[int] = []
    for side in (counts >= min_pts, counts < min_pts):
        candidates = np.flatnonzero(side & fair)
        for stretch in np.array_split(candidates, MOST_PUZZLES // 2):
            if len(stretch):
                chosen.append(int(stretch[np.abs(counts[stretch] - (min_pts - 0.5)).argmin()]))

    space, ball = as_space(points, metric), Ball(cloud, metric, eps)
    for index in sorted(chosen):
        point, count = visits[index].point, int(counts[index])
        values = {"point": cloud.number(point), "eps": eps, "min_pts": min_pts}
        asks: list[Sentence] = [("predict.is_core", values)]
        nearest = np.sort(distances_from(space, point))
        if not cloud.is_flat:
            listed = ", ".join(f"{distance:.4g}" for distance in nearest[1 : min_pts + 1][-MOST_LISTED:])
            first = max(1, min(min_pts, len(cloud) - 1) - MOST_LISTED + 1)
            asks += [("predict.nearest", {"first": first, "distances": listed})] if listed else []
        why: list[Sentence] = [
            ("predict.core" if count >= min_pts else "predict.not_core", values | {"count": count})
        ]
        if 1 < min_pts <= len(cloud):
            why.append(("predict.needs_eps", {"distance": nearest[min_pts - 1]}))
        reach, ring = ball.layer("reach dashed"), layer_of("spots", "halo asked", [point])
        x, y = cloud.xy[point].tolist()
        reach.show(ball.around(x, y, NO_CLUSTER))
        yield Puzzle(index + 1, asks, YesOrNo(count >= min_pts), why, [reach, ring])  # frame 0 has no visit
