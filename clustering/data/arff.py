"""Weka's ARFF files: a list of attributes, then comma-separated rows."""

import re

from clustering.data.delimited import Grid, split_body
from clustering.data.layout import Layout
from clustering.errors import InputError

START = re.compile(rb"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
DATA = re.compile(r"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE | re.MULTILINE)
COMMENT_OR_QUOTED = re.compile(r"""^[ \t]*%.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", re.MULTILINE)


def is_arff(data: bytes) -> bool:
    return START.match(data) is not None


def split_arff(text: str) -> Grid:
    data = DATA.search(text)
    names = [name.strip("'\"") for name in ATTRIBUTE.findall(text, 0, data.start())] if data else []
    if not data or not names:
        raise InputError("reading.no_rows")
    head, body = text[: data.end()], COMMENT_OR_QUOTED.sub(_as_csv, text[data.end() :])
    if body.lstrip().startswith("{"):
        raise InputError("reading.sparse_arff")
    separator = "," if "," in body else " "
    layout = Layout(names, len(names), head.count("\n") + 1)
    return Grid(split_body((head + body).encode(), layout, separator), names, separator)


def _as_csv(match: re.Match[str]) -> str:
    """Nothing for a comment. A quoted value, with its backslash escapes, in CSV's quotes."""
    if match[0].lstrip().startswith("%"):
        return ""
    value = re.sub(r"""\\(['"\\%])""", r"\1", match[0][1:-1])
    return '"' + value.replace('"', '""') + '"'
