"""Learning vector quantisation: labelled points pull and push prototypes."""

import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering import checks
from clustering.algorithms.lvq.classes import check_classes
from clustering.algorithms.lvq.kernels import fence_around, keep_inside, move
from clustering.algorithms.lvq.rows import drawn_rows, starting_rows
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.centers import nearest_center, nearest_to_row
from clustering.errors import InputError
from clustering.pauses import SCALAR_WORK, pause, piece_size


@dataclass(frozen=True, slots=True)
class Placed:
    """Each prototype starts on a point, and takes that point's class for good."""

    rows: Integers
    centers: Floats


@dataclass(frozen=True, slots=True)
class Learned:
    """One draw, or several folded together. The change is `centers[moved] = places`."""

    draws: int  # so far
    row: int  # the point drawn last
    moved: Integers
    places: Floats
    pulls: int
    pushes: int
    fenced: int  # pushes that the fence cut short


@dataclass(frozen=True, slots=True)
class LvqResult:
    labels: Integers  # each point's nearest prototype; a prototype may have no points
    centers: Floats
    center_classes: NDArray[Any]
    accuracy: float  # the share of the points whose nearest prototype has their class


def lvq(
    points: ArrayLike,
    classes: Iterable[Any],
    *,
    init: str | Sequence[int] | Integers = "random",
    prototypes: int | None = None,
    rate: float = 0.1,
    draws: int | None = None,
    order: str | Sequence[int] | Integers = "random",
    seed: int = 0,
    max_steps: int = 1000,
) -> Generator[Placed | Learned, None, LvqResult]:
    """Draw a point x, and move the nearest prototype p by `rate`·(x − p): toward x if their classes agree,
    and away if not. The rule itself is `learn`, below.

    Prototypes start on "random" points of each class, on the "first" ones, or on a list of rows. There is one
    for each class or listed row, unless `prototypes` asks for more. `order` draws at "random", goes through
    the "rows" again and again, or lists rows to draw before the random ones. `draws` is by default the number
    of points, and at least 400. Past `max_steps`, the early draws stay single and the later ones fold.

    Unlike the textbook's, a push stops at a fence: the points' bounding box, widened all round by its longest
    side. Where classes overlap, pushes can outweigh pulls and would go on for ever.

    Reference: Kohonen's LVQ1; Zhou, *Machine Learning*, section 9.4.2.
    Cost: O(q·d) time a draw for q prototypes, and O(n·d + draws) memory.
    Ties: the lowest prototype wins. Distances that differ only by the rounding of the coordinates are tied.
    """
    columns = checks.as_columns(points)
    count = columns.shape[1]
    codes, names = check_classes(classes, count)
    if isinstance(rate, bool) or not isinstance(rate, Real) or not 0 < float(rate) <= 1:
        raise InputError("lvq_errors.rate", value=reprlib.repr(rate))
    max_steps = checks.whole_number("max_steps", max_steps)
    # Separate streams, so that more prototypes still meet the same draws.
    start_rng, draw_rng = checks.random_source(seed).spawn(2)
    rows = starting_rows(columns, codes, init, prototypes, start_rng)  # step: placed_*
    pause()
    drawn = drawn_rows(count, draws, order, draw_rng)

    centers, center_codes = columns.T[rows], codes[rows]
    yield Placed(rows, centers.copy())
    learn_from = partial(learn, columns, codes, centers, center_codes, float(rate), fence_around(columns))
    yield from _in_steps(learn_from, drawn, centers, max_steps)

    labels = nearest_center(columns, centers).astype(np.intp)  # step: done
    return LvqResult(labels, centers, names[center_codes], float(np.mean(center_codes[labels] == codes)))


@kernel
def learn(
    columns: Floats,
    classes: Integers,
    centers: Floats,
    center_classes: Integers,
    rate: float,
    fence: Floats,
    drawn: Integers,
    wins: Integers,
) -> tuple[int, int]:
    """Moves `centers`, and adds to each one's `wins`. Returns the pushes, and how many hit the fence."""
    pushes = fenced = 0
    for x in drawn:  # step: drawn many
        p = nearest_to_row(columns, x, centers)  # step: drawn
        if center_classes[p] == classes[x]:
            move(centers, p, rate, columns, x)  # step: pulled
        else:
            move(centers, p, -rate, columns, x)  # step: pushed fenced
            fenced += keep_inside(fence, centers, p)  # step: fenced
            pushes += 1
        wins[p] += 1
    return pushes, fenced


def _in_steps(
    learn_from: Callable[[Integers, Integers], tuple[int, int]], drawn: Integers, centers: Floats, most: int
) -> Iterator[Learned]:
    """Learn from the draws in at most `most` steps, pausing inside a long one."""
    piece = piece_size(SCALAR_WORK * centers.size)
    for begin, end in pairwise(_step_ends(len(drawn), most)):
        wins, pushes, fenced = np.zeros(len(centers), np.intp), 0, 0
        for first in range(begin, end, piece):
            pause()
            more_pushes, more_fenced = learn_from(drawn[first : min(first + piece, end)], wins)
            pushes, fenced = pushes + more_pushes, fenced + more_fenced
        (moved,) = wins.nonzero()
        places = centers.take(moved, axis=0)
        yield Learned(end, drawn.item(end - 1), moved, places, end - begin - pushes, pushes, fenced)


def _step_ends(draws: int, max_steps: int) -> list[int]:
    """0, then the draws made by the end of each step. Half the steps are single draws, to show the rule."""
    steps = min(draws, max_steps)
    single = steps // 2
    folded = steps - single
    return [*range(single), *(single + (draws - single) * part // folded for part in range(folded + 1))]
