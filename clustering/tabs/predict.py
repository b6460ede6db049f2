"""Predict mode's questions about a finished run. They are made only when the player asks for them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from clustering.algorithms.dbscan.algorithm import Visited
from clustering.algorithms.kmeans.algorithm import Assigned
from clustering.algorithms.kmeans.algorithm import Moved
from clustering.algorithms.kmeans.algorithm import Reseeded
from clustering.distances.metric import as_space
from clustering.steps import NO_CLUSTER
from clustering.data.cloud import Cloud
from clustering.arrays import Floats
from clustering.arrays import Integers
from clustering.distances.space import distances_from
from clustering.distances.ties import rounding_slack
from clustering.distances.ties import tie_limit
from clustering.tabs.answers import Answer
from clustering.tabs.answers import Note
from clustering.tabs.answers import Question
from clustering.tabs.answers import Tab
from clustering.job import Job
from clustering.pauses import pause
from clustering.algorithms.agnes.measuring import groups_at
from clustering.algorithms.agnes.measuring import linkage_distances
from clustering.tabs.puzzles import Pair
from clustering.tabs.puzzles import Place
from clustering.tabs.puzzles import Puzzle
from clustering.tabs.puzzles import YesOrNo
from clustering.timeline.balls import Ball
from clustering.algorithms.hierarchy.branches import Branches
from clustering.timeline.layers import compact
from clustering.timeline.layers import layer_of
from clustering.timeline.panels import Sentence
from clustering.timeline.panels import Words
from clustering.timeline.scene import Scene

MOST_PUZZLES = 10
MOST_POINTS = 1000  # nobody counts neighbours or compares gaps by eye among more
MOST_CENTERS_A_ROUND = 3
LEAST_MOVE, WIDEST_TOLERANCE = 0.02, 0.06  # as shares of the picture's extent
MOST_UNNUMBERED_GROUPS = 12  # as many as colours can tell apart
MOST_LISTED = 8


@dataclass(frozen=True)
class Quiz(Answer):
    """If it has no puzzles, its blocks say why."""

    puzzles: Sequence[Puzzle] = ()


def where_centers_go(job: Job, scene: Scene) -> Iterator[Puzzle]:
    """About the centres that move farthest in each round, if they move far enough to see."""
    cloud, frames = job.cloud, iter(_frames_saying(scene, "kmeans.moved"))
    extent = float(np.ptp(cloud.box, axis=0).max())
    for step in job.algorithm.steps(cloud, job.values):
        pause()
        match step:
            case Assigned():
                labels, before = step.labels, cloud.project(step.centers)
            case Reseeded():
                labels[step.row], before = step.cluster, cloud.project(step.centers)
            case Moved():
                frame, after = next(frames), cloud.project(step.centers)
                moves = np.linalg.norm(after - before, axis=1)
                for center in np.argsort(-moves)[:MOST_CENTERS_A_ROUND].tolist():
                    if extent and moves[center] > LEAST_MOVE * extent:
                        # Less than the move, so that "it stays where it is" is never right.
                        tolerance = min(0.7 * moves[center], WIDEST_TOLERANCE * extent)
                        place = Place(tuple(after[center]), tolerance, start=tuple(before[center]))
                        yield _center_puzzle(frame, center, place, cloud.xy[labels == center])


def _center_puzzle(frame: int, center: int, place: Place, members: Floats) -> Puzzle:
    (x, y), (sum_x, sum_y) = place.xy, members.sum(axis=0)
    values = {"center": center, "count": len(members), "sum_x": sum_x, "sum_y": sum_y, "x": x, "y": y}
    ring = layer_of("markers", "center asked", [(*place.start, center)])
    return Puzzle(frame, [("predict.where", {"center": center})], place, [("predict.mean", values)], [ring])


def which_points_are_core(job: Job, scene: Scene) -> Iterator[Puzzle]:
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


def which_pair_merges(job: Job, scene: Scene) -> Iterator[Puzzle]:
    """About merges among clusters that are few enough to tell apart, and more than two."""
    cloud, linkage = job.cloud, job.values["linkage"]
    space, branches = as_space(*job.points_and_metric), Branches(scene.result.merges)
    most = len(cloud) if cloud.numbered else MOST_UNNUMBERED_GROUPS
    # By the number of clusters: the last such frame has two.
    frames = dict(enumerate(reversed(_frames_saying(scene, "agnes.closest")), start=2))
    levels = [clusters for clusters in reversed(frames) if 2 < clusters <= most]

    asks: list[Sentence] = [("predict.which_pair", {"linkage": (f"predict.{linkage}", {})})]
    if not cloud.is_flat:
        asks.append(("predict.flattened", {}))
    for stretch in filter(len, np.array_split(levels, MOST_PUZZLES)):
        groups = groups_at(branches, int(stretch[0]))
        apart = linkage_distances(space, groups, linkage)
        names = [_name(cloud, group) for group in groups]
        is_least = apart <= tie_limit(apart.min(), rounding_slack(space))
        right = np.argwhere(np.triu(is_least)).tolist()
        values = {"first": names[right[0][0]], "second": names[right[0][1]], "distance": apart.min()}
        why: list[Sentence] = [("predict.tied", {"count": len(right), "distance": apart.min()})]
        if len(right) == 1:
            why = [("predict.closest", values | {"next": apart[~is_least].min()})]
        group_of = np.empty(len(cloud), dtype=int)
        for index, group in enumerate(groups):
            group_of[group] = index
        yield Puzzle(frames[len(groups)], asks, Pair(compact(group_of), names, apart, right), why)


def _name(cloud: Cloud, group: Integers) -> Words:
    if len(group) > MOST_LISTED:
        return ("predict.large_group", {"count": len(group), "point": cloud.number(group[0])})
    return "{" + ", ".join(str(cloud.number(point)) for point in group) + "}"


def _frames_saying(scene: Scene, key: str) -> list[int]:
    return [index for index, frame in enumerate(scene.timeline.frames) if key in dict(frame["says"])]


PUZZLES: dict[str, Callable[[Job, Scene], Iterator[Puzzle]]] = {
    "kmeans": where_centers_go,
    "dbscan": which_points_are_core,
    "agnes": which_pair_merges,
}


def _quiz(question: Question) -> Iterator[Quiz]:
    job = question.job
    make = PUZZLES[job.algorithm.name]
    if make is not where_centers_go and len(job.cloud) > MOST_POINTS:
        yield Quiz([Note([("predict.too_many", {"limit": MOST_POINTS})])])
    elif question.scene.timeline.is_folded:
        yield Quiz([Note([("predict.folded", {})])])
    elif puzzles := list(islice(make(job, question.scene), MOST_PUZZLES)):
        yield Quiz([], puzzles=puzzles)
    else:
        yield Quiz([Note([("predict.nothing_to_ask", {})])])


# It is answered as a tab is, though it has a switch of its own.
PREDICT = Tab("predict", _quiz, ("predict",), suits=lambda algorithm: algorithm.name in PUZZLES)
