"""Every built-in table by name: the shapes, and tables with categories, more columns or a map."""

import io
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from clustering.data.samples import SHAPES, make_sample, watermelon
from clustering.data.selection import Selection
from clustering.errors import InputError
from clustering.locales import LANGUAGES, text

_SELECTIONS = {
    "watermelon": Selection(("density", "sugar"), classes="good"),
    "iris": Selection(("petal_length", "petal_width", "sepal_length", "sepal_width"), classes="species"),
    "tips": Selection(("total_bill", "tip"), ("sex", "smoker", "day"), classes="time", scaling="zscore"),
    "carshare": Selection(("centroid_lon", "centroid_lat")),
}
TABLES = (*_SELECTIONS, "animals")


class Shape(NamedTuple):
    size: int
    noise: float
    seed: int


DEFAULT_SHAPE = Shape(500, 0.3, 19)  # with this seed, k-means takes a few rounds on the blobs


def load_sample(
    name: str,
    *,
    size: int = DEFAULT_SHAPE.size,
    noise: float = DEFAULT_SHAPE.noise,
    seed: int = DEFAULT_SHAPE.seed,
    language: str = "en",
) -> pd.DataFrame:
    """One of the app's samples. Only shapes have a size, noise and seed, and only the animals a language."""
    if name in SHAPES:
        return make_sample(name, size, noise, seed)
    if name not in TABLES:
        raise InputError("samples.unknown", options=", ".join([*SHAPES, *TABLES]))
    if language not in LANGUAGES:
        raise InputError("checks.one_of", name="language", options=", ".join(LANGUAGES), value=repr(language))
    if name == "animals":
        return pd.read_csv(io.StringIO(text("tables.animal_rows", language)), dtype=str)
    return watermelon() if name == "watermelon" else _from_plotly(name)


def sample_selection(name: str, table: pd.DataFrame) -> Selection:
    if name == "animals":
        names, *categories, classes = table.columns
        return Selection((), tuple(categories), classes, names)
    return _SELECTIONS.get(name, Selection(("x", "y"), classes="class"))


def _from_plotly(name: str) -> pd.DataFrame:
    """Reads a data file that the plotly package ships, without importing that package."""
    package = find_spec("plotly")
    assert package and package.origin
    return pd.read_csv(Path(package.origin).parent / "package_data" / "datasets" / f"{name}.csv.gz")
