"""The colours that one player shows, which each run hands on to the next."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from clustering.arrays import Integers
from clustering.job import Job
from clustering.teaching.lessons.picture import read_colors, spell_colors
from clustering.timeline.colors import match_colors, point_colors


class _Shown(NamedTuple):
    scene_id: str
    coordinates_id: str  # of the source
    colors: Integers  # by cluster
    point_colors: pd.Series  # by row label


@dataclass
class ColorMemory:
    """The first run gets the colours of `link`, and each later one is matched to the run before."""

    link: str = ""  # the latest colours, as a link spells them
    _shown: _Shown | None = field(default=None, init=False)

    def colors(self, scene_id: str, job: Job, labels: Integers) -> Integers:
        """A palette index for each cluster. Asking again about the same scene gives the same colours."""
        shown, rows = self._shown, job.cloud.details.index
        if shown is None:
            colors = read_colors(self.link, int(labels.max()) + 1)
        elif shown.scene_id == scene_id:
            colors = shown.colors
        elif shown.coordinates_id == job.source.coordinates_id:
            colors = match_colors(labels, shown.point_colors.reindex(rows, fill_value=-1).to_numpy())
        else:
            colors = match_colors(labels, None)
        self.link = spell_colors(colors)
        if len(colors):  # a run that is all noise hands on the colours of the one before
            by_row = pd.Series(point_colors(labels, colors), rows)
            self._shown = _Shown(scene_id, job.source.coordinates_id, colors, by_row)
        return colors
