"""A table inside a lesson file, column by column, with every value exactly as it was."""

import math
from hashlib import sha256
from typing import Annotated, Literal

import msgspec
import pandas as pd
from msgspec import Meta, Struct
from pandas.api.types import is_float_dtype, is_integer_dtype

from clustering.data.limits import MAX_COLUMNS, MAX_ROWS

Rows = Meta(max_length=MAX_ROWS)


class Decimals(Struct, frozen=True, tag="decimal"):
    name: str
    values: Annotated[list[float | Literal["inf", "-inf"] | None], Rows]


class Integers(Struct, frozen=True, tag="integer"):
    name: str
    values: Annotated[list[Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None], Rows]


class Texts(Struct, frozen=True, tag="text"):
    name: str
    values: Annotated[list[str | None], Rows]


class StoredTable(Struct, frozen=True):
    name: str
    columns: Annotated[tuple[Decimals | Integers | Texts, ...], Meta(min_length=1, max_length=MAX_COLUMNS)]
    has_header: bool = True

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) > 1:
            raise ValueError("columns differ in length")
        if len({column.name for column in self.columns}) < len(self.columns):
            raise ValueError("columns share a name")


def store_table(name: str, table: pd.DataFrame, has_header: bool) -> StoredTable:
    return StoredTable(name, tuple(_store(str(title), column) for title, column in table.items()), has_header)


def restore_table(stored: StoredTable) -> pd.DataFrame:
    return pd.DataFrame({column.name: _restore(column) for column in stored.columns})


def table_id(stored: StoredTable) -> str:
    """An id that is the same whenever this table is opened, so a browser recognises its scenes."""
    return sha256(msgspec.msgpack.encode(stored)).hexdigest()


def _store(name: str, column: pd.Series) -> Decimals | Integers | Texts:
    if not (is_float_dtype(column) or is_integer_dtype(column)):
        column = column.astype("str")
    values = column.astype(object).where(column.notna(), None).tolist()
    if is_float_dtype(column):  # JSON has no infinity
        return Decimals(name, [str(value) if value in (math.inf, -math.inf) else value for value in values])  # type: ignore[misc]
    return Integers(name, values) if is_integer_dtype(column) else Texts(name, values)


def _restore(column: Decimals | Integers | Texts) -> pd.Series:
    if isinstance(column, Decimals):
        return pd.Series(
            [math.nan if value is None else float(value) for value in column.values], dtype=float
        )
    if isinstance(column, Integers):
        return pd.Series(column.values, dtype="Int64" if None in column.values else "int64")
    return pd.Series(column.values, dtype="str")
