"""The class labels that come with labelled points."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import Integers
from clustering.checks import is_missing
from clustering.errors import InputError

MOST_CLASSES = 1000


class Classes(NamedTuple):
    """Classes are numbered as they first appear, so what they are called makes no difference."""

    codes: Integers  # each point's
    names: NDArray[Any]  # each class's label


def check_classes(classes: Iterable[Any], count: int) -> Classes:
    """One label of any hashable kind for each of `count` points."""
    try:
        labels = list(classes.tolist() if hasattr(classes, "tolist") else classes)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(labels))}
    except TypeError:
        raise InputError("lvq_errors.one_class_each", count=count) from None
    if len(labels) != count or isinstance(classes, str):
        raise InputError("lvq_errors.one_class_each", count=count)

    codes = np.fromiter(map(numbers.__getitem__, labels), np.intp, count)
    for name, number in numbers.items():
        if is_missing(name):
            raise InputError("lvq_errors.missing_class", row=int((codes == number).argmax()) + 1)
    if len(numbers) > MOST_CLASSES:
        raise InputError("lvq_errors.many_classes", count=len(numbers), limit=MOST_CLASSES)

    # NumPy would turn a mixture into text, and tuples into a table.
    is_plain = set(map(type, numbers)) in ({str}, {int}, {float}, {bool})
    return Classes(codes, np.array(list(numbers)) if is_plain else np.fromiter(numbers, object))
