"""The rows that the prototypes start on, and the rows that are drawn."""

import reprlib
from collections.abc import Sequence

import numpy as np

from clustering import checks
from clustering.arrays import Floats, Integers
from clustering.distances.centers import distinct_rows
from clustering.errors import InputError
from clustering.pauses import pause

STARTS = ("random", "first")
ORDERS = ("random", "rows")
FEWEST_DEFAULT_DRAWS = 400
MOST_DRAWS = 100_000_000


def default_draws(count: int) -> int:
    return max(count, FEWEST_DEFAULT_DRAWS)


def drawn_rows(count: int, draws: int | None, order: object, rng: np.random.Generator) -> Integers:
    listed = rows_in("order", order, ORDERS, count)
    draws = max(default_draws(count), len(listed)) if draws is None else checks.whole_number("draws", draws)
    if draws > max(MOST_DRAWS, count):
        raise InputError("lvq_errors.many_draws", limit=MOST_DRAWS)
    if isinstance(order, str) and order == "rows":
        return np.arange(draws) % count
    drawn = rng.integers(count, size=draws)
    drawn[: len(listed)] = listed[:draws]
    return drawn


def starting_rows(
    columns: Floats, codes: Integers, init: object, prototypes: int | None, rng: np.random.Generator
) -> Integers:
    """The listed rows, then more: each from the class with the most points for each prototype that it has."""
    listed = rows_in("init", init, STARTS, len(codes))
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


def rows_in(name: str, value: object, options: Sequence[str], count: int) -> Integers:
    """The rows that `value` lists, or none if it is one of the named `options`."""
    if isinstance(value, str) and value in options:
        return np.empty(0, np.intp)
    if (rows := checks.listed_rows(value, count)) is not None and len(rows):
        return rows
    raise InputError(
        "lvq_errors.rows", name=name, options=", ".join(options), last=count - 1, value=reprlib.repr(value)
    )
