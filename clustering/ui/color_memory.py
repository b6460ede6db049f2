"""The colours that one player shows, which each run hands on to the next."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from clustering.geometry.compiled import Integers
from clustering.job import Job
from clustering.views.colors import match_colors, point_colors


class _Shown(NamedTuple):
    scene_id: str
    frame: str  # of the source
    colors: Integers  # by cluster
    point_colors: pd.Series  # by row label


@dataclass
class ColorMemory:
    _shown: _Shown | None = field(default=None, init=False)

    def colors(self, scene_id: str, job: Job, labels: Integers) -> Integers:
        """A palette index for each cluster. Asking again about the same scene gives the same array."""
        shown, rows = self._shown, job.cloud.details.index
        if shown and shown.scene_id == scene_id:
            return shown.colors
        earlier = None
        if shown and shown.frame == job.source.frame:
            earlier = shown.point_colors.reindex(rows, fill_value=-1).to_numpy()
        colors = match_colors(labels, earlier)
        if len(colors):  # a run that is all noise hands on the colours of the one before
            by_row = pd.Series(point_colors(labels, colors), rows)
            self._shown = _Shown(scene_id, job.source.frame, colors, by_row)
        return colors
