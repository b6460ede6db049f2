"""Distances between categories, from how their rows divide among the classes."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clustering.algorithms import checks
from clustering.algorithms.metric import check_p
from clustering.errors import InputError
from clustering.geometry.compiled import Floats
from clustering.geometry.distances import Space

MOST_CLASSES = 200  # each is one more coordinate for every column of categories


@dataclass(frozen=True)
class MinkovDM:
    """Minkowski's terms for a DataFrame's numeric columns, plus VDM for the others.

    `classes` names the class column. Reference: Zhou, *Machine Learning*, section 9.3.
    """

    classes: Hashable
    p: float = 2.0

    def space(self, table: Any) -> Space:
        if not isinstance(table, pd.DataFrame) or self.classes not in table or table.shape[1] < 2:
            raise InputError("metric.needs_classes")
        # VDM is the Minkowski term between two categories' class shares, so those are their coordinates.
        parts = [
            column.to_numpy(float, na_value=np.nan)
            if column.dtype.kind in "iuf"
            else _placed(column, table[self.classes])
            for name, column in table.items()
            if name != self.classes
        ]
        return Space(checks.as_columns(np.column_stack(parts)), check_p(self.p))


def class_counts(values: Any, classes: Any) -> pd.DataFrame:
    """m(u, a, i): a row for each category a, in order of appearance, and a column for each class i."""
    value_codes, kinds = pd.factorize(pd.Series(values), use_na_sentinel=False)
    class_codes, names = pd.factorize(pd.Series(classes))
    if len(value_codes) != len(class_codes) or len(names) == 0:
        raise InputError("metric.needs_classes")
    if len(names) > MOST_CLASSES:
        raise InputError("metric.many_classes", count=len(names), limit=MOST_CLASSES)
    counts = np.zeros((len(kinds), len(names)), dtype=int)
    np.add.at(counts, (value_codes[class_codes >= 0], class_codes[class_codes >= 0]), 1)
    return pd.DataFrame(counts, index=kinds, columns=names)


def vdm(values: Any, classes: Any, p: float = 2.0) -> pd.DataFrame:
    """The value difference metric between every two categories: Σᵢ |m(a,i)/m(a) − m(b,i)/m(b)|ᵖ."""
    counts = class_counts(values, classes)
    shares = _shares(counts)
    terms = np.abs(shares[:, None] - shares[None, :]) ** check_p(p)
    return pd.DataFrame(terms.sum(axis=2), index=counts.index, columns=counts.index)


def _shares(counts: pd.DataFrame) -> Floats:
    shares: Floats = counts.to_numpy() / np.maximum(counts.to_numpy().sum(axis=1, keepdims=True), 1)
    return shares


def _placed(column: pd.Series, classes: pd.Series) -> Floats:
    return _shares(class_counts(column, classes))[pd.factorize(column, use_na_sentinel=False)[0]]
