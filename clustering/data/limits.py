"""How large a table may be."""

from clustering.errors import InputError

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 2**20
LINE_MEGABYTES = 2
LONGEST_LINE = LINE_MEGABYTES * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError("reading.too_many_bytes", limit=MAX_MEGABYTES)


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise InputError("reading.too_many_cells", limit=MAX_CELLS)
