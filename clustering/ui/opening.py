"""Where a link or a lesson has the player start."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import uuid4

from clustering.catalog import TABS
from clustering.errors import InputError
from clustering.parameters import Choice, Number, parse_settings
from clustering.tabs.predict import PREDICT
from clustering.teaching.lessons.picture import ZOOM, Zoom

STEP = Number("step", default=0, least=0, most=10_000_000)
TAB = Choice("tab", options=("steps", *(name for name in TABS if name != PREDICT.name)))
POINTS = Choice("points", options=("none",), picks="points")


@dataclass(frozen=True)
class Opening:
    """Where the player starts. It applies each opening once, going by its id."""

    step: int | None = None  # None is the last
    tab: str | None = None  # None leaves it as it is
    points: tuple[int, ...] = ()
    zoom: Zoom | None = None  # None shows all the points
    id: str = field(default_factory=lambda: uuid4().hex)


def parse_opening(query: Mapping[str, str]) -> tuple[Opening, list[InputError]]:
    """What a link says of it, and a problem for each value that is not valid."""
    values, problems = parse_settings([STEP, TAB, POINTS, ZOOM], query)
    points = values.pop("points", ())
    return Opening(**values, points=points[-2:] if isinstance(points, tuple) else ()), problems
