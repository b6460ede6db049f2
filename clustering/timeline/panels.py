"""What stands beside the plot: a chart and a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from clustering.locales import Sentence, Words

# Mid-tones that read on both the light and the dark theme.
CHART_BLUE, CHART_ORANGE, CHART_GREY = "#3b8bd0", "#d9730d", "#9aa0aa"


@dataclass(frozen=True)
class Handle:
    """A line across the chart. Dragging it sets a parameter to its height, or to the nearest stop's value."""

    sets: str
    y: float
    label: Words
    stops: Sequence[tuple[float, str]] = ()  # (the lowest height that gives it, value), from the bottom up


@dataclass(frozen=True)
class Chart:
    """A Plotly chart, in plain dictionaries: Plotly's classes are too slow for a slider.

    Plotly reads markup in its labels, so users' text goes in a "texts" layer and never in here.
    """

    title: Sentence
    traces: list[dict[str, Any]]
    layout: dict[str, Any]
    handle: Handle | None = None
    wide: bool = False  # stands next to the plot, and a table then goes under the pseudocode


@dataclass(frozen=True)
class Cell:
    words: Words
    style: Literal["lit", "miss", "strong", "faint"]


@dataclass(frozen=True)
class Row:
    """It is tinted by its cluster, and slides to its new place if the last table had the same `key`."""

    cells: Sequence[Words | Cell]
    cluster: int = -1
    key: str | int | None = None  # a number is a point, which a click on the row explains
    style: Literal["", "lit", "strong", "faint"] = ""


@dataclass(frozen=True)
class Table:
    title: Sentence | None
    header: Sequence[Words | Cell]
    rows: Sequence[Row]
