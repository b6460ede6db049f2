"""What a declaration says."""

import secrets
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from clustering.compiled.jit import interpreting
from clustering.data.cloud import Cloud
from clustering.data.limits import MAX_ROWS
from clustering.data.selection import Needs
from clustering.declaration.exercise import Exercise
from clustering.declaration.memory import linear_memory
from clustering.errors import InputError
from clustering.parameters import Number, Parameter, Values
from clustering.timeline.scene import Scene

if TYPE_CHECKING:  # they refer back to this file
    from clustering.job import Job
    from clustering.tabs.answers import Answer, Question, Tab
    from clustering.tabs.point.subject import Subject
    from clustering.tabs.puzzles import Puzzle

Steps = Generator[Any, None, Any]

MOST_INTERPRETED_ROWS, MOST_INTERPRETED_CELLS = 500, 1000  # no kernel then takes Python more than a moment
INTERPRETING_SECONDS = 2  # a run that takes longer is better compiled

SEED = Number("seed", default=0, least=0, most=999_999_999, rare=True)


def new_seed() -> int:
    """Short enough to read out to a class."""
    return secrets.randbelow(100_000)


def on_points(cloud: Cloud, values: Values) -> Values:
    return {"points": cloud.points, **values}


@dataclass(frozen=True)
class Objective:
    """The number by which runs with another k or another start are compared. Lower is better."""

    name: Literal["sse", "cost", "bic", "height"]  # a text in `locales/choose_k.toml`
    of: Callable[[Any, Values], float]  # from a result and its settings
    effort: float = 1  # roughly how long a run takes, beside one of k-means
    recut: Callable[[Any, int], Any] | None = None  # the result for another k, if that needs no new run


@dataclass(frozen=True, kw_only=True, eq=False)
class DataUse:
    """What a page wants of the data."""

    name: str
    opens_on: Values  # the sample that shows its idea at once: "sample", and perhaps "size" or "noise"
    needs: Needs = Needs.NUMBERS


@dataclass(frozen=True, kw_only=True, eq=False)
class Algorithm[Result = Any, Fact = Any](DataUse):
    """Its texts are in the `text.toml` beside its declaration, and its page is `pages/NAME.py`.

    `Result` is what the generator returns, and `Fact` is what the view keeps with a frame for `explain`.
    """

    name: str = field(init=False)  # the generator's
    generator: Callable[..., Generator[Any, None, Result]]
    family: str  # a text in `locales/page.toml`
    parameters: tuple[Parameter, ...]
    view: Callable[[Steps, Cloud, Values], Scene[Result, Fact]]
    code: Callable[[Values], Sequence[Callable[..., Any]]]  # the functions to show, the book's loop first
    explain: Callable[[Subject[Result, Fact]], Answer] | None = None  # one point's arithmetic at a step
    explain_run: Callable[[Question[Result, Fact]], Answer] | None = None  # until a point is clicked
    explaining_memory: Callable[[Job], int] = lambda job: 0  # beyond a few numbers for each point
    tabs: tuple[Tab, ...] = ()  # of its own
    questions: Callable[[Job, Scene[Result, Fact]], Iterator[Puzzle]] | None = None  # for Predict
    most_rows_to_ask: int = MAX_ROWS
    exercise: Exercise[Result] | None = None  # to work on paper
    finds_clusters: bool = True
    most_rows: Callable[[Values], int] = lambda values: MAX_ROWS
    extra_memory: Callable[[int, int, Values], int] = lambda rows, columns, values: 0  # see `memory`
    arguments: Callable[[Cloud, Values], Values] = on_points  # for the generator, all by name
    # For `cl.show`, if the generator takes more than points: a call's cloud, and any arguments restated.
    from_call: Callable[[Values], tuple[Cloud, Values]] | None = None
    teaching: Callable[[Cloud], Values] = lambda cloud: {}  # other defaults, for the sample that it opens on
    reshuffle: Callable[[Values], Mapping[str, str]] | None = None  # "new random start", besides the seed
    best_start: Mapping[str, str] = field(default_factory=dict)  # settings that make other seeds needless
    objective: Objective | None = None  # of an algorithm with a k
    extra_columns: Callable[[Result], dict[str, np.ndarray]] = lambda result: {}  # to go with `cluster`
    can_interpret: bool = False  # its kernels give the same as Python: see `tests/test_interpreting.py`
    topics: tuple[str, ...] = ()  # other topics whose texts its view uses
    textbook: dict[str, str] = field(default_factory=dict)  # a link to its example in Zhou's chapter 9

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.generator.__name__)

    def steps(self, cloud: Cloud, values: Values) -> Steps:
        if len(cloud) > (limit := self.most_rows(values)):
            raise InputError("settings.too_many_rows", rows=len(cloud), limit=limit)
        return self.generator(**self.arguments(cloud, values))

    def scene(
        self, cloud: Cloud, values: Values, watched: Callable[[Steps], Steps] = iter
    ) -> Scene[Result, Fact]:
        return self.view(watched(self.steps(cloud, values)), cloud, values)

    def without_compiling(self, cloud: Cloud) -> AbstractContextManager[None]:
        """Inside it, a small run does not wait for the compiler. Somebody else must then do the compiling."""
        is_small = len(cloud) <= MOST_INTERPRETED_ROWS and cloud.points.size <= MOST_INTERPRETED_CELLS
        return interpreting(INTERPRETING_SECONDS) if self.can_interpret and is_small else nullcontext()

    def memory(self, rows: int, columns: int, values: Values) -> int:
        """About the most bytes that making and packing a scene take at once, besides the cloud itself."""
        if rows > self.most_rows(values):  # it is refused at once
            return 0
        return linear_memory(rows, columns) + self.extra_memory(rows, columns, values)

    def complete(self, cloud: Cloud, chosen: Values) -> Values:
        """The chosen values, and a first value for every other parameter. Suggestions may use the rest."""
        values = {each.name: each.default for each in self.parameters} | {**self.teaching(cloud), **chosen}
        for each in sorted(self.parameters, key=lambda each: each.default is None):
            if each.suggest and each.name not in chosen:
                values[each.name] = each.suggestion(cloud, values)
        return values
