"""The rows to cluster, and how they lie on the screen."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers

MOST_KEYS, REMEMBERED_VALUES = 32, 100_000


@dataclass(frozen=True, eq=False)
class Cloud:
    """The points to cluster. It outlives slider moves, so it caches what is slow to work out."""

    points: Floats  # one column for each of `axes`, perhaps scaled; no columns for k-modes
    axes: tuple[str, ...]
    rows: Integers  # where each point stands in the user's table, from 0
    details: pd.DataFrame  # each point's categories, class and name, as text
    categories: tuple[str, ...] = ()  # these three name columns of `details`
    class_column: str | None = None
    name_column: str | None = None
    scaling: tuple[Floats, Floats] | None = None  # value in the table = point × unit + origin: (origin, unit)
    latitude: int | None = None  # which axis it is, when the two axes are latitude and longitude
    dates: tuple[bool, ...] = ()  # for each axis, whether it counts days since 1970
    is_sample: bool = False
    is_from_file: bool = False  # the user brought it, so defaults aim at the answer and not at teaching
    numbered: bool = False  # print each point's number beside it
    _remembered: dict[str, dict[Hashable, Any]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows)

    def number(self, point: int) -> int:
        """What people call a point: its row in their table, counted from 1."""
        return int(self.rows[point]) + 1

    def remember[Value](self, name: str, key: Hashable, work: Callable[[], Value]) -> Value:
        """The result of `work`, which is kept under `name` for the latest key.

        A small cloud keeps several, since a class shares it and tries different settings.
        """
        known = self._remembered.get(name, {})
        if key not in known:
            value = work()
            most = min(max(REMEMBERED_VALUES // max(self.points.size, 1), 1), MOST_KEYS)
            known = self._remembered[name] = dict(
                [*self._remembered.get(name, {}).items(), (key, value)][-most:]
            )
        found: Value = known[key]
        return found

    def sample(self, size: int) -> Cloud:
        """A fixed random sample of the rows, in their order."""

        def draw() -> Cloud:
            kept = np.sort(np.random.default_rng(0).choice(len(self), size, replace=False))
            return replace(
                self,
                points=self.points[kept],
                rows=self.rows[kept],
                details=self.details.iloc[kept],
                is_sample=True,
            )

        return self.remember(f"sample_of_{size}", None, draw)  # two sides of a comparison may want two sizes

    def unscaled(self, places: Floats) -> Floats:
        return places if self.scaling is None else places * self.scaling[1] + self.scaling[0]

    @cached_property
    def classes(self) -> pd.Categorical:
        """Each point's class, of just those that occur."""
        return pd.Categorical(self.details[self.class_column]).remove_unused_categories()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The numbers, then the categories."""
        numbers = pd.DataFrame(self.points, index=self.details.index, columns=list(self.axes))
        return pd.concat([numbers, self.details[list(self.categories)]], axis=1)

    @cached_property
    def table_with_classes(self) -> pd.DataFrame:
        table = self.table.copy(deep=False)
        table[self.class_column] = self.classes
        return table

    @property
    def is_flat(self) -> bool:
        """Whether the plot shows every column. Regions and contours make sense only then."""
        return len(self.axes) == 2

    @cached_property
    def plane(self) -> tuple[Floats, Floats]:
        """The picture's origin, and its two directions as columns: for wider data, the principal ones."""
        width = len(self.axes)
        if width <= 2:
            return np.zeros(width), np.eye(width, 2)
        mean = self.points.mean(axis=0)
        centered = self.points - mean
        directions = np.linalg.eigh(centered.T @ centered).eigenvectors[:, :-3:-1]
        # A direction's sign is arbitrary, and would otherwise mirror the picture at a small edit.
        return mean, directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])

    def project(self, places: Floats) -> Floats:
        """Where points or centres are drawn."""
        return places if self.is_flat else (places - self.plane[0]) @ self.plane[1]

    @cached_property
    def xy(self) -> Floats:
        return self.project(self.points)

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        """The lowest and the highest x and y."""
        return (self.xy.min(axis=0), self.xy.max(axis=0)) if len(self) else (np.zeros(2), np.full(2, 10.0))


EMPTY = Cloud(np.empty((0, 2)), ("x", "y"), np.empty(0, dtype=int), pd.DataFrame())
