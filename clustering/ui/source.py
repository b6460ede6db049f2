"""Which data a visitor is looking at: a sample or their own file."""

from dataclasses import dataclass, field

import pandas as pd

from clustering.algorithms.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.reading import read
from clustering.data.samples import MAX_SIZE, SHAPES, make_sample
from clustering.data.selection import Needs, Selection, first_selection, make_cloud
from clustering.data.tables import TABLES, built_in_table
from clustering.locales import text
from clustering.parameters import Choice, Number, Values

UPLOAD = "upload"
SAMPLE = Choice("sample", options=(*SHAPES, *TABLES, UPLOAD))
SHAPE_PARAMETERS = (
    Number("size", default=500, least=1, most=MAX_SIZE),
    Number("noise", default=0.3, least=0, most=1),
    Number("sample_seed", default=19, least=0, most=999_999_999),  # k-means takes a few rounds on this one
)
MOST_NUMBERED = 40


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and the part that each of its columns plays."""

    name: str
    table: pd.DataFrame
    selection: Selection
    is_sample: bool = True
    has_header: bool = True
    _clouds: dict[Needs, Cloud] = field(default_factory=dict, init=False)

    def cloud(self, needs: Needs) -> Cloud:
        if needs not in self._clouds:
            cloud = make_cloud(self.table, self.selection, needs, numbered=len(self.table) <= MOST_NUMBERED)
            if cloud.axes:
                as_columns(cloud.points, self.name)  # what no algorithm can take must not be drawn either
            self._clouds[needs] = cloud
        return self._clouds[needs]

    def column_title(self, column: str, language: str) -> str:
        if self.is_sample and self.name == "watermelon":
            return text(f"page.watermelon_{column}", language)
        return column if self.has_header else text("page.column", language).format(number=column)


def open_upload(name: str, content: bytes) -> Source:
    reading = read(content)
    return Source(name, reading.table, first_selection(reading.table), False, reading.header)


def open_sample(values: Values, language: str) -> Source:
    name = values["sample"]
    if name in TABLES:
        return Source(name, *built_in_table(name, language))
    table = make_sample(name, values["size"], values["noise"], values["sample_seed"])
    return Source(name, table, Selection(("x", "y"), classes="class"))
