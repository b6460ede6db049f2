"""Learning vector quantisation: labelled points pull and push prototypes."""

import reprlib
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering import checks
from clustering.algorithms.lvq.classes import check_classes
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.centers import distinct_rows, nearest_center, nearest_to_row
from clustering.errors import InputError
from clustering.pauses import SCALAR_WORK, pause, piece_size

STARTS = ("random", "first")
ORDERS = ("random", "rows")
FEWEST_DEFAULT_DRAWS = 400
MOST_DRAWS = 100_000_000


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
    and away if not. The rule itself is `_learn`, below.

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
    rows = _starting_rows(columns, codes, init, prototypes, start_rng)  # step: placed_*
    pause()
    drawn = _drawn_rows(count, draws, order, draw_rng)

    centers, center_codes, fence = columns.T[rows], codes[rows], _fence(columns)
    yield Placed(rows, centers.copy())
    state = columns, codes, centers, center_codes, float(rate), fence
    most = piece_size(SCALAR_WORK * centers.size)
    for begin, end in pairwise(_step_ends(len(drawn), max_steps)):
        wins, pushes, fenced = np.zeros(len(centers), np.intp), 0, 0
        for first in range(begin, end, most):
            pause()
            pushes, fenced = _learn(*state, drawn[first : min(first + most, end)], wins, pushes, fenced)
        (moved,) = wins.nonzero()
        places = centers.take(moved, axis=0)
        yield Learned(end, drawn.item(end - 1), moved, places, end - begin - pushes, pushes, fenced)

    labels = nearest_center(columns, centers).astype(np.intp)  # step: done
    return LvqResult(labels, centers, names[center_codes], float(np.mean(center_codes[labels] == codes)))


@kernel
def _learn(
    columns: Floats,
    codes: Integers,
    centers: Floats,
    center_codes: Integers,
    rate: float,
    fence: Floats,
    drawn: Integers,
    wins: Integers,
    pushes: int,
    fenced: int,
) -> tuple[int, int]:
    """Moves `centers` and counts each one's `wins`. Adds to the pushes, and to those that hit the fence."""
    for row in drawn:  # step: drawn many
        nearest = nearest_to_row(columns, row, centers)  # step: drawn
        agree = center_codes[nearest] == codes[row]
        outside = False
        for axis in range(len(columns)):
            shift = rate * (columns[axis, row] - centers[nearest, axis])  # step: pulled pushed fenced
            place = centers[nearest, axis] + (shift if agree else -shift)  # step: pulled pushed fenced
            centers[nearest, axis] = min(max(place, fence[0, axis]), fence[1, axis])  # step: fenced
            outside |= centers[nearest, axis] != place
        wins[nearest] += 1
        pushes += not agree
        fenced += outside
    return pushes, fenced


def default_draws(count: int) -> int:
    return max(count, FEWEST_DEFAULT_DRAWS)


def _fence(columns: Floats) -> Floats:
    low, high = columns.min(axis=1), columns.max(axis=1)
    margin = (high - low).max()
    return np.array([low - margin, high + margin])


def _step_ends(draws: int, max_steps: int) -> list[int]:
    """0, then the draws made by the end of each step. Half the steps are single draws, to show the rule."""
    steps = min(draws, max_steps)
    single = steps // 2
    folded = steps - single
    return [*range(single), *(single + (draws - single) * part // folded for part in range(folded + 1))]


def _drawn_rows(count: int, draws: int | None, order: object, rng: np.random.Generator) -> Integers:
    listed = _listed_rows("order", order, ORDERS, count)
    draws = max(default_draws(count), len(listed)) if draws is None else checks.whole_number("draws", draws)
    if draws > max(MOST_DRAWS, count):
        raise InputError("lvq_errors.many_draws", limit=MOST_DRAWS)
    if isinstance(order, str) and order == "rows":
        return np.arange(draws) % count
    drawn = rng.integers(count, size=draws)
    drawn[: len(listed)] = listed[:draws]
    return drawn


def _starting_rows(
    columns: Floats, codes: Integers, init: object, prototypes: int | None, rng: np.random.Generator
) -> Integers:
    """The listed rows, then more: each from the class with the most points for each prototype that it has."""
    listed = _listed_rows("init", init, STARTS, len(codes))
    sizes = np.bincount(codes)
    least = len(listed) or len(sizes)
    wanted = least if prototypes is None else checks.whole_number("prototypes", prototypes)
    if wanted < least:
        key = "lvq_errors.fewer_than_rows" if len(listed) else "lvq_errors.fewer_than_classes"
        raise InputError(key, prototypes=wanted, least=least)
    if wanted == len(listed):
        return listed

    in_order = isinstance(init, str) and init == "first"
    candidates = np.arange(len(codes)) if in_order else rng.permutation(len(codes))
    by_class = candidates[codes[candidates].astype(np.uint16).argsort(kind="stable")]  # a radix sort
    spare = []  # for each class, rows at places where it has no prototype yet
    for code, members in enumerate(np.split(by_class, sizes.cumsum()[:-1])):
        pause()
        own = listed[codes[listed] == code]
        found = distinct_rows(columns, np.concatenate([own, members]), min(wanted, len(codes)))
        spare.append(found[~np.isin(found, own)].tolist())
    if wanted > (most := len(listed) + sum(map(len, spare))):
        raise InputError("lvq_errors.few_points", prototypes=wanted, most=most)

    rows = listed.tolist()
    shares = np.bincount(codes[listed], minlength=len(sizes))
    while len(rows) < wanted:
        load = np.where(shares > 0, sizes / np.maximum(shares, 1), np.inf)
        code = int(np.where(list(map(bool, spare)), load, 0).argmax())
        rows.append(spare[code].pop(0))
        shares[code] += 1
    return np.array(rows)


def _listed_rows(name: str, value: object, options: Sequence[str], count: int) -> Integers:
    """The rows that `value` lists, or none if it is one of the named `options`."""
    if isinstance(value, str) and value in options:
        return np.empty(0, np.intp)
    if (rows := checks.listed_rows(value, count)) is not None and len(rows):
        return rows
    raise InputError(
        "lvq_errors.rows", name=name, options=", ".join(options), last=count - 1, value=reprlib.repr(value)
    )
