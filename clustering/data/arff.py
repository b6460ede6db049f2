"""Weka's ARFF files: a list of attributes, then comma-separated rows."""

import re

from clustering.data.delimited import split_body
from clustering.data.grid import Grid
from clustering.data.limits import check_shape
from clustering.data.lines import count_lines
from clustering.data.shape import Shape
from clustering.errors import InputError

START = re.compile(rb"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
DATA = re.compile(r"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
# The name, and the type if that is a list of values or text.
ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:(["'])((?:\\.|(?!\1).)*+)\1|([^\s{]+))\s*(\{|string\b)?""",
    re.IGNORECASE | re.MULTILINE,
)
# A quote that is not closed matches too, or the search would begin again at each later quote in its line.
# A % right after other text, as in 5%, is taken as part of the value.
COMMENT_OR_QUOTED = re.compile(r"""(?<![^\s'"])%.*|(["'])((?:\\.|(?!\1).)*+)(\1?)""")


def is_arff(data: bytes) -> bool:
    return START.match(data) is not None


def split_arff(data: bytes) -> Grid:
    count_lines(data)  # refuses a huge file before the slow work
    text = data.decode()
    start = DATA.search(text)
    attributes = ATTRIBUTE.findall(text, 0, start.start()) if start else []
    if not start or not attributes:
        raise InputError("reading.no_rows")
    check_shape(1, len(attributes))
    names = [bare or _unescaped(quoted) for _, quoted, bare, _ in attributes]
    categories = frozenset(at for at, (*_, kind) in enumerate(attributes) if kind)
    head, body = text[: start.end()], COMMENT_OR_QUOTED.sub(_as_csv, text[start.end() :])
    if body.lstrip().startswith("{"):
        raise InputError("reading.sparse_arff")
    shape = Shape("," if "," in body else " ", len(names), {}, has_comments=False)
    as_csv = (head + body).encode()
    columns, _ = split_body(as_csv, count_lines(as_csv), head.count("\n") + 1, shape)
    return Grid(columns, names, categories)


def _as_csv(match: re.Match[str]) -> str:
    """One ARFF token as CSV: a comment becomes nothing, and a quoted value gets CSV's quotes."""
    opening, value, closing = match.groups()
    if not closing:
        return match[0] if opening else ""
    return '"' + _unescaped(value).replace('"', '""') + '"'


def _unescaped(quoted: str) -> str:
    return re.sub(r"""\\(['"\\%])""", r"\1", quoted)
