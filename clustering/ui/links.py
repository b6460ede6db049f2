"""A visitor's choices as a query string, and back. A link says nothing of the visitor's own data."""

from collections.abc import Mapping
from typing import Any

from clustering.catalog.algorithm import Algorithm, DataUse
from clustering.data.samples import SHAPES
from clustering.data.scaling import SCALINGS
from clustering.errors import InputError
from clustering.insights import TABS
from clustering.job import Job, uses_data_units
from clustering.parameters import Choice, Number, spell
from clustering.source import DATA_PARAMETERS, OWN_DATA, UPLOAD
from clustering.ui.opening import Opening
from clustering.ui.visitor import SHAPE_DEFAULTS, Visitor

STEP = Number("step", default=0, least=0, most=10_000_000)
TAB = Choice("tab", options=("steps", *TABS))
POINTS = Choice("points", options=("none",), picks="points")
# A sample's columns: the name in a link, and in a `Selection`. The first two are lists.
COLUMN_PARTS = {"columns": "numbers", "categories": "categories", "class": "classes", "label": "names"}


def follow_link(visitor: Visitor, algorithm: Algorithm, query: Mapping[str, str]) -> None:
    follow_data_link(visitor, algorithm, query)
    follow_settings_link(visitor, algorithm, query, algorithm.name)
    opening = visitor.parse([STEP, TAB, POINTS], query)
    points = opening.pop("points", ())
    visitor.opening = Opening(**opening, points=points[-2:] if isinstance(points, tuple) else ())


def make_link(visitor: Visitor, job: Job) -> dict[str, str]:
    """The query that gives the same picture in a new tab."""
    return settings_link(visitor, job, job.algorithm.name) | data_link(visitor, job.algorithm)


def exact_link(visitor: Visitor, job: Job) -> dict[str, str]:
    """With every value spelt out, so that it shows the same even if a default or a suggestion changes."""
    data = visitor.data_values(job.algorithm)
    shape = {name: data[name] for name in SHAPE_DEFAULTS if data["sample"] in SHAPES}
    return {name: spell(value) for name, value in {**job.values, **shape}.items()} | make_link(visitor, job)


def follow_settings_link(visitor: Visitor, algorithm: Algorithm, query: Mapping[str, str], slot: str) -> None:
    visitor.settings.slots[slot] = {}
    # A link without a sample may be meant for a file that is yet to be uploaded.
    on_sample = visitor.data.get("sample", UPLOAD) not in OWN_DATA
    visitor.choose(algorithm, query, slot, visitor.source(algorithm) if on_sample else None)
    scaling = query.get("scaling", "none")
    visitor.settings.link_scalings[slot] = scaling if scaling in SCALINGS and not on_sample else "none"


def settings_link(visitor: Visitor, job: Job, slot: str) -> dict[str, str]:
    """What was chosen, and any suggestion that a new tab would not make again."""
    chosen = visitor.settings.chosen(slot, job.source)
    fresh = job.algorithm.complete(job.cloud, chosen)
    linked = chosen | {name: value for name, value in job.values.items() if value != fresh[name]}
    if job.source.is_from_file and job.cloud.scaling and uses_data_units(job.algorithm, job.values):
        linked["scaling"] = job.source.selection.scaling  # or the eps would be read in the file's units
    return {name: spell(value) for name, value in linked.items()}


def follow_data_link(visitor: Visitor, page: DataUse, query: Mapping[str, str]) -> None:
    visitor.problems = []
    visitor.settings.suggest_anew()
    if (sample := query.get("sample")) in OWN_DATA:
        visitor.data = {"sample": sample} if sample in visitor.own_data else {}
        visitor.problems = [] if visitor.data else [InputError("settings.upload_missing")]
        return
    visitor.data = visitor.parse(DATA_PARAMETERS, query)
    selection = {"scaling": visitor.data.pop("scaling")} if "scaling" in visitor.data else {}

    if "sample" in visitor.data and COLUMN_PARTS.keys() & query.keys():
        visitor.data["selection"] = {}  # no stand-in: it may be just these columns that suit it to the page
    known = visitor.source(page).table.columns
    for name, part in COLUMN_PARTS.items():
        if name in query:
            columns = tuple(dict.fromkeys(filter(None, query[name].split(","))))
            if set(columns) <= set(known) and (part != "numbers" or len(columns) >= 2):
                selection[part] = columns if part in ("numbers", "categories") else next(iter(columns), None)
            else:
                visitor.problems.append(InputError("settings.columns", name=name, options=", ".join(known)))
    if selection:
        visitor.select(page, **selection)


def data_link(visitor: Visitor, page: DataUse) -> dict[str, str]:
    data = visitor.data_values(page)
    linked: dict[str, Any] = {"sample": data["sample"]}
    if data["sample"] not in visitor.own_data:
        linked |= {name: data[name] for name, default in SHAPE_DEFAULTS.items() if data[name] != default}
        names = {part: name for name, part in COLUMN_PARTS.items()}
        linked |= {names.get(part, part): value or "" for part, value in data.get("selection", {}).items()}
    return {name: spell(value) for name, value in linked.items()}
