"""Predict mode: which two clusters merge next?"""

from collections.abc import Iterator

import numpy as np

from clustering.algorithms.agnes.measuring import groups_at, linkage_distances
from clustering.algorithms.hierarchy.branches import Branches, Level
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.arrays import Integers
from clustering.data.cloud import Cloud
from clustering.distances.metric import as_space
from clustering.distances.rounding import rounding_slack, tie_limit
from clustering.job import Job
from clustering.locales import Sentence, Words
from clustering.tabs.predict import MOST_LISTED, MOST_PUZZLES, frames_saying
from clustering.tabs.puzzles import Pair, Puzzle
from clustering.timeline.layers import compact
from clustering.timeline.scene import Scene

MOST_UNNUMBERED_GROUPS = 12  # as many as colours can tell apart


def which_pair_merges(job: Job, scene: Scene[Hierarchy, Level]) -> Iterator[Puzzle]:
    """About merges among clusters that are few enough to tell apart, and more than two."""
    cloud, linkage = job.cloud, job.values["linkage"]
    space, branches = as_space(*job.points_and_metric), Branches(scene.result.merges)
    most = len(cloud) if cloud.numbered else MOST_UNNUMBERED_GROUPS
    # By the number of clusters: the last such frame has two.
    frames = dict(enumerate(reversed(frames_saying(scene, "agnes.closest")), start=2))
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
