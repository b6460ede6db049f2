"""An algorithm's own source, read from the code that runs, and the lines that each sentence lights."""

import ast
import fnmatch
import inspect
import keyword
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
from clustering.takeaway.quotes import QUOTES, Quote

Line = list[tuple[str, str]]  # its parts: "keyword", "string", "comment" or "", and the text
_KINDS = {tokenize.STRING: "string", tokenize.COMMENT: "comment"}


@dataclass(frozen=True)
class Function:
    file: str
    start: int  # the number of its first line in the file
    lines: list[Line]


@dataclass(frozen=True)
class Listing:
    id: str
    functions: list[Function]  # the generator, then the helpers that its steps happen in
    lit: dict[str, list[int]]  # by a sentence's key: lines, counted from 0 through all the functions
    lost: list[str]  # quotations that no longer fit


def listing_of(algorithm: Algorithm, values: Values) -> Listing:
    quotes = QUOTES.get(algorithm.name, ())
    return _listing(algorithm.generator, tuple(quote for quote in quotes if quote.only_if(values)))


@cache
def _listing(generator: Callable[..., Any], quotes: tuple[Quote, ...]) -> Listing:
    listing = Listing(uuid4().hex, [], {}, [])
    for function in dict.fromkeys([generator, *(quote.function for quote in quotes)]):
        lines, start = inspect.getsourcelines(function)
        source = textwrap.dedent("".join(lines))
        offset = sum(len(each.lines) for each in listing.functions)
        for quote in (quote for quote in quotes if quote.function is function):
            found, keys = _statements_with(quote.statement, source), _keys(quote, generator.__name__)
            if len(found) != 1 or not keys:
                listing.lost.append(quote.statement)
                continue
            for key in keys:
                listing.lit.setdefault(key, []).extend(offset + line for line in found[0])
        file = Path(*function.__module__.split(".")).with_suffix(".py").as_posix()
        listing.functions.append(Function(file, start, _colored(source)))
    return listing


def _keys(quote: Quote, own_topic: str) -> list[str]:
    """The sentences that a quotation names, or none at all if one of its names fits no text."""
    keys = []
    for name in quote.sentences.split():
        topic, _, pattern = name.rpartition(".")
        topic = topic or own_topic
        if not (names := fnmatch.filter(texts(topic, "en"), pattern)):
            return []
        keys += [f"{topic}.{each}" for each in names]
    return keys


def _statements_with(quotation: str, source: str) -> list[range]:
    """Their lines, from 0. Spaces are ignored, so a statement may be wrapped in another way."""
    lines, wanted = source.replace(" ", "").splitlines(), quotation.replace(" ", "")
    return [span for span in _statements(source) if wanted in "".join(lines[span.start : span.stop])]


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
