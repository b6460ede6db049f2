"""What the player plays: frames of point changes and drawing primitives. It knows no algorithm."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from clustering.errors import InputError
from clustering.geometry.compiled import Integers

LOOKS_PER_CLUSTER = 16
NO_CLUSTER = -1
MOST_CHANGES = 25_000_000  # at up to 6 bytes each, this stays within one Streamlit message

Sentence = tuple[str, dict[str, Any]]  # a text's key, and the values for its placeholders


@dataclass(frozen=True)
class Look:
    """One way to draw a point. Its colour is its cluster's, or grey without one."""

    name: str | None = None  # the text for the legend and the tooltip
    shape: Literal["dot", "ring", "square", "diamond", "cross", "outlined"] = "dot"
    scale: float = 1.0
    opacity: float = 1.0
    on_top: bool = False


def point_codes(clusters: Integers | int, looks: Integers | int) -> Integers:
    """A point's cluster and look as one number. 0 is the first look, with no cluster."""
    return (np.asarray(clusters, dtype=np.int32) + 1) * LOOKS_PER_CLUSTER + looks


@dataclass
class Layer:
    """Shapes of one kind, drawn over the points. What it shows stays until it is told otherwise.

    Each shape is a row of numbers:

        markers   x, y, cluster            circles   x, y, radius, cluster
        segments  x0, y0, x1, y1, cluster  polygons  x, y, cluster (one row per corner)
        spots     point                    tooltips  value (one row per point, shown on hover)
    """

    kind: Literal["markers", "circles", "segments", "polygons", "spots", "tooltips"]
    style: str = ""  # a class in the player's style sheet
    name: str | None = None  # a text for tooltips
    glides: bool = False
    sets: str | None = None  # dragging a marker gives the markers' places to this parameter
    _chunks: list[Any] = field(default_factory=list)
    _start: int = 0
    _end: int = 0
    _spans: list[tuple[int, int]] = field(default_factory=list)

    def add(self, rows: Sequence[Any] | np.ndarray) -> None:
        self._chunks.append(rows)
        self._end += len(rows)

    def hide(self) -> None:
        self._start = self._end

    def show(self, rows: Sequence[Any] | np.ndarray) -> None:
        self.hide()
        self.add(rows)

    def end_frame(self) -> None:
        self._spans.append((self._start, self._end))

    def describe(self) -> dict[str, Any]:
        rows = _joined(self._chunks)
        return {
            "kind": self.kind,
            "style": self.style,
            "name": self.name,
            "glides": self.glides,
            "sets": self.sets,
            "rows": _compact(rows) if self.kind == "spots" else rows.astype(np.float64),
            "spans": np.array(self._spans, dtype=np.uint32),
        }


class Timeline:
    """Built frame by frame: change points and layers, then call `frame` to say what happened."""

    def __init__(self, size: int, looks: Sequence[Look] = (Look(),)) -> None:
        self.id = uuid4().hex
        self.size = size
        self.looks = looks
        self.frames: list[dict[str, Any]] = []
        self.steps_per_second = 1.0
        self.edit_frame: int | None = None  # the frame to show while the user places things by hand
        self._layers: list[Layer] = []
        self._shown = point_codes(np.full(size, NO_CLUSTER), 0)
        self._rows: list[Integers] = []
        self._codes: list[Integers] = []
        self._row_count = self._code_count = 0
        self._ends = [(0, 0)]

    def layer(self, layer: Layer) -> Layer:
        """Add a layer above the earlier ones. Call this before the first frame."""
        self._layers.append(layer)
        return layer

    def change(self, rows: Integers, codes: Integers) -> None:
        """Give new codes to some points, in order."""
        self._rows.append(rows)
        self._row_count += len(rows)
        self._shown[rows] = codes
        self._record(codes)

    def paint(self, codes: Integers) -> None:
        """Give a code to every point, as a frame's only change. Just the differences are kept."""
        differs = codes != self._shown
        if np.count_nonzero(differs) > self.size // 3:  # then listing the rows would cost more
            self._shown[:] = codes
            self._record(codes)
        else:
            rows = np.flatnonzero(differs)
            self.change(rows, codes[rows])

    def _record(self, codes: Integers) -> None:
        self._codes.append(codes)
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
        self.frames.append({"says": sentences, "lines": lines, "chapter": chapter, "cursor": cursor})
        self._ends.append((self._row_count, self._code_count))
        for layer in self._layers:
            layer.end_frame()

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "looks": [asdict(look) for look in self.looks],
            "looksPerCluster": LOOKS_PER_CLUSTER,
            "frames": self.frames,
            "stepsPerSecond": self.steps_per_second,
            "editFrame": self.edit_frame,
            "rows": _compact(_joined(self._rows)),
            "codes": _compact(_joined(self._codes)),
            "ends": np.array(self._ends, dtype=np.uint32),
            "layers": [layer.describe() for layer in self._layers],
        }


def _joined(chunks: Sequence[ArrayLike]) -> np.ndarray:
    return np.concatenate(chunks) if chunks else np.empty(0, dtype=np.uint8)


def _compact(values: Integers) -> Integers:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
