"""A visitor's choices as a query string, and back. A link says nothing of the visitor's own data."""

from collections.abc import Mapping

from clustering.data.samples import SHAPES
from clustering.data.scaling import SCALINGS
from clustering.declaration.algorithm import Algorithm, DataUse
from clustering.errors import InputError
from clustering.job import Job, uses_data_units
from clustering.parameters import Choice, Values, spell
from clustering.source import DATA_PARAMETERS, OWN_DATA, UPLOAD
from clustering.teaching.lessons.picture import COLORS
from clustering.ui.color_memory import ColorMemory
from clustering.ui.opening import parse_opening
from clustering.ui.visitor import SHAPE_DEFAULTS, Visitor

# A sample's columns: the name in a link, and in a `Selection`. The first two are lists.
COLUMN_PARTS = {"columns": "numbers", "categories": "categories", "class": "classes", "label": "names"}


def follow_link(visitor: Visitor, algorithm: Algorithm, query: Mapping[str, str]) -> None:
    follow_data_link(visitor, algorithm, query)
    follow_settings_link(visitor, algorithm, query, algorithm.name)
    follow_colors_link(visitor, query)
    visitor.opening, problems = parse_opening(query)
    visitor.problems += problems


def make_link(visitor: Visitor, job: Job) -> dict[str, str]:
    """For the address bar: the query that gives the same picture in a new tab."""
    settings = settings_link(visitor, job, job.algorithm.name)
    return settings | chosen_data_link(visitor, job.algorithm, job) | colors_link(visitor)


def exact_link(visitor: Visitor, job: Job) -> dict[str, str]:
    """With every value spelt out, so that it shows the same even if a default or a suggestion changes."""
    data = visitor.data_values(job.algorithm)
    shape = {name: data[name] for name in SHAPE_DEFAULTS if data["sample"] in SHAPES}
    values = {name: spell(value) for name, value in {**job.values, **shape}.items()}
    settings = settings_link(visitor, job, job.algorithm.name)
    return values | settings | data_link(visitor, job.algorithm) | colors_link(visitor)


def follow_colors_link(visitor: Visitor, query: Mapping[str, str], side: str = "a") -> None:
    visitor.colors[side] = ColorMemory(visitor.parse([COLORS], query).get(COLORS.name, COLORS.default))


def colors_link(visitor: Visitor, side: str = "a") -> dict[str, str]:
    return {COLORS.name: link} if (link := visitor.colors[side].link) else {}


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
    """The data that the page shows, even if that is the page's own sample and nobody chose it."""
    return _spell_data(visitor.data_values(page))


def chosen_data_link(visitor: Visitor, page: DataUse, *jobs: Job) -> dict[str, str]:
    """Only the data that the user chose, since a reload reads the address back as their choice.

    Places and points picked for one of the `jobs` mean nothing on other data, so picking counts as choosing.
    """
    has_picks = any(
        isinstance(each, Choice) and isinstance(job.values[each.name], tuple)
        for job in jobs
        for each in job.algorithm.parameters
    )
    return data_link(visitor, page) if has_picks else _spell_data(visitor.data)


def _spell_data(data: Values) -> dict[str, str]:
    if data.get("sample") in OWN_DATA:
        return {"sample": data["sample"]}
    # With no sample named, a size that is left out would be the page's own, which need not be the default.
    implied = SHAPE_DEFAULTS if "sample" in data else {}
    linked = {
        name: data[name]
        for name in ("sample", *SHAPE_DEFAULTS)
        if name in data and data[name] != implied.get(name)
    }
    names = {part: name for name, part in COLUMN_PARTS.items()}
    linked |= {names.get(part, part): value or "" for part, value in data.get("selection", {}).items()}
    return {name: spell(value) for name, value in linked.items()}
