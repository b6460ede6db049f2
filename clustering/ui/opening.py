"""Where a link or a lesson has the player start."""

from dataclasses import dataclass, field
from uuid import uuid4


@dataclass(frozen=True)
class Opening:
    """The player obeys each one once, and knows it by its id."""

    step: int | None = None  # None is the last
    tab: str | None = None  # None leaves it as it is
    points: tuple[int, ...] = ()
    id: str = field(default_factory=lambda: uuid4().hex)
