"""What the reader of each format gives."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TEXT = pa.large_string()


@dataclass(frozen=True)
class Grid:
    """A table before its columns are named and its numbers read."""

    columns: list[pa.ChunkedArray]  # `TEXT`, or numbers from a binary format
    names: list[str] | None
    categories: frozenset[int] = frozenset()  # the columns that the file declares not to be numbers
    classes: int | None = None  # the column that it declares to be the class


def raw_text(column: pa.ChunkedArray) -> list[NDArray[np.uint8]]:
    """The bytes of a column's cells, in pieces. Searching them is far quicker than going cell by cell."""
    return [np.frombuffer(chunk.buffers()[-1] or b"", np.uint8) for chunk in column.chunks]
