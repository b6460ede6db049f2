"""Orange's .tab files: under the names come a row of types and a row of roles."""

import re
from collections.abc import Sequence

from clustering.data.records import Record

NUMBER_TYPES = {"c", "continuous", "t", "time", ""}
TYPES = NUMBER_TYPES | {"d", "discrete", "s", "string", "text"}
ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=(?:\\ |\S)*+)(?: +|$))*+")


def count_header_rows(table: Sequence[Record]) -> int:
    """How many rows Orange's header has, or 0 for any other file."""
    if len(table) < 3 or "\t" not in table[1].text:
        return 0
    types, roles = table[1:3]
    # A category's type may also be the list of its values.
    if not all(cell in TYPES or " " in cell for cell in types.cells):
        return 0
    if roles.line > types.line + 1:  # no column has a role, so that row was blank
        return 2 if TYPES.intersection(filter(None, types.cells)) else 0
    is_letters = all(len(cell) == 1 for cell in roles.cells) and len(roles.cells) == len(types.cells)
    return 3 if all(map(ROLES.fullmatch, roles.cells)) and not is_letters else 0


def declared(header: Sequence[Record]) -> tuple[frozenset[int], int | None]:
    """The columns that are not numbers, and the class."""
    categories = frozenset(at for at, kind in enumerate(header[1].cells) if kind not in NUMBER_TYPES)
    roles = header[2].cells if len(header) > 2 else []
    return categories, next((at for at, role in enumerate(roles) if {"class", "c"} & {*role.split()}), None)
