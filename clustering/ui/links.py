"""A visitor's choices as a query string, and back."""

from collections.abc import Mapping
from typing import Any

from clustering.catalog.algorithm import Algorithm
from clustering.data.selection import SCALINGS
from clustering.errors import InputError
from clustering.job import Job
from clustering.parameters import Choice, spell
from clustering.source import DRAWING, SAMPLE, SHAPE_PARAMETERS, UPLOAD
from clustering.ui.visitor import SHAPE_DEFAULTS, Visitor

DATA_PARAMETERS = (SAMPLE, *SHAPE_PARAMETERS, Choice("scaling", options=tuple(SCALINGS)))
# A sample's columns: the name in a link, and in a `Selection`. The first two are lists.
COLUMN_PARTS = {"columns": "numbers", "categories": "categories", "class": "classes", "label": "names"}


def follow_link(visitor: Visitor, algorithm: Algorithm, query: Mapping[str, str]) -> None:
    visitor.problems, visitor.suggested = [], {}
    visitor.settings[algorithm.name] = {}
    visitor.choose(algorithm, query)
    visitor.data = visitor.parse(DATA_PARAMETERS, query)
    selection = {"scaling": visitor.data.pop("scaling")} if "scaling" in visitor.data else {}
    if (sample := visitor.data.get("sample")) in (UPLOAD, DRAWING):
        if sample not in visitor.own_data:
            del visitor.data["sample"]
            visitor.problems.append(InputError("settings.upload_missing"))
        return

    known = visitor.source(algorithm).table.columns
    for name, part in COLUMN_PARTS.items():
        if name in query:
            columns = tuple(dict.fromkeys(filter(None, query[name].split(","))))
            if set(columns) <= set(known):
                selection[part] = columns if part in ("numbers", "categories") else next(iter(columns), None)
            else:
                visitor.problems.append(InputError("settings.columns", name=name, options=", ".join(known)))
    if selection:
        visitor.select(algorithm, **selection)


def make_link(visitor: Visitor, job: Job) -> dict[str, str]:
    """The query that gives the same picture in a new tab. It says nothing of the visitor's own data."""
    chosen = visitor.settings.get(job.algorithm.name, {})
    fresh = job.algorithm.complete(job.cloud, chosen)
    linked: dict[str, Any] = chosen | {
        name: value for name, value in job.values.items() if value != fresh[name]
    }
    data = visitor.data_values(job.algorithm)
    linked["sample"] = data["sample"]
    if job.source.is_sample:
        linked |= {name: data[name] for name, default in SHAPE_DEFAULTS.items() if data[name] != default}
        names = {part: name for name, part in COLUMN_PARTS.items()}
        linked |= {names.get(part, part): value or "" for part, value in data.get("selection", {}).items()}
    return {name: spell(value) for name, value in linked.items()}
