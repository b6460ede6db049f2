"""What the player plays: frames of point changes and drawing primitives. It knows no algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal
from uuid import uuid4

import numpy as np

from clustering.errors import InputError
from clustering.geometry.compiled import Floats, Integers
from clustering.views.layers import Layer, compact, joined
from clustering.views.panels import Sentence, Table

LOOKS_PER_CLUSTER = 16
BLEND_LEVELS = 6
MANY_POINTS = 20_000  # their changes are worth storing in the smallest type
MOST_CHANGES = 25_000_000  # at up to 6 bytes each, this stays within one Streamlit message

Caption = tuple[Sequence[Sentence], Sequence[int], bool, tuple[float, float] | None]  # what `frame` takes


@dataclass(frozen=True)
class Look:
    """One way to draw a point. Its colour is its cluster's, or grey without one."""

    name: str | None = None  # the text for the legend and the tooltip
    shape: Literal["dot", "ring", "square", "diamond", "cross", "outlined"] = "dot"
    scale: float = 1.0
    opacity: float = 1.0
    on_top: bool = False


def point_codes(clusters: Integers | int, looks: Integers | int) -> Integers:
    """A point's cluster and look as one number. 0 is the first look, with no cluster.

    A cluster that the result does not have (one that is later merged away) gets a colour too.
    """
    return (np.asarray(clusters, dtype=np.int32) + 1) * LOOKS_PER_CLUSTER + looks


class Timeline:
    """Built frame by frame: change points and layers, then call `frame` to say what happened."""

    def __init__(self, size: int, looks: Sequence[Look] = (Look(),)) -> None:
        self.id = uuid4().hex
        self.size = size
        self.looks = looks
        self.frames: list[dict[str, Any]] = []
        self.steps_per_second = 1.0
        self.edit_frame: int | None = None  # the frame to show while the user places things by hand
        self.table_share = 0.4  # of the plot's width, if there are tables
        # The classes' names, when colours stand for the user's classes in place of clusters.
        self.class_names: Sequence[str] = ()
        self._blended = 0
        self._tables: list[Table] = []
        self._facts: list[object] = []
        self.fact: object = None  # kept with each frame, for explaining a point there. It is not sent.
        self._table: int | None = None
        self._layers: list[Layer] = []
        self._shown = np.zeros(size, np.int32)
        self._changes: list[tuple[Integers | None, Integers]] = []  # (rows, or None for all; their codes)
        self._change_ends: list[int] = []
        self._row_count = self._code_count = 0
        self._ends = [(0, 0)]

    def layer(self, layer: Layer) -> Layer:
        """Add a layer above the earlier ones. Call this before the first frame."""
        self._layers.append(layer)
        return layer

    def table(self, table: Table | None) -> None:
        """Show this table from now on, or none."""
        self._table = None if table is None else len(self._tables)
        self._tables += filter(None, [table])

    def blend(self, first: Integers, second: Integers, share: Floats, k: int) -> Integers:
        """Stand-ins for cluster `first` of k, coloured with a `share` (up to 0.5) of cluster `second`."""
        self._blended = k
        level = np.rint(2 * share * (BLEND_LEVELS - 1)).astype(np.int32)
        return np.where(level > 0, k + (first.astype(np.int32) * k + second) * BLEND_LEVELS + level, first)

    def change(self, rows: Integers, codes: Integers) -> None:
        """Give new codes to some points, in order."""
        self._row_count += len(rows)
        self._shown[rows] = codes
        self._record(rows, codes)

    def paint(self, codes: Integers) -> None:
        """Give a code to every point, as a frame's only change. Just the differences are kept."""
        differs = codes != self._shown
        if np.count_nonzero(differs) > self.size // 5:  # then listing the rows would cost more
            self._shown[:] = codes
            self._record(None, codes)
        else:
            rows = np.flatnonzero(differs)
            self.change(rows, codes[rows])

    def _record(self, rows: Integers | None, codes: Integers) -> None:
        if self.size > MANY_POINTS:
            rows, codes = None if rows is None else compact(rows), compact(codes)
        self._changes.append((rows, codes))
        self._code_count += len(codes)
        if self._code_count > MOST_CHANGES:
            raise InputError("player.too_long", limit=MOST_CHANGES)

    def frame(
        self,
        *sentences: Sentence,
        lines: Sequence[int] = (),
        chapter: bool = False,
        cursor: tuple[float, float] | None = None,
    ) -> None:
        """End a frame. `lines` of pseudocode are lit, jumps land on a `chapter`, `cursor` is on the chart."""
        self.frames.append(
            {"says": sentences, "lines": lines, "chapter": chapter, "cursor": cursor, "table": self._table}
        )
        self._change_ends.append(len(self._changes))
        self._facts.append(self.fact)
        self._ends.append((self._row_count, self._code_count))
        for layer in self._layers:
            layer.end_frame()

    def many_frames(self, captions: list[Caption], rows: Integers, codes: Integers, ends: list[int]) -> None:
        """`change` and `frame` for each caption, but far cheaper. A frame's changes stop at its end."""
        self.frames += [
            {"says": says, "lines": lines, "chapter": chapter, "cursor": cursor, "table": self._table}
            for says, lines, chapter, cursor in captions
        ]
        self._facts += [self.fact] * len(ends)
        self._ends += [(self._row_count + end, self._code_count + end) for end in ends]
        self.change(rows, codes)
        stored_rows, codes = self._changes.pop()
        assert stored_rows is not None
        self._changes += [(stored_rows[begin:end], codes[begin:end]) for begin, end in pairwise([0, *ends])]
        self._change_ends += range(len(self._changes) - len(ends) + 1, len(self._changes) + 1)
        for layer in self._layers:
            layer.end_frames(len(self.frames))

    def fact_at(self, frame: int) -> object:
        return self._facts[frame]

    def state_at(self, frame: int, point: int) -> tuple[int, int]:
        """A point's cluster and look at a frame. Of a blend, it gives the leading cluster."""
        code = 0
        for rows, codes in reversed(self._changes[: self._change_ends[frame]]):
            found = codes[point : point + 1] if rows is None else codes[rows == point]
            if len(found):
                code = int(found[-1])
                break
        cluster, k = code // LOOKS_PER_CLUSTER - 1, self._blended
        return (cluster - k) // BLEND_LEVELS // k if 0 < k <= cluster else cluster, code % LOOKS_PER_CLUSTER

    def describe(self) -> dict[str, Any]:
        codes = compact(joined([codes for _, codes in self._changes]))
        return {
            "looks": [vars(look) for look in self.looks],
            "looksPerCluster": LOOKS_PER_CLUSTER,
            "frames": self.frames,
            "stepsPerSecond": self.steps_per_second,
            "editFrame": self.edit_frame,
            "classNames": self.class_names,
            "blend": {"clusters": self._blended, "levels": BLEND_LEVELS},
            "tables": self._tables,
            "tableShare": self.table_share,
            "rows": compact(joined([rows for rows, _ in self._changes if rows is not None])),
            "codes": codes,
            "largestCode": codes.max(initial=0),
            "ends": np.array(self._ends, dtype=np.uint32),
            "layers": [layer.describe() for layer in self._layers],
        }
