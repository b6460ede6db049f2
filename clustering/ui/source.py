"""Which data a visitor is looking at: a sample or their own file."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clustering.algorithms.checks import as_columns
from clustering.data.columns import choose_points, first_choice, numeric_columns
from clustering.data.reading import read
from clustering.data.samples import SHAPES, make_sample, watermelon
from clustering.geometry.compiled import Integers
from clustering.locales import text
from clustering.parameters import Choice, Number, Values
from clustering.views.cloud import Cloud

UPLOAD, WATERMELON = "upload", "watermelon"
SAMPLE = Choice("sample", (*SHAPES, WATERMELON, UPLOAD))
SHAPE_PARAMETERS = (
    Number("size", default=500, least=1, most=1_000_000),
    Number("noise", default=0.3, least=0, most=1),
    Number("sample_seed", default=19, least=0, most=999_999_999),  # k-means takes a few rounds on this one
)


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and the points that two of its columns make."""

    name: str
    table: pd.DataFrame
    cloud: Cloud
    has_header: bool = True
    columns: list[str] = field(default_factory=list)  # those that can be an axis
    left_out: Integers = field(default_factory=lambda: np.empty(0, dtype=int))

    def column_title(self, column: str, language: str) -> str:
        if self.cloud.numbered:
            return text(f"page.watermelon_{column}", language)
        return column if self.has_header else text("page.column", language).format(number=column)

    def with_axes(self, axes: tuple[str, ...]) -> "Source":
        return _from_table(self.name, self.table, axes, self.has_header, self.columns)


def open_upload(name: str, content: bytes) -> Source:
    reading = read(content)
    table = reading.table
    return _from_table(name, table, first_choice(table), reading.header, numeric_columns(table))


def open_sample(values: Values) -> Source:
    name = values["sample"]
    axes: tuple[str, ...]
    if name == WATERMELON:
        table, axes = watermelon(), ("density", "sugar")
    else:
        table, axes = make_sample(name, values["size"], values["noise"], values["sample_seed"]), ("x", "y")
    points = np.column_stack([table[axis] for axis in axes])
    return Source(name, table, Cloud(points, axes, np.arange(len(table)), numbered=name == WATERMELON))


def _from_table(
    name: str, table: pd.DataFrame, axes: tuple[str, ...], header: bool, columns: list[str]
) -> Source:
    points = choose_points(table, axes)
    as_columns(points.values, name)  # what no algorithm can take must not replace the data on screen
    return Source(name, table, Cloud(points.values, axes, points.rows), header, columns, points.left_out)
