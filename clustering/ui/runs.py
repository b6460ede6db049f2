"""A visitor's latest run, and the colours that it hands on to the next."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from clustering.errors import InputError
from clustering.geometry.compiled import Integers
from clustering.job import Job
from clustering.views.colors import match_colors, point_colors
from clustering.views.scene import Scene
from clustering.views.timeline import Timeline


@dataclass(frozen=True)
class Run:
    """A job's scene; or, if a problem stopped it, a scene of bare points with no result."""

    job: Job
    scene: Scene
    colors: Integers  # a palette index for each cluster
    problem: InputError | None


# Runs that have a result, by their timeline's random id, for as long as they are someone's latest.
ON_SCREEN: WeakValueDictionary[str, Run] = WeakValueDictionary()


@dataclass
class Runs:
    latest: Run | None = None
    _point_colors: tuple[str, pd.Series] | None = None  # their source's frame, and colours by row label

    def run(self, job: Job) -> Run:
        if self.latest is None or self.latest.job != job:
            self.latest = self._compute(job)
        return self.latest

    def _compute(self, job: Job) -> Run:
        problem = job.problem
        if problem is None:
            try:
                scene = job.algorithm.scene(job.cloud, job.values)
                run = ON_SCREEN[scene.timeline.id] = Run(
                    job, scene, self._colors(job, scene.result.labels), None
                )
                return run
            except InputError as error:
                problem = error.with_traceback(None)
        timeline = Timeline(len(job.cloud))
        timeline.frame()
        return Run(job, Scene(timeline, None), np.empty(0, dtype=int), problem)

    def _colors(self, job: Job, labels: Integers) -> Integers:
        frame, rows, earlier = job.source.frame, job.cloud.details.index, None
        if self._point_colors and self._point_colors[0] == frame:
            earlier = self._point_colors[1].reindex(rows, fill_value=-1).to_numpy()
        colors = match_colors(labels, earlier)
        if len(colors):
            self._point_colors = (frame, pd.Series(point_colors(labels, colors), rows))
        return colors
