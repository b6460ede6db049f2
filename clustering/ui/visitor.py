"""What one browser tab has chosen. It lasts across pages and is never shared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from clustering.catalog.algorithm import Algorithm, DataUse
from clustering.errors import InputError
from clustering.job import PAST_LIMIT, Job
from clustering.parameters import Parameter, Values, parse_settings
from clustering.source import DRAWINGS, SHAPE_PARAMETERS, UPLOAD, Source, open_sample
from clustering.ui.color_memory import ColorMemory
from clustering.ui.drawing import Drawing
from clustering.ui.opening import Opening
from clustering.ui.settings import Settings
from clustering.ui.upload import Upload

SHAPE_DEFAULTS = {each.name: each.default for each in SHAPE_PARAMETERS}


@dataclass
class Visitor:
    """Only what the user or a link set is kept; everything else follows the page and the data."""

    browser_language: str = "en"
    chosen_language: str | None = None
    data: dict[str, Any] = field(default_factory=dict)  # "sample", its shape, and changes to its "selection"
    settings: Settings = field(default_factory=Settings)
    file: Upload | None = None  # the latest, even if it could not be read
    upload: Source | None = None  # from the latest that could
    drawings: dict[str, Drawing] = field(default_factory=dict)  # the one begun last comes last
    problems: list[InputError] = field(default_factory=list)  # with the last thing that they did
    opening: Opening | None = None
    colors: dict[str, ColorMemory] = field(default_factory=lambda: defaultdict(ColorMemory))  # by player
    scene_added: int | None = None  # its number, if that is the last thing that they did
    _samples: dict[str, tuple[object, Source]] = field(default_factory=dict)  # the chosen, and a stand-in

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    @property
    def own_data(self) -> dict[str, Source]:
        drawn = {name: drawing.source for name, drawing in self.drawings.items()}
        return {UPLOAD: self.upload} | drawn if self.upload else drawn

    @property
    def drawing(self) -> Drawing | None:
        """The one on screen."""
        return self.drawings.get(self.data.get("sample", ""))

    def draw(self, job: Job, edit: Mapping[str, Any]) -> None:
        """The first stroke on other data begins a new drawing."""
        drawing = self.drawing or Drawing(job.source)
        drawing.edit(job, edit)
        if drawing.history and not self.drawing:
            self.begin(drawing)

    def begin(self, drawing: Drawing) -> None:
        """Show a new drawing. With no name left for it, it replaces the oldest."""
        name = next(chain((name for name in DRAWINGS if name not in self.drawings), self.drawings))
        self.drawings.pop(name, None)
        self.drawings[name], self.data = drawing, {"sample": name}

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
        if "sample" in changes:  # a page's own size and noise suit its own sample only
            self.data = {name: value for name, value in self.data.items() if name != "selection"} | changes
        else:
            self.data = {**self.data_values(page), **changes}

    def select(self, page: DataUse, **changes: object) -> None:
        """Give other parts to the columns of the data on screen."""
        values = self.data_values(page)
        if values["sample"] == UPLOAD:
            self.upload = self.source(page).select(**changes)
        elif self.drawing:
            self.drawing.source = self.source(page).select(**changes)
        else:
            self.choose_data(page, selection=values.get("selection", {}) | changes)

    def bring(self, page: DataUse, file: Upload) -> None:
        """Show a file. One that cannot be read leaves the data as it was."""
        is_reread, self.file = file is self.file, file
        if source := file.open(page.needs):
            if (
                is_reread
                and self.upload
                and self.upload.numeric_columns == source.numeric_columns
                and self.upload.table.columns.equals(source.table.columns)
            ):
                source = replace(source, selection=self.upload.selection)
            self.upload, self.data, self.problems = source, {"sample": UPLOAD}, []
        elif file.problem:
            self.problems = [file.problem, InputError(file.advice())]

    def source(self, page: DataUse) -> Source:
        values = self.data_values(page)
        return self.own_data.get(values["sample"]) or self._sample(values)

    def job(self, algorithm: Algorithm, source: Source | None = None, slot: str | None = None) -> Job:
        """As on the algorithm's own page, unless it is given other data or another slot of settings."""
        return self.settings.job(algorithm, source or self.source(algorithm), slot or algorithm.name)

    def choose(
        self,
        algorithm: Algorithm,
        texts: Mapping[str, str],
        slot: str | None = None,
        on: Source | None = None,
    ) -> None:
        chosen = self.parse([*algorithm.parameters, PAST_LIMIT], texts)
        self.settings.update(algorithm, chosen, slot or algorithm.name, on)

    def parse(self, parameters: Iterable[Parameter], texts: Mapping[str, str]) -> dict[str, Any]:
        """The valid settings. Each of the others is noted as a problem."""
        values, problems = parse_settings(parameters, texts)
        self.problems += problems
        return values

    def forget(self) -> None:
        """Drop the samples, and all that was worked out from the visitor's own data: a copy has no clouds."""
        self._samples = {}
        self.upload = self.upload and replace(self.upload)
        for drawing in list(self.drawings.values()):  # the page's own thread may add one
            drawing.source = replace(drawing.source)

    def _sample(self, values: Values) -> Source:
        key = (values, values["sample"] == "animals" and self.language)
        for known, source in self._samples.values():
            if known == key:
                return source
        source = open_sample(values, self.language)
        slot = "chosen" if values["sample"] == self.data.get("sample") else "stand-in"
        source = _selected(source, values.get("selection", {}))
        self._samples[slot] = (key, source)
        return source


def _selected(sample: Source, changes: Values) -> Source:
    """Columns that the sample lacks are passed over: the animals' are renamed with the language."""

    def is_known(part: str, value: Any) -> bool:
        names = value if isinstance(value, tuple) else filter(None, [value])
        return part == "scaling" or set(names) <= set(sample.table.columns)

    return sample.select(**{part: value for part, value in changes.items() if is_known(part, value)})
