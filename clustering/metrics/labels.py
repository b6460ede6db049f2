"""Cluster labels and classes, of any type, as small whole numbers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.arrays import Integers, Mask
from clustering.checks import is_missing
from clustering.errors import InputError
from clustering.steps import NO_CLUSTER

MISSING = -1


class Coded(NamedTuple):
    codes: Integers  # by row: its place in `names`, or MISSING
    names: NDArray[Any]  # the distinct values, sorted


def noise_share(labels: ArrayLike) -> float:
    """The fraction of the points that are labelled -1."""
    return share_of_noise(code_labels(labels))


def share_of_noise(labels: Coded) -> float:
    return float(is_noise(labels.names)[labels.codes].mean())


def is_noise(names: NDArray[Any]) -> Mask:
    return np.asarray(names == NO_CLUSTER)


def code_labels(labels: ArrayLike) -> Coded:
    coded = code(labels, "labels")
    if len(coded.codes) == 0:
        raise InputError("indices_errors.no_labels")
    if coded.codes.min() == MISSING:
        raise InputError("indices_errors.missing_label", row=coded.codes.argmin() + 1)
    return coded


def check_length(labels: Coded, name: str, rows: int) -> None:
    if len(labels.codes) != rows:
        raise InputError("indices_errors.lengths", labels=len(labels.codes), name=name, rows=rows)


def code(values: Any, name: str) -> Coded:
    try:
        if hasattr(values, "factorize"):  # a pandas column, which knows its own missing values
            codes, names = values.factorize()
            return _sorted(codes, np.asarray(names))
        if isinstance(values, np.ma.MaskedArray):
            values = values.tolist()  # with None for a masked cell
        array = np.asarray(values)
        if array.ndim == 1:
            # NumPy would spell a NaN among texts as "nan", so those are read again as objects.
            return _code_objects(np.asarray(values, object)) if array.dtype.kind in "OSU" else _code(array)
    except TypeError, ValueError:
        pass
    raise InputError("indices_errors.not_a_list", name=name)


def _code(values: NDArray[Any]) -> Coded:
    if (
        values.dtype.kind in "iu"
        and len(values)
        and values.min() >= NO_CLUSTER
        and values.max() < len(values)
    ):
        slots = values.astype(np.intp) - NO_CLUSTER  # the usual labels, which need no sorting
        used = np.bincount(slots) > 0
        return Coded((np.cumsum(used) - 1)[slots], np.flatnonzero(used) + NO_CLUSTER)
    known = values == values
    codes = np.full(len(values), MISSING)
    names, codes[known] = np.unique(values[known], return_inverse=True)
    return Coded(codes, names)


def _code_objects(values: NDArray[Any]) -> Coded:
    names = [value for value in dict.fromkeys(values) if not is_missing(value)]
    places = {name: place for place, name in enumerate(names)}
    codes = np.array([places.get(value, MISSING) for value in values], np.intp)
    return _sorted(codes, np.fromiter(names, object))


def _sorted(codes: Integers, names: NDArray[Any]) -> Coded:
    try:
        order = np.argsort(names)
    except TypeError:  # numbers among texts
        order = np.argsort(names.astype(str))
    return Coded(np.append(np.argsort(order), MISSING)[codes], names[order])
