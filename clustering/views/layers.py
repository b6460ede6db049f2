"""Shapes to draw over the points or over the chart."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from clustering.geometry.compiled import Floats, Integers
from clustering.views.panels import Words

Kind = Literal[
    "markers", "circles", "ellipses", "stencils", "segments", "arrows", "lines", "polygons", "texts", "spots",
    "tooltips",
]  # fmt: skip


@dataclass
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

    kind: Kind
    style: str = ""  # classes from the player's layers.css
    name: str | None = None  # a text: for the legend if these are markers, or for tooltips
    glides: bool = False  # rows move to their new values, and added segments and arrows grow
    on_chart: bool = False
    follows_pointer: bool = False  # shown only on hover, with the pointer's x and y
    sets: str | None = None  # dragging a marker gives the markers' places to this parameter
    # (ys, outlines): corners around (0, 0), as (len(ys), corners, 2). The nearest y's outline is used.
    stencil: tuple[Floats, Floats] | None = None
    stencil_axis: int = 1  # with 0, the nearest x picks the outline instead
    _words: list[Words] = field(default_factory=list)
    _chunks: list[Any] = field(default_factory=list)
    _start: int = 0
    _end: int = 0
    _spans: list[tuple[int, int]] = field(default_factory=list)

    def add(self, rows: Sequence[Any] | np.ndarray) -> None:
        if len(rows):
            self._chunks.append(rows)
            self._end += len(rows)

    def hide(self) -> None:
        self._start = self._end

    def show(self, rows: Sequence[Any] | np.ndarray) -> None:
        self.hide()
        self.add(rows)

    def word(self, words: Words) -> int:
        self._words.append(words)
        return len(self._words) - 1

    def end_frame(self) -> None:
        self._spans.append((self._start, self._end))

    def describe(self) -> dict[str, Any]:
        rows = joined(self._chunks)
        return {name: value for name, value in vars(self).items() if not name.startswith("_")} | {
            "words": self._words,
            "rows": compact(rows) if self.kind == "spots" else rows.astype(np.float64),
            "spans": np.array(self._spans or [(self._start, self._end)], dtype=np.uint32),
        }


def by_cluster(shapes: Floats) -> Floats:
    """One shape for each cluster in turn, as rows for a layer."""
    return np.column_stack([shapes, np.arange(len(shapes))])


def joined(chunks: Sequence[Any]) -> np.ndarray:
    return np.concatenate(chunks) if chunks else np.empty(0, dtype=np.uint8)


def compact(values: Integers) -> Integers:
    return values.astype(np.min_scalar_type(values.max(initial=0)), copy=False)
