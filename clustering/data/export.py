"""The user's rows with their results, as a CSV file that is safe to open in a spreadsheet."""

import codecs
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from pandas.api.types import is_float_dtype, is_integer_dtype
from pyarrow import compute

from clustering.data.names import unique_names
from clustering.data.spelling import AMOUNT

PLAIN = r"-?[0-9]+(?:\.[0-9]+)?|\w*"  # most cells are like this, and need no closer look
FORMULA = r"[\t\r]|\s*[-+=@＝＋－＠]"
HARMLESS = f"-+|{AMOUNT}|-inf"


def labelled_csv(table: pd.DataFrame, rows: ArrayLike, results: Mapping[str, ArrayLike]) -> bytes:
    """Every row of the table, then the results, which hold one value for each position in `rows`."""
    columns = [column for _, column in table.items()]
    for values in results.values():
        column = pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values)), index=np.asarray(rows))
        columns.append(column.reindex(range(len(table))))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works without the GIL
        fields = list(pool.map(_as_fields, columns))
    names = [str(name) for name in table.columns]
    header = ",".join(_as_fields(pd.Series(names + unique_names(list(results), taken=names))))
    content = b"\n".join([header.encode(), *_joined(fields), b""])
    # Excel needs the byte-order mark to read UTF-8, and other tools trip over it, so ASCII goes without.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _joined(fields: list[pd.Series]) -> list[pa.Buffer]:
    """Runs of lines, each as one piece: a Python string for each line would cost more than all the rest."""
    comma, line_end = (pa.scalar(mark, pa.large_string()) for mark in ",\n")
    lines = compute.binary_join_element_wise(*map(pa.chunked_array, fields), comma)
    runs = (pa.LargeListArray.from_arrays([0, len(run)], run) for run in lines.chunks if len(run))
    return [compute.binary_join(run, line_end)[0].as_buffer() for run in runs]


def _as_fields(column: pd.Series) -> pd.Series:
    if is_float_dtype(column) or is_integer_dtype(column):
        # Arrow writes the shortest digits that read back exactly, many times faster than pandas.
        return pd.Series(pa.array(column).cast(pa.large_string()), dtype="str").fillna("")
    cells = column.astype("str").fillna("").reset_index(drop=True)
    is_plain = cells.str.fullmatch(PLAIN)
    return cells if is_plain.all() else cells.where(is_plain, _escaped(cells[~is_plain]))


def _escaped(cells: pd.Series) -> pd.Series:
    # A leading apostrophe makes a spreadsheet take the cell as text.
    cells = cells.mask(cells.str.match(FORMULA) & ~cells.str.fullmatch(HARMLESS), "'" + cells)
    return cells.mask(cells.str.contains('[",;\t\r\n]'), '"' + cells.str.replace('"', '""') + '"')
