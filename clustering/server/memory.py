"""Counts the memory that visitors' large objects hold, for as long as those objects live."""

import weakref

lazy import pandas as pd  # slow to load, and `--help` imports this file

BUDGET_VARIABLE = "CLUSTERING_EXPLORER_MEMORY"  # in gigabytes
DEFAULT_GIGABYTES = 4
PROGRAM_BYTES = 600_000_000  # the libraries, the compiled kernels, and a class's small objects

_bytes_by_id: dict[int, int] = {}


def counted[Thing](thing: Thing, size: int) -> Thing:
    """Count `size` bytes until `thing` is freed. Counting it again replaces the size."""
    if id(thing) not in _bytes_by_id:
        weakref.finalize(thing, _bytes_by_id.pop, id(thing))
    _bytes_by_id[id(thing)] = size
    return thing


def count_tables(*tables: pd.DataFrame | None) -> None:
    for table in tables:
        if table is not None and id(table) not in _bytes_by_id:
            counted(table, int(table.memory_usage().sum()))


def held_bytes() -> int:
    return sum(_bytes_by_id.copy().values())
