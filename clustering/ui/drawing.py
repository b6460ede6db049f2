"""What the drawing tools do to the data, and how that is undone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from clustering.arrays import Floats
from clustering.data.editing import add_rows, move_rows
from clustering.data.names import unique_names
from clustering.data.selection import Needs
from clustering.job import Job
from clustering.server.memory import count_tables
from clustering.source import Source

DRAWN = "drawing"  # the name of data that has been drawn on
SPRAY_POINTS = 3  # for each place that the nozzle passes
MOST_UNDOS = 50
MOST_CELLS_KEPT = 20_000_000


def can_draw(job: Job) -> bool:
    """Whether a place on the plot is a pair of the table's numbers: not so for PCA or dates."""
    on_two_columns = Needs.NUMBERS in job.algorithm.needs and len(job.source.selection.numbers) == 2
    is_on_show = job.problem is None or job.source.table.empty
    return on_two_columns and is_on_show and not any(job.cloud.dates)


@dataclass
class Drawing:
    """An edited copy of some data. The sample or upload that it came from is left as it was."""

    source: Source
    history: list[Source] = field(default_factory=list)
    _stroke: object = None

    def __post_init__(self) -> None:
        if not self.source.edition:  # or its runs could pass for those of the sample that it began as
            self.source = replace(self.source, edition=uuid4().hex)

    def edit(self, job: Job, edit: Mapping[str, Any]) -> None:
        """Apply one edit from the player, which has `job` on screen."""
        if edit["tool"] == "undo":
            self._undo()
        elif edited := _edited(job, edit):
            if edit["stroke"] != self._stroke:  # one undo takes back a whole stroke
                kept = min(MOST_UNDOS, max(1, MOST_CELLS_KEPT // max(edited.table.size, 1)))
                self.history = [*self.history, replace(self.source)][-kept:]  # a copy has no clouds
            count_tables(edited.table)
            self._stroke, self.source = edit["stroke"], replace(edited, edition=uuid4().hex)

    def _undo(self) -> None:
        """Only the rows go back. Columns stay, so that whatever has been chosen since is still there."""
        self._stroke = None
        if self.history:
            earlier = self.history.pop()
            table = earlier.table.reindex(columns=self.source.table.columns)
            self.source = replace(self.source, table=table, written=earlier.written, edition=uuid4().hex)


def _edited(job: Job, edit: Mapping[str, Any]) -> Source | None:
    cloud, selection, table = job.cloud, job.source.selection, job.source.table
    places = np.array(edit.get("places", []), dtype=float).reshape(-1, 2)
    match edit["tool"]:
        case "clear":
            table = table.iloc[:0]
        case "erase":
            rubbed = KDTree(places).query(cloud.xy, distance_upper_bound=edit["radius"])[0] < np.inf
            if not rubbed.any():
                return None
            table = table.drop(table.index[cloud.rows[rubbed]])
        case "move":
            row = pd.Index([table.index[edit["row"]]])
            table = move_rows(table, selection.numbers, row, _in_table(job, places[-1:], edit["pixel"]))
        case tool:
            if tool == "spray":
                places = np.random.default_rng().normal(
                    places.repeat(SPRAY_POINTS, axis=0), edit["radius"] / 2
                )
            classes = selection.classes or unique_names(["class"], taken=table.columns)[0]
            selection = replace(selection, classes=classes)
            new = _in_table(job, places, edit["pixel"])
            table = add_rows(table, selection.numbers, new, classes, edit["label"])
    written = job.source.written
    if written is not None:  # the file's spelling no longer holds where drawing writes
        drawn_on = [*selection.numbers, *filter(None, [selection.classes])]
        written = written.drop(columns=drawn_on, errors="ignore").reindex(table.index)
    return replace(job.source, name=DRAWN, table=table, selection=selection, loader=None, written=written)


def _in_table(job: Job, places: Floats, pixel: float) -> Floats:
    """Places on the plot in the table's units, with only the digits that a pixel can tell apart."""
    units = np.ones(2) if job.cloud.scaling is None else job.cloud.scaling[1]
    digits = [math.ceil(-math.log10(pixel * unit)) for unit in units]
    return np.column_stack(list(map(np.round, job.cloud.unscaled(places).T, digits, strict=True)))
