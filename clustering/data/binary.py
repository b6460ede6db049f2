"""Parquet, NumPy's .npy and MATLAB's .mat. Sizes are checked before the values are read."""

import io
import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute
lazy from pyarrow import parquet
lazy from scipy import io as matlab
lazy from scipy import sparse

from clustering.data.grid import TEXT, Grid
from clustering.data.limits import check_bytes, check_shape
from clustering.errors import InputError

PARQUET, NPY = b"PAR1\x15", b"\x93NUMPY"
MAT, MAT_HDF5 = (b"\0\1IM", b"\1\0MI"), b"\0\2IM"  # the version and byte order, at byte 124
MAT_NUMBERS = ("double", "single", "int", "uint", "logical", "sparse")
DELTA = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}


class Stored(NamedTuple):
    grid: Grid
    name: str | None = None  # of the variable, in a .mat file
    all_names: tuple[str, ...] = ()


def is_binary_table(data: bytes) -> bool:
    return data.startswith((PARQUET, NPY)) or data[124:128] in (*MAT, MAT_HDF5)


def read_binary_table(data: bytes, variable: str | None) -> Stored:
    if data.startswith(PARQUET):
        return Stored(_read_parquet(data))
    if data.startswith(NPY):
        return Stored(_read_npy(data))
    return _read_mat(data, variable)


def _read_parquet(data: bytes) -> Grid:
    file = parquet.ParquetFile(pa.BufferReader(data))
    about, schema = file.metadata, file.schema_arrow
    check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups))
    for field in schema:
        if pa.types.is_nested(field.type) or pa.types.is_fixed_size_binary(field.type):
            raise InputError("reading.bad_column", name=field.name[:60])
    # A text that is stored once can fill any number of cells, so it is measured before it is copied out.
    # Arrow cannot do that for the delta encodings, which are left to the limit on memory.
    places = range(len(schema))
    measurable = [at for at in places if all(DELTA.isdisjoint(each.column(at).encodings) for each in groups)]
    table = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=measurable).read(use_threads=False)
    check_bytes(sum(_unpacked_size(chunk) for column in table.columns for chunk in column.chunks))
    names = ["" if name.startswith("__index_level_") else name for name in schema.names]  # pandas's index
    categories = frozenset(at for at, field in enumerate(schema) if pa.types.is_dictionary(field.type))
    return Grid(list(map(_plain, table.columns, schema.names, strict=True)), names, categories)


def _unpacked_size(cells: pa.Array) -> int:
    if not pa.types.is_dictionary(cells.type):
        return int(cells.nbytes)
    return int(compute.sum(compute.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py())


def _read_npy(data: bytes) -> Grid:
    file, npy = io.BytesIO(data), np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, kind = read_header(file)
    if kind.hasobject:
        raise InputError("reading.pickled")
    _check_matrix(shape)
    check_bytes(math.prod(shape) * kind.itemsize)
    return _from_array(np.load(io.BytesIO(data), allow_pickle=False))


def _read_mat(data: bytes, variable: str | None) -> Stored:
    """Unless one is named, the variable is the largest matrix of numbers."""
    if data[124:128] == MAT_HDF5:
        raise InputError("reading.new_mat")
    listed = matlab.whosmat(io.BytesIO(data))
    shapes = {name: shape for name, shape, kind in listed if kind.startswith(MAT_NUMBERS) and len(shape) == 2}
    if not shapes:
        raise InputError("reading.no_matrix")
    name = variable or max(shapes, key=lambda name: math.prod(shapes[name]))
    if name not in shapes:
        raise InputError("reading.no_such_sheet", value=name, options=", ".join(shapes))
    _check_matrix(shapes[name])
    matrix = matlab.loadmat(io.BytesIO(data), variable_names=[name], spmatrix=False)[name]
    check_bytes(math.prod(matrix.shape) * matrix.dtype.itemsize)
    return Stored(_from_array(matrix.toarray() if sparse.issparse(matrix) else matrix), name, tuple(shapes))


def _check_matrix(shape: tuple[int, ...]) -> None:
    if len(shape) not in (1, 2):
        raise InputError("reading.no_matrix")
    check_shape(shape[0], math.prod(shape[1:]))


def _from_array(array: np.ndarray) -> Grid:
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    names = list(array.dtype.names or ())
    check_shape(len(array), len(names))
    columns = [array[name] for name in names] if names else list(np.atleast_2d(array.T))
    if any(column.ndim != 1 or column.dtype.kind in "cV" for column in columns):
        raise InputError("reading.no_matrix")
    titles = names or [str(place) for place in range(1, len(columns) + 1)]
    arrays = (pa.chunked_array([pa.array(column)]) for column in columns)
    return Grid(list(map(_plain, arrays, titles, strict=True)), names or None)


def _plain(column: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
    """The column as floats, integers or text: the types that a text file would give."""
    if pa.types.is_floating(column.type):
        return column.cast(pa.float64())
    if pa.types.is_integer(column.type) and column.type != pa.uint64():
        return column.cast(pa.int64())
    try:
        return column.cast(TEXT).fill_null("")
    except pa.ArrowException:
        raise InputError("reading.bad_column", name=name[:60]) from None
