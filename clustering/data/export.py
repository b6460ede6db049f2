"""The user's rows with their results, as a CSV file that is safe to open in a spreadsheet."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from pandas.api.types import is_float_dtype, is_integer_dtype
from pyarrow import compute

from clustering.data.names import unique_names
from clustering.data.spelling import AMOUNT

FORMULA = r"[\t\r]|\s*[-+=@＝＋－＠]"
HARMLESS = f"-+|{AMOUNT}|-inf"


def labelled_csv(table: pd.DataFrame, rows: ArrayLike, results: Mapping[str, ArrayLike]) -> bytes:
    """Every row of the table, then the results, which hold one value for each position in `rows`."""
    columns = [_as_fields(column) for _, column in table.items()]
    for values in results.values():
        fields = _as_fields(pd.Series(np.asarray(values))).set_axis(pd.Index(np.asarray(rows)))
        columns.append(fields.reindex(range(len(table)), fill_value=""))
    comma = pa.scalar(",", pa.large_string())
    lines = compute.binary_join_element_wise(*map(pa.array, columns), comma).to_pylist()
    names = [str(name) for name in table.columns]
    header = ",".join(_as_fields(pd.Series(names + unique_names(list(results), taken=names))))
    content = "\n".join([header, *lines, ""])
    # Excel needs the byte-order mark to read UTF-8, and other tools trip over it, so ASCII goes without.
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")


def _as_fields(column: pd.Series) -> pd.Series:
    if is_float_dtype(column) or is_integer_dtype(column):
        # Arrow writes the shortest digits that read back exactly, many times faster than pandas.
        return pd.Series(pa.array(column).cast(pa.large_string()), dtype="str").fillna("")
    cells = column.astype("str").fillna("")
    # A leading apostrophe makes a spreadsheet take the cell as text.
    cells = cells.mask(cells.str.match(FORMULA) & ~cells.str.fullmatch(HARMLESS), "'" + cells)
    return cells.mask(cells.str.contains('[",;\t\r\n]'), '"' + cells.str.replace('"', '""') + '"')
