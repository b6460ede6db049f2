"""Exercises as HTML: the parts that the page shows, and a whole sheet to print."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from clustering.declaration.exercise import GRID, Problem
from clustering.locales import Words
from clustering.teaching.exercises.solutions import points_table, task, worked_solution
from clustering.timeline.colors import PALETTES
from clustering.timeline.panels import Cell, Table
from clustering.timeline.wording import spell_out

STYLES = Path(__file__).with_name("paper.css")
UNIT = 30  # of the plot's own pixels, for one step of the grid


def statement_html(problem: Problem, language: str) -> str:
    return _tag("p", task(problem), language) + _table(points_table(problem), language)


def solution_html(problem: Problem, language: str) -> str:
    parts = [
        _table(part, language) if isinstance(part, Table) else _tag("p", part, language)
        for part in worked_solution(problem)
    ]
    return f'<div class="working {problem.algorithm}">{"".join(parts)}</div>'


def plot_svg(problem: Problem, language: str, clusters: Sequence[int | None] = ()) -> str:
    """Numbered points on squared paper. Those that have a cluster take its colour, and noise is a cross."""
    side, shapes = GRID * UNIT, []
    for tick in range(GRID + 1):
        at = tick * UNIT
        shapes.append(f'<path class="rule" d="M{at},0V{side}M0,{at}H{side}"/>')
        shapes.append(f'<text class="tick" x="{at}" y="{side + 19}">{tick}</text>')
        shapes.append(f'<text class="tick" x="-18" y="{side - at}">{tick}</text>')
    for point, (x, y) in enumerate(problem.points * UNIT):
        cluster = clusters[point] if clusters else None
        if cluster is None:
            dot = '<circle r="4"/>'
        elif cluster < 0:
            dot = '<path class="cross" d="M-4,-4L4,4M-4,4L4,-4"/>'
        else:
            dot = f'<circle r="6" fill="{PALETTES["light"][cluster]}"/>'
        label = f'<text x="11" y="-10">{point + 1}</text>'
        shapes.append(f'<g transform="translate({x:g},{side - y:g})">{dot}{label}</g>')
    name = escape(spell_out(("exercises.plot", {}), language))
    box = f"-28 -20 {side + 50} {side + 48}"
    return f'<svg class="grid" role="img" aria-label="{name}" viewBox="{box}">{"".join(shapes)}</svg>'


def sheet_html(problems: Sequence[Problem], language: str) -> str:
    """One file that needs no other: the problems, and then the key, from a new page."""
    questions, keys = [], []
    for number, problem in enumerate(problems, start=1):
        values = {"number": number, "name": (f"{problem.algorithm}.title", {}), "seed": problem.seed}
        heading = _tag("h2", ("exercises.heading", values), language)
        questions.append(
            f'<section class="problem">{heading}{plot_svg(problem, language)}'
            f"{statement_html(problem, language)}</section>"
        )
        solved = plot_svg(problem, language, problem.result.labels.tolist())
        keys.append(
            f'<section class="key">{heading}{solved}{statement_html(problem, language)}'
            f"{solution_html(problem, language)}</section>"
        )
    title: Words = ("exercises.sheet_title", {})
    return (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">{_tag("title", title, language)}'
        f'<style>{STYLES.read_text(encoding="utf-8")}</style><body class="paper sheet">'
        f"<article>{_tag('h1', title, language)}{_tag('p', ('exercises.name_line', {}), language)}"
        f"{''.join(questions)}</article>"
        f"<article>{_tag('h1', ('exercises.key_title', {}), language)}{''.join(keys)}</article></body></html>"
    )


def _tag(name: str, content: Words | Cell, language: str) -> str:
    words, style = (
        (content.words, f' class="{content.style}"') if isinstance(content, Cell) else (content, "")
    )
    return f"<{name}{style}>{escape(spell_out(words, language))}</{name}>"


def _table(table: Table, language: str) -> str:
    caption = _tag("caption", table.title, language) if table.title else ""
    header = "".join(_tag("th", cell, language) for cell in table.header)
    rows = ("".join(_tag("td", cell, language) for cell in row.cells) for row in table.rows)
    body = "".join(f"<tr>{row}</tr>" for row in (header, *rows))
    return f'<div class="scrolls"><table>{caption}{body}</table></div>'
