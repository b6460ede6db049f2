"""Distances between categories, from how their rows divide among the classes."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clustering import checks
from clustering.arrays import Floats
from clustering.distances.metric import check_p
from clustering.distances.space import Space
from clustering.errors import InputError

MOST_CLASSES = 200  # each is one more coordinate for every column of categories
MOST_CATEGORIES = 5000  # for `vdm`, whose answer is a square table of them


@dataclass(frozen=True)
class MinkovDM:
    """Minkowski's terms for a DataFrame's numeric columns, plus VDM for the others.

    `classes` names the class column. Reference: Zhou, *Machine Learning*, section 9.3.
    """

    classes: Hashable
    p: float = 2.0

    def space(self, table: Any) -> Space:
        if not isinstance(table, pd.DataFrame) or list(table).count(self.classes) != 1 or table.shape[1] < 2:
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
    if any(
        np.asarray(column, dtype=object).ndim != 1
        for column in (values, classes)
        if not isinstance(column, pd.Series)
    ):
        raise InputError("metric.needs_classes")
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
    counts, p = class_counts(values, classes), check_p(p)
    if p == np.inf:
        raise InputError("metric.endless_p")
    if len(counts) > MOST_CATEGORIES:
        raise InputError("metric.many_categories", count=len(counts), limit=MOST_CATEGORIES)
    total = np.zeros((len(counts), len(counts)))
    for shares in class_shares(counts).T:
        total += np.abs(shares[:, None] - shares) ** p
    return pd.DataFrame(total, index=counts.index, columns=counts.index)


def class_shares(counts: pd.DataFrame) -> Floats:
    """m(u, a, i) / m(u, a), from `class_counts`. A category with no classified row has no shares."""
    shares: Floats = counts.to_numpy() / np.maximum(counts.to_numpy().sum(axis=1, keepdims=True), 1)
    return shares


def _placed(column: pd.Series, classes: pd.Series) -> Floats:
    return class_shares(class_counts(column, classes))[pd.factorize(column, use_na_sentinel=False)[0]]
