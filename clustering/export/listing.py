"""An algorithm's own source, read from the code that runs, and the lines that each sentence lights.

A comment such as `# step: moved`, after a statement or on the line above it, says that the sentence `moved`
of the algorithm's topic is about that statement. `*` is a wildcard, and `topic.name` is another topic's.
"""

import ast
import fnmatch
import inspect
import keyword
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import uuid4

from clustering.declaration.algorithm import Algorithm
from clustering.locales import texts
from clustering.parameters import Values

Line = list[tuple[str, str]]  # its parts: "keyword", "string", "comment" or "", and the text
_MARK = re.compile(r" *# step: (.*)")
_KINDS = {tokenize.STRING: "string", tokenize.COMMENT: "comment"}


@dataclass(frozen=True)
class Function:
    file: str
    start: int  # the number of its first line in the file
    lines: list[Line]


@dataclass(frozen=True)
class Listing:
    id: str
    functions: list[Function]  # the book's loop, then the others that its steps happen in
    lit: dict[str, list[int]]  # by a sentence's key: lines, counted from 0 through all the functions


def listing_of(algorithm: Algorithm, values: Values) -> Listing:
    return _listing(algorithm.name, tuple(algorithm.code(values)))


@cache
def _listing(topic: str, functions: tuple[Callable[..., Any], ...]) -> Listing:
    listing = Listing(uuid4().hex, [], {})
    for function in functions:
        lines, start = inspect.getsourcelines(function)
        source = textwrap.dedent("".join(lines))
        offset = sum(len(each.lines) for each in listing.functions)
        for name, statement in step_marks(source):
            for key in sentence_keys(name, topic):
                listing.lit.setdefault(key, []).extend(offset + line for line in statement)
        file = Path(*function.__module__.split(".")).with_suffix(".py").as_posix()
        listing.functions.append(Function(file, start, _colored(_MARK.sub("", source))))
    return listing


def step_marks(source: str) -> Iterator[tuple[str, range]]:
    """Each name in a mark, and the lines of its statement, from 0."""
    statements = sorted(_statements(source), key=lambda lines: lines.stop)
    for number, line in enumerate(source.splitlines()):
        if mark := _MARK.search(line):
            statement = next(lines for lines in statements if lines.stop > number)
            yield from ((name, statement) for name in mark[1].split())


def sentence_keys(name: str, own_topic: str) -> list[str]:
    topic, _, pattern = name.rpartition(".")
    topic = topic or own_topic
    return [f"{topic}.{each}" for each in fnmatch.filter(texts(topic, "en"), pattern)]


def _statements(source: str) -> Iterator[range]:
    """Of a loop or a branch, just the head. Definitions and docstrings are left out."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef() | ast.Expr(value=ast.Constant()):
                pass
            case ast.For(iter=head) | ast.While(test=head) | ast.If(test=head):
                yield range(node.lineno - 1, head.end_lineno or node.lineno)
            case ast.stmt() if not hasattr(node, "body"):
                yield range(node.lineno - 1, node.end_lineno or node.lineno)


def _colored(source: str) -> list[Line]:
    lines = source.splitlines()
    kinds = [[""] * len(line) for line in lines]
    for token in tokenize.generate_tokens(iter(source.splitlines(keepends=True)).__next__):
        if kind := "keyword" if keyword.iskeyword(token.string) else _KINDS.get(token.type):
            (top, left), (bottom, right) = token.start, token.end
            for row in range(top, bottom + 1):
                first, end = left if row == top else 0, right if row == bottom else len(lines[row - 1])
                kinds[row - 1][first:end] = [kind] * (end - first)
    return [
        [
            (kind, "".join(letter for _, letter in part))
            for kind, part in groupby(zip(line_kinds, line, strict=True), lambda pair: pair[0])
        ]
        for line_kinds, line in zip(kinds, lines, strict=True)
    ]
