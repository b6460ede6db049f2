"""What one browser tab has chosen. It lasts across pages and is never shared."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from clustering.declaration.algorithm import Algorithm, DataUse
from clustering.errors import InputError
from clustering.job import PAST_LIMIT, Job
from clustering.parameters import Parameter, Values, parse_settings, spell
from clustering.server.memory import count_tables
from clustering.server.tasks import Cache
from clustering.source import DRAWINGS, SHAPE_PARAMETERS, UPLOAD, Source, open_sample
from clustering.ui.color_memory import ColorMemory
from clustering.ui.drawing import DRAWN, Drawing
from clustering.ui.opening import Opening
from clustering.ui.preparing import cloud_problem
from clustering.ui.settings import Settings
from clustering.ui.upload import Upload

SHAPE_DEFAULTS = {each.name: each.default for each in SHAPE_PARAMETERS}
READING_SECONDS = 6
SAMPLE_BYTES_PER_ROW = 150  # while it is made


@dataclass
class Visitor:
    """Only what the user or a link set is kept; everything else follows the page and the data."""

    browser_language: str = "en"
    chosen_language: str | None = None
    data: dict[str, Any] = field(default_factory=dict)  # "sample", its shape, and changes to its "selection"
    settings: Settings = field(default_factory=Settings)
    page_settings: dict[str, dict[str, str]] = field(default_factory=dict)  # of the other pages, as text
    loaded: Upload | None = None  # the latest file that could be read
    upload: Source | None = None  # its data
    refused: Upload | None = None  # a later one that could not
    arrived: Upload | None = None  # one that has yet to be read
    drawings: dict[str, Drawing] = field(default_factory=dict)  # the one begun last comes last
    problems: list[InputError] = field(default_factory=list)  # with the last thing that they did
    opening: Opening | None = None
    colors: dict[str, ColorMemory] = field(default_factory=lambda: defaultdict(ColorMemory))  # by player
    scene_added: int | None = None  # its number, if that is the last thing that they did
    cache: Cache = field(default_factory=Cache)
    _refused_at: float = -math.inf

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    @property
    def own_data(self) -> dict[str, Source]:
        drawn = {name: drawing.source for name, drawing in self.drawings.items()}
        return {UPLOAD: self.upload} | drawn if self.upload else drawn

    @property
    def drawing(self) -> Drawing | None:
        """The drawing on screen, if any."""
        return self.drawings.get(self.data.get("sample", ""))

    def draw(self, job: Job, edit: Mapping[str, Any]) -> None:
        """The first stroke on other data begins a new drawing."""
        drawing = self.drawing or Drawing(job.source)
        drawing.edit(job, edit)
        if drawing.history and not self.drawing:
            self.begin(drawing)

    def begin(self, drawing: Drawing) -> None:
        """Show a new drawing. It replaces an exercise that was never drawn on, or the oldest of nine."""
        untouched = (name for name, each in self.drawings.items() if each.source.name != DRAWN)
        name = next(chain(untouched, (name for name in DRAWINGS if name not in self.drawings), self.drawings))
        self.drawings.pop(name, None)
        self.drawings[name], self.data = drawing, {"sample": name}

    def data_values(self, page: DataUse) -> Values:
        """The sample that this page shows, and its shape."""
        if "sample" not in self.data:
            return SHAPE_DEFAULTS | dict(page.opens_on) | self.data
        may_stand_in = self.data["sample"] not in self.own_data and "selection" not in self.data
        if may_stand_in and cloud_problem(self._sample(SHAPE_DEFAULTS | self.data), page.needs):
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

    def bring(self, page: DataUse, upload: Upload) -> None:
        """Show a file. One that cannot be read leaves the data as it was."""
        is_correction = any(each and each.file is upload.file for each in (self.loaded, self.refused))
        if source := upload.open(page.needs):
            if (
                self.loaded
                and self.loaded.file is upload.file
                and self.upload
                and self.upload.numeric_columns == source.numeric_columns
                and self.upload.table.columns.equals(source.table.columns)
            ):
                source = replace(source, selection=self.upload.selection)
            self.loaded, self.upload, self.refused = upload, source, None
            self.data, self.problems = {"sample": UPLOAD}, []
        elif upload.problem:
            self.refused = upload if is_correction or not upload.is_beyond_preview else None
            self.refuse_file(upload.problem, InputError(upload.advice()))

    def refuse_file(self, *problems: InputError) -> None:
        self.problems, self._refused_at = list(problems), time.monotonic()

    def move_on(self) -> None:
        """A new setting clears the problems, but not before there was time to read why a file was refused."""
        if time.monotonic() - self._refused_at > READING_SECONDS:
            self.problems = []

    def read_arrived(self, page: DataUse) -> None:
        """Read the newly uploaded file. If this script is interrupted, the next one reads it."""
        if upload := self.arrived:
            self.bring(page, upload)
            self.arrived = None if self.arrived is upload else self.arrived

    def source(self, page: DataUse) -> Source:
        values = self.data_values(page)
        return self.own_data.get(values["sample"]) or self._sample(values)

    def job(self, algorithm: Algorithm, source: Source | None = None, slot: str | None = None) -> Job:
        """The job that the algorithm's page would run, unless other data or settings are named."""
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

    def page_values(self, page: str, parameters: Sequence[Parameter]) -> Values:
        chosen, _ = parse_settings(parameters, self.page_settings.get(page, {}))
        return {each.name: each.default for each in parameters} | chosen

    def choose_on_page(self, page: str, parameters: Sequence[Parameter], texts: Mapping[str, str]) -> None:
        chosen = {name: spell(value) for name, value in self.parse(parameters, texts).items()}
        self.page_settings[page] = self.page_settings.get(page, {}) | chosen

    def drop_caches(self) -> None:
        """Drop the samples, and all that was worked out from the visitor's own data: a copy has no clouds."""
        self.cache.clear()
        self.upload = self.upload and replace(self.upload)
        for drawing in list(self.drawings.values()):  # the page's own thread may add one
            drawing.source = replace(drawing.source)

    def _sample(self, values: Values) -> Source:
        """Visitors who choose the same sample share it."""
        language = self.language if values["sample"] == "animals" else "en"

        def make() -> Source:
            source = open_sample(values, language)
            count_tables(source.table)
            return _selected(source, values.get("selection", {}))

        slot = "chosen" if values["sample"] == self.data.get("sample") else "stand-in"
        key = ("sample", repr(sorted(values.items())), language)
        return self.cache.get(slot, key, make, SAMPLE_BYTES_PER_ROW * values["size"])


def _selected(sample: Source, changes: Values) -> Source:
    """Columns that the sample lacks are passed over: the animals' are renamed with the language."""

    def is_known(part: str, value: Any) -> bool:
        names = value if isinstance(value, tuple) else filter(None, [value])
        return part == "scaling" or set(names) <= set(sample.table.columns)

    return sample.select(**{part: value for part, value in changes.items() if is_known(part, value)})
