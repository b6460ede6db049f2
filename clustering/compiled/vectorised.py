"""Arithmetic that a compiled loop can do on several points at a time, which it cannot with the usual kind."""

import math
from collections.abc import Callable
from typing import Any, cast

from numba.extending import register_jitable

from clustering.arrays import Floats, Integers

LEAST_EXPONENT = -64.0
LANES = 16  # values that a compiled loop takes in one turn
_HALVINGS = 7
_TAYLOR_TERMS = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


def _in_any_order[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiled into the kernels that call it, and free to regroup its own sums."""
    options = {"forceinline": True, "_nrt": False, "fastmath": {"reassoc", "contract"}}
    return cast(Function, register_jitable(**options)(function))


@_in_any_order
def whole_turns(count: int) -> int:
    """Rounded up to a multiple of `LANES`. A short loop spends half its time on any values left over."""
    return (count + LANES - 1) // LANES * LANES


@_in_any_order
def decay(exponent: float) -> float:
    """`exp` of a number that is not positive, to 13 digits. Below `LEAST_EXPONENT` it is 0."""
    small = max(exponent, LEAST_EXPONENT) / 2**_HALVINGS
    value = 0.0
    for term in _TAYLOR_TERMS:
        value = value * small + term
    for _ in range(_HALVINGS):
        value *= value
    return value if exponent >= LEAST_EXPONENT else 0.0


@_in_any_order
def sum_of(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@_in_any_order
def row_sum(table: Floats, row: int, count: int) -> float:
    """The sum of the first `count` values of a row."""
    total = 0.0
    for i in range(count):
        total += table[row, i]
    return total


@_in_any_order
def labelled_sum(table: Floats, row: int, labels: Integers, label: int, count: int) -> float:
    """`row_sum` of just the values that have this label."""
    total = 0.0
    for i in range(count):
        value = table[row, i]
        total += value if labels[i] == label else 0.0
    return total


@_in_any_order
def row_dot(table: Floats, row: int, other_table: Floats, other_row: int, count: int) -> float:
    """The dot product of the first `count` values of two rows."""
    total = 0.0
    for i in range(count):
        total += table[row, i] * other_table[other_row, i]
    return total
