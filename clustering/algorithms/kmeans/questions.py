"""Predict mode: where will this centre move?"""

from collections.abc import Iterator

import numpy as np

from clustering.algorithms.kmeans.algorithm import Assigned, KMeansResult, Moved, Reseeded
from clustering.arrays import Floats
from clustering.job import Job
from clustering.pauses import pause
from clustering.tabs.predict import frames_saying
from clustering.tabs.puzzles import Place, Puzzle
from clustering.timeline.layers import layer_of
from clustering.timeline.scene import Scene

MOST_CENTERS_A_ROUND = 3
LEAST_MOVE, WIDEST_TOLERANCE = 0.02, 0.06  # as shares of the picture's extent


def where_centers_go(job: Job, scene: Scene[KMeansResult, Floats]) -> Iterator[Puzzle]:
    """About the centres that move farthest in each round, if they move far enough to see."""
    cloud, frames = job.cloud, iter(frames_saying(scene, "kmeans.moved"))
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
