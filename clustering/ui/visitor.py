"""What one browser tab has chosen. It lasts across pages and is never shared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clustering.catalog.algorithm import Algorithm
from clustering.data.cloud import EMPTY, Cloud
from clustering.errors import InputError
from clustering.parameters import Choice, Parameter, Values, spell
from clustering.ui.source import SAMPLE, SHAPE_PARAMETERS, UPLOAD, Source, open_sample

DATA_PARAMETERS = (SAMPLE, *SHAPE_PARAMETERS)
SHAPE_DEFAULTS = {each.name: each.default for each in SHAPE_PARAMETERS}
PAST_LIMIT = Choice("past_limit", options=("refuse", "sample"))


class Job(NamedTuple):
    """What a page is to run."""

    algorithm: Algorithm
    source: Source
    cloud: Cloud
    values: Values
    problem: InputError | None  # why the source gives this algorithm no cloud


@dataclass
class Visitor:
    """Only what the user or a link set is kept; everything else follows the page and the data."""

    browser_language: str = "en"
    chosen_language: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by algorithm
    upload: Source | None = None
    problems: list[InputError] = field(default_factory=list)  # with the last thing that they did
    _samples: dict[str, tuple[object, Source]] = field(default_factory=dict)  # the chosen, and a stand-in
    _suggested: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    def data_values(self, algorithm: Algorithm) -> Values:
        """The sample that this page shows, and its shape."""
        if "sample" not in self.data:
            return SHAPE_DEFAULTS | dict(algorithm.opens_on) | self.data
        if self.data["sample"] != UPLOAD:
            try:
                self._sample(SHAPE_DEFAULTS | self.data).cloud(algorithm.needs)
            except InputError:
                return SHAPE_DEFAULTS | dict(algorithm.opens_on)
        return SHAPE_DEFAULTS | self.data

    def choose_data(self, algorithm: Algorithm, **changes: object) -> None:
        """Any change makes the data on screen the chosen data, which then stays on every page."""
        self.data = {**self.data_values(algorithm), **changes}

    def source(self, algorithm: Algorithm) -> Source:
        values = self.data_values(algorithm)
        return self.upload if values["sample"] == UPLOAD and self.upload else self._sample(values)

    def job(self, algorithm: Algorithm) -> Job:
        source, chosen = self.source(algorithm), dict(self.settings.get(algorithm.name, {}))
        may_sample = chosen.pop(PAST_LIMIT.name, None) == "sample"
        try:
            cloud, problem = source.cloud(algorithm.needs), None
        except InputError as error:
            cloud, problem = EMPTY, error.with_traceback(None)
        if may_sample and len(cloud) > (limit := algorithm.most_rows(algorithm.complete(EMPTY, chosen))):
            cloud = cloud.sample(limit)

        values = dict(algorithm.complete(cloud, chosen))
        for each in algorithm.parameters:
            if each.suggest and each.name not in chosen:
                # Suggested once for each data set, so that moving one slider never moves another.
                key, basis = (
                    f"{algorithm.name}.{each.name}",
                    (cloud.id, [values[name] for name in each.follows]),
                )
                if self._suggested.get(key, (None,))[0] != basis:
                    self._suggested[key] = (basis, values[each.name])
                values[each.name] = self._suggested[key][1]
        return Job(algorithm, source, cloud, values, problem)

    def choose(self, algorithm: Algorithm, texts: Mapping[str, str]) -> None:
        """Take the valid settings, and note a problem for each of the others."""
        chosen = self._parse([*algorithm.parameters, PAST_LIMIT], texts)
        for each in algorithm.parameters:
            if isinstance(each, Choice) and each.counted_by and isinstance(chosen.get(each.name), tuple):
                chosen.setdefault(each.counted_by, len(chosen[each.name]))
        self.settings.setdefault(algorithm.name, {}).update(chosen)

    def follow_link(self, algorithm: Algorithm, query: Mapping[str, str]) -> None:
        self.problems = []
        self.settings[algorithm.name] = {}
        self._suggested = {}
        self.choose(algorithm, query)
        self.data = self._parse(DATA_PARAMETERS, query)
        if self.data.get("sample") == UPLOAD and not self.upload:
            del self.data["sample"]
            self.problems.append(InputError("settings.upload_missing"))

    def link(self, job: Job) -> dict[str, str]:
        """The query that gives the same picture in a new tab."""
        chosen = self.settings.get(job.algorithm.name, {})
        fresh = job.algorithm.complete(job.cloud, chosen)
        linked = chosen | {name: value for name, value in job.values.items() if value != fresh[name]}
        data = self.data_values(job.algorithm)
        linked["sample"] = data["sample"]
        if data["sample"] != UPLOAD:
            linked |= {name: data[name] for name, default in SHAPE_DEFAULTS.items() if data[name] != default}
        return {name: spell(value) for name, value in linked.items()}

    def _sample(self, values: Values) -> Source:
        slot = "chosen" if values["sample"] == self.data.get("sample") else "stand-in"
        key = (values, values["sample"] == "animals" and self.language)
        for known, source in self._samples.values():
            if known == key:
                return source
        self._samples[slot] = (key, open_sample(values, self.language))
        return self._samples[slot][1]

    def _parse(self, parameters: Iterable[Parameter], texts: Mapping[str, str]) -> dict[str, Any]:
        values = {}
        for parameter in parameters:
            if parameter.name in texts:
                try:
                    values[parameter.name] = parameter.parse(texts[parameter.name])
                except InputError as problem:
                    self.problems.append(problem.with_traceback(None))
        return values
