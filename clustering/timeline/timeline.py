"""What the player plays: frames of point changes and drawing primitives. It knows no algorithm.

A run that grows past `MOST_BYTES` is folded as it goes: only every second, fourth, eighth… step keeps its
frame, which takes over the changes of the steps before it. The first frame and the latest always stay.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, TypedDict
from uuid import uuid4

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.locales import Sentence
from clustering.pauses import pause
from clustering.timeline.changes import Change, combine
from clustering.timeline.layers import Layer, compact, joined
from clustering.timeline.panels import Table

LOOKS_PER_CLUSTER = 16
BLEND_LEVELS = 6
MANY_POINTS = 20_000  # their changes are worth storing in the smallest type
MOST_BYTES = 36_000_000  # packed for the browser
FOLDED_SHARE = 0.75  # of that, which a fold leaves at most, so that the next one is some way off
FRAME_BYTES = 350  # as JSON, roughly
FACT_SHARE = 0.25  # facts are not sent, but they fill the memory

Caption = tuple[Sequence[Sentence], Sequence[int], bool, tuple[float, float] | None]  # what `frame` takes
type PackedLayer = dict[str, Any]  # from `Layer.describe`


@dataclass(frozen=True)
class Look:
    """One way to draw a point. Its colour is its cluster's, or grey without one."""

    name: str | None = None  # the text for the legend and the tooltip
    shape: Literal["dot", "ring", "square", "diamond", "cross", "outlined"] = "dot"
    scale: float = 1.0
    opacity: float = 1.0
    on_top: bool = False


class Frame(TypedDict):
    says: Sequence[Sentence]
    lines: Sequence[int]
    chapter: bool
    cursor: tuple[float, float] | None
    table: int | None


class Blend(TypedDict):
    clusters: int  # codes for clusters past these are blends, unless this is 0
    levels: int


class PackedTimeline(TypedDict):
    """A timeline as the player gets it."""

    looks: Sequence[Look]
    looksPerCluster: int
    frames: list[Frame]
    stepsPerSecond: float
    editFrame: int | None
    classNames: Sequence[str]
    blend: Blend
    tables: list[Table]
    tableShare: float
    rows: Integers  # the points that change. A frame that lists none, but has codes, changes them all.
    codes: Integers
    largestCode: int
    ends: Integers  # of each frame's rows and codes, after a first (0, 0)
    layers: list[PackedLayer]


def point_codes(clusters: Integers | int, looks: Integers | int) -> Integers:
    """A point's cluster and look as one number. 0 is the first look, with no cluster.

    A cluster that the result does not have (one that is later merged away) gets a colour too.
    """
    return (np.asarray(clusters, dtype=np.int32) + 1) * LOOKS_PER_CLUSTER + looks


