"""Where the data comes from: a sample, the user's file, or a drawing."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import uuid4

import pandas as pd

from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.columns import choose_points, numeric_columns
from clustering.data.longitudes import with_unbroken_longitudes
from clustering.data.reading import Reading
from clustering.data.samples import MAX_SIZE, SHAPES
from clustering.data.scaling import AUTOMATIC, SCALINGS, needed_scaling
from clustering.data.selection import Needs, Selection, first_selection, make_cloud
from clustering.data.tables import DEFAULT_SHAPE, TABLES, load_sample, sample_selection
from clustering.errors import InputError
from clustering.locales import fill, text
from clustering.parameters import Choice, Number, Values

UPLOAD = "upload"
DRAWINGS = ("drawing", *(f"drawing{number}" for number in range(2, 10)))
OWN_DATA = (UPLOAD, *DRAWINGS)
SAMPLE = Choice("sample", options=(*SHAPES, *TABLES))
SHAPE_PARAMETERS = (
    Number("size", default=DEFAULT_SHAPE.size, least=1, most=MAX_SIZE),
    Number("noise", default=DEFAULT_SHAPE.noise, least=0, most=1),
    Number("sample_seed", default=DEFAULT_SHAPE.seed, least=0, most=999_999_999),
)
DATA_PARAMETERS = (SAMPLE, *SHAPE_PARAMETERS, Choice("scaling", options=tuple(SCALINGS)))
MOST_NUMBERED = 40


@dataclass(frozen=True)
class Loader:
    """The library call that gives a table again: `cl.function(name, **options)`."""

    function: str
    options: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and the part that each of its columns plays."""

    name: str
    table: pd.DataFrame
    selection: Selection
    loader: Loader | None  # None for what was drawn or pasted
    has_header: bool = True
    written: pd.DataFrame | None = None  # columns as the file spells them, for the download
    origin: str = field(default_factory=lambda: uuid4().hex)  # which sample or file it began as
    edition: str = ""  # changes with each edit of the table
    is_from_file: bool = False  # uploaded or pasted; a lesson's table is shown as it was stored
    _clouds: dict[Needs, Cloud] = field(default_factory=dict, init=False)
    _resolved: dict[str, Source] = field(default_factory=dict, init=False)

    @property
    def is_sample(self) -> bool:
        return self.loader is not None and self.loader.function == "load_sample"

    @cached_property
    def numeric_columns(self) -> list[str]:
        return numeric_columns(self.table) or list(self.selection.numbers)

    @property
    def table_id(self) -> str:
        """An id for the file, or for the sample whatever its size, noise and seed."""
        return self.origin.partition(" ")[0]

    @property
    def coordinates_id(self) -> str:
        """An id for the coordinate system. Drawing keeps it, so the zoom, the colours and eps stay."""
        return repr((self.origin, self.selection.numbers, self.resolved().selection.scaling))

    @property
    def plotted_table(self) -> pd.DataFrame:
        """The table, with a file's longitudes running on where they cross the date line."""
        return (
            with_unbroken_longitudes(self.table, self.selection.numbers) if self.is_from_file else self.table
        )

    def resolved(self, scaling: str | None = None) -> Source:
        """The source with automatic scaling replaced: by `scaling`, or by what the columns need."""
        if self.selection.scaling != AUTOMATIC:
            return self
        scaling = scaling or self._needed_scaling
        return self._resolved.setdefault(scaling, self.select(scaling=scaling))  # kept for its clouds

    @cached_property
    def _needed_scaling(self) -> str:
        try:
            points = choose_points(self.table, self.selection.numbers).values
        except InputError:  # `cloud` reports it
            return "none"
        return needed_scaling(points, self.selection.numbers)

    def select(self, **changes: Any) -> Source:
        return replace(self, selection=replace(self.selection, **changes))

    def has_cloud(self, needs: Needs) -> bool:
        return any(needs in each._clouds for each in (self, *self._resolved.copy().values()))

    def cloud(self, needs: Needs) -> Cloud:
        if self.selection.scaling == AUTOMATIC:
            return self.resolved().cloud(needs)
        if needs not in self._clouds:
            if self.table.empty:
                raise InputError("selection.blank")
            cloud = make_cloud(
                self.plotted_table, self.selection, needs, numbered=len(self.table) <= MOST_NUMBERED
            )
            if cloud.axes:
                as_columns(cloud.points, self.name)  # what no algorithm can take must not be drawn either
            self._clouds[needs] = replace(cloud, is_from_file=self.is_from_file)
        return self._clouds[needs]

    def column_title(self, column: str, language: str) -> str:
        if self.origin.startswith("watermelon"):
            return text(f"page.watermelon_{column}", language)
        if self.has_header or not column.isdigit():
            return column
        return fill("page.column", language, {"number": column})


def from_reading(name: str, reading: Reading, options: dict[str, Any] | None) -> Source:
    """`options` are those that the file was read with, or None if there is no file."""
    written = reading.cells
    loader = None if options is None else Loader("read_table", options)
    selection = first_selection(reading.table)
    return Source(name, reading.table, selection, loader, reading.header, written, is_from_file=True)


def open_sample(values: Values, language: str) -> Source:
    name = values["sample"]
    options = {"size": values["size"], "noise": values["noise"], "seed": values["sample_seed"]}
    if name in TABLES:
        options = {"language": language} if name == "animals" else {}
    table = load_sample(name, **options)
    loader = Loader("load_sample", options)
    return Source(name, table, sample_selection(name, table), loader, origin=f"{name} {options}")
