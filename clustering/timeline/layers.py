"""Shapes to draw over the points or over the chart."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, Literal

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.locales import Words

Kind = Literal[
    "markers", "circles", "ellipses", "stencils", "segments", "arrows", "lines", "polygons", "texts", "spots",
    "tooltips",
]  # fmt: skip


class Layer:
    """Shapes of one kind. What it shows stays from frame to frame until it is told otherwise.

    A shape is a row of numbers. Its `cluster` gives its colour, and -1 is the colour of text.

        markers           x, y, cluster
        circles           x, y, radius, cluster
        ellipses          x, y, a, b, c, cluster    the unit circle, times the matrix [[a, b], [b, c]]
        stencils          x, y, cluster             the layer's `stencil`, moved there
        segments, arrows  x0, y0, x1, y1, cluster
        lines, polygons   x, y, shape, cluster      one row for each corner of each numbered shape
        texts             x, y, word, cluster       `word` comes from the method of that name
        spots             point                     a ring around that point
        tooltips          value                     one row for each point, shown on hover with `name`
    """

    def __init__(
        self,
        kind: Kind,
        style: str = "",  # classes from the player's layers.css
        name: str | None = None,  # a text: for the legend if these are markers, or for tooltips
        glides: bool = False,  # rows move to their new values, and added segments and arrows grow
        on_chart: bool = False,
        follows_pointer: bool = False,  # shown only on hover, with the pointer's x and y
        sets: str | None = None,  # dragging a marker gives the markers' places to this parameter
        # (ys, outlines): corners around (0, 0), as (len(ys), corners, 2). The nearest y's outline is used.
        stencil: tuple[Floats, Floats] | None = None,
        stencil_axis: int = 1,  # with 0, the nearest x picks the outline instead
    ) -> None:
        self.kind, self.style, self.name, self.glides, self.on_chart = kind, style, name, glides, on_chart
        self.follows_pointer, self.sets = follows_pointer, sets
        self.stencil, self.stencil_axis = stencil, stencil_axis
        self._words: list[Words] = []
        self._chunks: list[Any] = []
        self._start = self._end = self._row_bytes = 0
        self._spans: list[int] = []  # a start and an end for each frame

    def add(self, rows: Sequence[Any] | np.ndarray) -> None:
        if len(rows):
            self._chunks.append(rows)
            self._end += len(rows)
            self._row_bytes = self._row_bytes or (4 if self.kind == "spots" else 8 * np.size(rows[0]))

    def hide(self) -> None:
        self._start = self._end

    def show(self, rows: Sequence[Any] | np.ndarray) -> None:
        self.hide()
        self.add(rows)

    def word(self, words: Words) -> int:
        self._words.append(words)
        return len(self._words) - 1

    def end_frame(self) -> None:
        self._spans += self._start, self._end

    def end_frames(self, total: int) -> None:
        """Go on showing the same until there are `total` frames."""
        self._spans += [self._start, self._end] * (total - len(self._spans) // 2)

    def show_in_turn(self, rows: np.ndarray, counts: Sequence[int]) -> None:
        """Just before `Timeline.many_frames`: show the next few rows in each of them, and none after."""
        self._spans += chain.from_iterable(pairwise(accumulate(counts, initial=self._end)))
        self.add(rows)
        self.hide()

    def packed_bytes(self) -> int:
        return self._end * self._row_bytes + 4 * len(self._spans)

    def keep_frames(self, frames: Sequence[int]) -> None:
        """Forget the other frames, and the rows that only they show."""
        spans = np.vstack([np.reshape(self._spans, (-1, 2))[frames], [self._start, self._end]])
        is_shown = np.zeros(self._end, bool)
        for start, end in spans.tolist():
            is_shown[start:end] = True
        self._chunks = [joined(self._chunks)[is_shown]] if self._chunks else []
        new_places = np.concatenate([[0], np.cumsum(is_shown)])
        *self._spans, self._start, self._end = new_places[spans].ravel().tolist()

    def describe(self) -> dict[str, Any]:
        rows = joined(self._chunks)
        return {name: value for name, value in vars(self).items() if not name.startswith("_")} | {
            "words": self._words,
            "rows": compact(rows) if self.kind == "spots" else rows.astype(np.float64, copy=False),
            "spans": np.array(self._spans or [self._start, self._end], np.uint32).reshape(-1, 2),
        }


def layer_of(kind: Kind, style: str, rows: Sequence[Any] | np.ndarray) -> Layer:
    layer = Layer(kind, style)
    layer.show(rows)
    return layer


def by_cluster(shapes: Floats) -> Floats:
    """One shape for each cluster in turn, as rows for a layer."""
    return np.column_stack([shapes, np.arange(len(shapes))])


def joined(chunks: Sequence[Any]) -> np.ndarray:
    return np.concatenate(chunks) if chunks else np.empty(0, dtype=np.uint8)


def compact(values: Integers) -> Integers:
    return values.astype(np.min_scalar_type(values.max(initial=0)), copy=False)