class Timeline[Fact = Any]:
    """Built frame by frame: change points and layers, then call `frame` to say what happened."""

    def __init__(self, size: int, looks: Sequence[Look] = (Look(),)) -> None:
        self.id = uuid4().hex
        self.size = size
        self.looks = looks
        self.frames: list[Frame] = []
        self.steps_per_second = 1.0
        self.edit_frame: int | None = None  # the frame to show while the user places things by hand
        self.table_share = 0.4  # of the plot's width, if there are tables
        # The classes' names, when colours stand for the user's classes in place of clusters.
        self.class_names: Sequence[str] = ()
        self._blended = 0
        self._tables: list[Table] = []
        self._facts: list[Fact | None] = []
        self.fact: Fact | None = None  # kept with each frame, to explain a point there. It is not sent.
        self._table: int | None = None
        self._layers: list[Layer] = []
        self._shown = np.zeros(size, np.int32)
        self._changes: list[Change] = []
        self._change_ends: list[int] = []
        self._row_count = self._code_count = 0
        self._ends = [(0, 0)]
        self._steps: list[int] = []  # the number that each frame would have, had none been folded
        self._step_count, self._stride = 0, 1
        self._code_bytes = 1
        self._side_bytes = 0.0  # of the tables and the facts

    def layer(self, layer: Layer) -> Layer:
        """Add a layer above the earlier ones. Call this before the first frame."""
        self._layers.append(layer)
        return layer

    def table(self, table: Table | None) -> None:
        """Show this table from now on, or none."""
        self._table = None if table is None else len(self._tables)
        self._tables += filter(None, [table])
        self._side_bytes += _table_bytes(table) if table else 0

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
        self._code_bytes = max(self._code_bytes, min(codes.itemsize, 4))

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
        if not self._facts or self.fact is not self._facts[-1]:
            self._side_bytes += _fact_bytes(self.fact)
        self._facts.append(self.fact)
        self._ends.append((self._row_count, self._code_count))
        for layer in self._layers:
            layer.end_frame()
        self._count_steps(1)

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
        self._count_steps(len(captions))

    @property
    def is_folded(self) -> bool:
        return len(self.frames) < self._step_count

    def _count_steps(self, count: int) -> None:
        self._steps += range(self._step_count, self._step_count + count)
        self._step_count += count
        if self._packed_bytes() > MOST_BYTES:
            self._fold()

    def _packed_bytes(self) -> float:
        row_bytes = 2 if self.size <= 2**16 else 4
        points = self._row_count * row_bytes + self._code_count * self._code_bytes
        shapes = sum([layer.packed_bytes() for layer in self._layers])
        return points + shapes + self._side_bytes + FRAME_BYTES * len(self.frames)

    def _fold(self) -> None:
        """Thin out the frames added since the last fold, and if that is not enough, all of them."""
        while True:
            always = (self.edit_frame, len(self.frames) - 1)
            kept = [at for at, step in enumerate(self._steps) if step % self._stride == 0 or at in always]
            if len(kept) < len(self.frames):
                self._keep_frames(kept)
            if self._packed_bytes() <= FOLDED_SHARE * MOST_BYTES or self._stride >= self._step_count:
                return
            self._stride *= 2

    def _keep_frames(self, kept: list[int]) -> None:
        """Each of these frames takes over the changes of those that are dropped before it."""
        changes, self._changes, self._ends = self._changes, [], [(0, 0)]
        self._row_count = self._code_count = 0
        codes = np.zeros(self.size, np.int32)
        for begin, end in pairwise([0, *(self._change_ends[frame] for frame in kept)]):
            pause()
            rows, new_codes = combine(changes[begin:end], codes)
            self._row_count += 0 if rows is None else len(rows)
            self._record(rows, new_codes)
            self._ends.append((self._row_count, self._code_count))
        self._change_ends = list(range(1, len(kept) + 1))

        for before, frame in pairwise([-1, *kept]):
            self.frames[frame]["chapter"] = any(
                each["chapter"] for each in self.frames[before + 1 : frame + 1]
            )
        self.frames = [self.frames[frame] for frame in kept]
        self._steps = [self._steps[frame] for frame in kept]
        self._facts = [self._facts[frame] for frame in kept]
        if self.edit_frame is not None:
            self.edit_frame = bisect_left(kept, self.edit_frame)
        for layer in self._layers:
            pause()
            layer.keep_frames(kept)
        self._drop_unused_tables()
        facts = {id(fact): fact for fact in self._facts}.values()
        self._side_bytes = sum(map(_table_bytes, self._tables)) + sum(map(_fact_bytes, facts))

    def _drop_unused_tables(self) -> None:
        used = sorted({frame["table"] for frame in self.frames if frame["table"] is not None})
        new_numbers: dict[int | None, int] = {old: new for new, old in enumerate(used)}
        self._tables = [self._tables[old] for old in used]
        for frame in self.frames:
            frame["table"] = new_numbers.get(frame["table"])
        self._table = self.frames[-1]["table"]

    def _frames_to_send(self) -> list[Frame]:
        """A frame that stands for several steps says so, and the last one says it of the whole run."""
        if not self.is_folded:
            return self.frames
        notes: list[list[Sentence]] = [
            [("player.steps_folded", {"count": step - before})] if step - before > 1 else []
            for before, step in pairwise([-1, *self._steps[:-1]])
        ]
        notes.append([("player.run_folded", {"steps": self._step_count - 1, "shown": len(self.frames) - 1})])
        return [
            frame | {"says": (*frame["says"], *note)} for frame, note in zip(self.frames, notes, strict=True)
        ]

    def fact_at(self, frame: int) -> Fact | None:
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

    def describe(self) -> PackedTimeline:
        codes = compact(joined([codes for _, codes in self._changes]))
        return {
            "looks": self.looks,
            "looksPerCluster": LOOKS_PER_CLUSTER,
            "frames": self._frames_to_send(),
            "stepsPerSecond": self.steps_per_second,
            "editFrame": self.edit_frame,
            "classNames": self.class_names,
            "blend": {"clusters": self._blended, "levels": BLEND_LEVELS},
            "tables": self._tables,
            "tableShare": self.table_share,
            "rows": compact(joined([rows for rows, _ in self._changes if rows is not None])),
            "codes": codes,
            "largestCode": int(codes.max(initial=0)),
            "ends": np.array(self._ends, dtype=np.uint32),
            "layers": [layer.describe() for layer in self._layers],
        }


def _table_bytes(table: Table) -> int:
    """As JSON, a row is about as long as its `repr`. The last one stands for them all."""
    return len(table.rows) * len(repr(table.rows[-1:]).encode()) + len(repr(table.header).encode())


def _fact_bytes(fact: object) -> float:
    return FACT_SHARE * fact.nbytes if isinstance(fact, np.ndarray) else 0
