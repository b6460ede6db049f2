"""The points on screen."""

from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

from clustering.geometry.compiled import Floats, Integers
from clustering.geometry.k_distance import KDistances


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points to cluster and draw. It outlives slider moves, so it keeps what is slow to work out."""

    points: Floats
    axes: tuple[str, ...]
    rows: Integers  # where each point stands in the user's table, from 0
    numbered: bool = False  # print each point's number beside it
    id: str = field(default_factory=lambda: uuid4().hex)

    def __len__(self) -> int:
        return len(self.points)

    def number(self, point: int) -> int:
        """What people call a point: its row in their table, counted from 1."""
        return int(self.rows[point]) + 1

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        return self.points.min(axis=0), self.points.max(axis=0)

    @cached_property
    def k_distances(self) -> KDistances:
        return KDistances(self.points)
