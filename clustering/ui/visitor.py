"""What one browser tab has chosen. It lasts across pages and is never shared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from clustering.catalog.algorithm import Algorithm, DataUse
from clustering.errors import InputError
from clustering.job import PAST_LIMIT, Job, make_job
from clustering.parameters import Parameter, Values, parse_settings
from clustering.source import DRAWING, SHAPE_PARAMETERS, UPLOAD, Source, open_sample
from clustering.ui.drawing import Drawing
from clustering.ui.upload import Upload

SHAPE_DEFAULTS = {each.name: each.default for each in SHAPE_PARAMETERS}


@dataclass(frozen=True)
class Opening:
    """Where a link or a lesson has the player start. The player obeys each one once."""

    step: int | None = None  # None is the last
    tab: str | None = None  # None leaves it as it is
    points: tuple[int, ...] = ()
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class Visitor:
    """Only what the user or a link set is kept; everything else follows the page and the data."""

    browser_language: str = "en"
    chosen_language: str | None = None
    data: dict[str, Any] = field(default_factory=dict)  # "sample", its shape, and changes to its "selection"
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by slot: mostly an algorithm
    file: Upload | None = None  # the latest, even if it could not be read
    upload: Source | None = None  # from the latest that could
    drawing: Drawing = field(default_factory=Drawing)
    problems: list[InputError] = field(default_factory=list)  # with the last thing that they did
    opening: Opening | None = None
    scene_added: int | None = None  # its number, if that is the last thing that they did
    suggested: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _samples: dict[str, tuple[object, Source]] = field(default_factory=dict)  # the chosen, and a stand-in

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    @property
    def own_data(self) -> dict[str, Source]:
        sources = {UPLOAD: self.upload, DRAWING: self.drawing.source}
        return {name: source for name, source in sources.items() if source}

    def data_values(self, page: DataUse) -> Values:
        """The sample that this page shows, and its shape."""
        if "sample" not in self.data:
            return SHAPE_DEFAULTS | dict(page.opens_on) | self.data
        if self.data["sample"] not in self.own_data and "selection" not in self.data:
            try:
                self._sample(SHAPE_DEFAULTS | self.data).cloud(page.needs)
            except InputError:
                return SHAPE_DEFAULTS | dict(page.opens_on)
        return SHAPE_DEFAULTS | self.data

    def choose_data(self, page: DataUse, **changes: object) -> None:
        """Any change makes the data on screen the chosen data, which then stays on every page."""
        self.data = {**self.data_values(page), **changes}
        if "sample" in changes:
            self.data.pop("selection", None)

    def select(self, page: DataUse, **changes: object) -> None:
        """Give other parts to the columns of the data on screen."""
        values = self.data_values(page)
        if values["sample"] == UPLOAD:
            self.upload = self.source(page).select(**changes)
        elif values["sample"] == DRAWING:
            self.drawing.source = self.source(page).select(**changes)
        else:
            self.choose_data(page, selection=values.get("selection", {}) | changes)

    def bring(self, page: DataUse, file: Upload) -> None:
        """Show a file. One that cannot be read leaves the data as it was."""
        self.file = file
        if source := file.open(page.needs):
            self.upload, self.data, self.problems = source, {"sample": UPLOAD}, []
        elif file.problem:
            self.problems = [file.problem, InputError("settings.data_kept")]

    def source(self, page: DataUse) -> Source:
        values = self.data_values(page)
        return self.own_data.get(values["sample"]) or self._sample(values)

    def job(self, algorithm: Algorithm, source: Source | None = None, slot: str | None = None) -> Job:
        """As on the algorithm's own page, unless it is given other data or another slot of settings."""
        slot = slot or algorithm.name
        chosen = self.settings.get(slot, {})
        job = make_job(algorithm, source or self.source(algorithm), chosen)
        values = dict(job.values)
        for each in algorithm.parameters:
            if each.suggest and each.name not in chosen and len(job.cloud):
                # Suggested once for each data set, so that moving one slider never moves another.
                key = f"{slot}.{each.name}"
                basis = (job.source.frame, job.cloud.is_sample, [values[name] for name in each.follows])
                if self.suggested.get(key, (None,))[0] != basis:
                    self.suggested[key] = (basis, values[each.name])
                values[each.name] = self.suggested[key][1]
        return job._replace(values=values)

    def choose(self, algorithm: Algorithm, texts: Mapping[str, str], slot: str | None = None) -> None:
        chosen = self.parse([*algorithm.parameters, PAST_LIMIT], texts)
        self.settings.setdefault(slot or algorithm.name, {}).update(chosen)

    def parse(self, parameters: Iterable[Parameter], texts: Mapping[str, str]) -> dict[str, Any]:
        """The valid settings. Each of the others is noted as a problem."""
        values, problems = parse_settings(parameters, texts)
        self.problems += problems
        return values

    def _sample(self, values: Values) -> Source:
        key = (values, values["sample"] == "animals" and self.language)
        for known, source in self._samples.values():
            if known == key:
                return source
        source = open_sample(values, self.language)
        slot = "chosen" if values["sample"] == self.data.get("sample") else "stand-in"
        self._samples[slot] = (key, _selected(source, values.get("selection", {})))
        return self._samples[slot][1]


def _selected(sample: Source, changes: Values) -> Source:
    """Columns that the sample lacks are passed over: the animals' are renamed with the language."""

    def is_known(part: str, value: Any) -> bool:
        names = value if isinstance(value, tuple) else filter(None, [value])
        return part == "scaling" or set(names) <= set(sample.table.columns)

    return sample.select(**{part: value for part, value in changes.items() if is_known(part, value)})
