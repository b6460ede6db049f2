"""Built-in tables with categories, more than two measurements, or places on the globe."""

import io
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from clustering.data.samples import watermelon
from clustering.data.selection import Selection
from clustering.locales import text

_SELECTIONS = {
    "watermelon": Selection(("density", "sugar"), classes="good"),
    "iris": Selection(("petal_length", "petal_width", "sepal_length", "sepal_width"), classes="species"),
    "tips": Selection(("total_bill", "tip"), ("sex", "smoker", "day"), classes="time"),
    "carshare": Selection(("centroid_lon", "centroid_lat")),
}
TABLES = (*_SELECTIONS, "animals")


def built_in_table(name: str, language: str) -> tuple[pd.DataFrame, Selection]:
    """One of `TABLES`. Only the animals depend on the language."""
    if name == "animals":
        table = pd.read_csv(io.StringIO(text("tables.animal_rows", language)), dtype=str)
        names, *categories, classes = table.columns
        return table, Selection((), tuple(categories), classes, names)
    return watermelon() if name == "watermelon" else _from_plotly(name), _SELECTIONS[name]


def _from_plotly(name: str) -> pd.DataFrame:
    """Reads a data file that the plotly package ships, without importing that package."""
    package = find_spec("plotly")
    assert package and package.origin
    return pd.read_csv(Path(package.origin).parent / "package_data" / "datasets" / f"{name}.csv.gz")
