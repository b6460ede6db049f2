"""Weka's ARFF files: a list of attributes, then comma-separated rows."""

import re

from clustering.data.delimited import Grid, split_body
from clustering.data.layout import Layout
from clustering.data.limits import check_shape
from clustering.data.lines import count_lines
from clustering.errors import InputError

START = re.compile(rb"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
DATA = re.compile(r"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE | re.MULTILINE)
# A quote that is not closed matches too, or the search would begin again at each later quote in its line.
COMMENT_OR_QUOTED = re.compile(r"""^[ \t]*%.*|(["'])((?:\\.|(?!\1).)*+)(\1?)""", re.MULTILINE)


def is_arff(data: bytes) -> bool:
    return START.match(data) is not None


def split_arff(data: bytes) -> Grid:
    count_lines(data)  # refuses a huge file before the slow work
    text = data.decode()
    start = DATA.search(text)
    names = [name.strip("'\"") for name in ATTRIBUTE.findall(text, 0, start.start())] if start else []
    if not start or not names:
        raise InputError("reading.no_rows")
    check_shape(1, len(names))
    head, body = text[: start.end()], COMMENT_OR_QUOTED.sub(_as_csv, text[start.end() :])
    if body.lstrip().startswith("{"):
        raise InputError("reading.sparse_arff")
    separator = "," if "," in body else " "
    layout = Layout(names, len(names), head.count("\n") + 1)
    as_csv = (head + body).encode()
    return Grid(split_body(as_csv, count_lines(as_csv), layout, separator), names, separator)


def _as_csv(match: re.Match[str]) -> str:
    """Nothing for a comment. A quoted value, with its backslash escapes, in CSV's quotes."""
    opening, value, closing = match.groups()
    if not closing:
        return match[0] if opening else ""
    value = re.sub(r"""\\(['"\\%])""", r"\1", value)
    return '"' + value.replace('"', '""') + '"'
