"""Drawing on a table: adding, erasing and moving its rows. Each gives a new table and leaves the old one.

Rows keep their index labels through an edit, so that they can be recognised afterwards.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_integer_dtype, is_numeric_dtype

from clustering.arrays import Floats
from clustering.data.limits import check_shape


def add_rows(
    table: pd.DataFrame, axes: Sequence[str], places: Floats, classes: str, label: str
) -> pd.DataFrame:
    """New rows at these places, with `label` in the `classes` column and nothing in the others."""
    check_shape(len(table) + len(places), table.shape[1])
    first = table.index.max() + 1 if len(table) else 0
    rows = pd.RangeIndex(first, first + len(places))
    # With a gap in it, a plain column of whole numbers would turn into floats and lose digits.
    with_gaps = {name: "Int64" for name in table if is_integer_dtype(table[name])}
    with_gaps |= {name: "boolean" for name in table if is_bool_dtype(table[name])}
    grown = move_rows(table.astype(with_gaps).reindex(table.index.append(rows)), axes, rows, places)
    labels = grown[classes] if classes in grown else pd.Series(index=grown.index, dtype="Int64")
    is_whole = label.isascii() and label.isdigit() and len(label) < 16
    if is_whole and is_numeric_dtype(labels) and not is_bool_dtype(labels):
        grown[classes] = labels.mask(grown.index >= first, int(label))
    else:
        grown[classes] = labels.astype("str").mask(grown.index >= first, label)
    return grown


def move_rows(table: pd.DataFrame, axes: Sequence[str], rows: pd.Index, places: Floats) -> pd.DataFrame:
    moved = table.copy(deep=False)
    for name, values in zip(axes, places.T, strict=True):
        if is_numeric_dtype(table[name]):
            moved[name] = table[name].astype(np.float64)
            moved.loc[rows, name] = values
        else:  # numbers among stray text
            moved.loc[rows, name] = values.astype(str)
    return moved
