"""What one browser tab has chosen. It lasts across pages and is never shared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clustering.catalog import Algorithm
from clustering.errors import InputError
from clustering.parameters import Choice, Length, Parameter, Values, spell
from clustering.ui.source import SAMPLE, SHAPE_PARAMETERS, UPLOAD, Source, open_sample

DATA_PARAMETERS = (SAMPLE, *SHAPE_PARAMETERS)


@dataclass
class Visitor:
    """Only what the user or a link set is kept; everything else follows the page and the data."""

    language: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by algorithm
    upload: Source | None = None
    problems: list[InputError] = field(default_factory=list)  # with the last thing that they did
    _sample: tuple[Values, Source] | None = None
    _suggestions: dict[str, tuple[str, float]] = field(default_factory=dict)  # name → (cloud, value)

    def data_values(self, algorithm: Algorithm) -> Values:
        return (
            {"sample": algorithm.sample} | {each.name: each.default for each in SHAPE_PARAMETERS} | self.data
        )

    def source(self, algorithm: Algorithm) -> Source:
        values = self.data_values(algorithm)
        if values["sample"] == UPLOAD and self.upload:
            return self.upload
        if self._sample is None or self._sample[0] != values:
            self._sample = (values, open_sample(values))
        return self._sample[1]

    def values(self, algorithm: Algorithm) -> Values:
        """A value for each of the algorithm's parameters."""
        values = {each.name: each.default for each in algorithm.parameters if not isinstance(each, Length)}
        values |= self.settings.get(algorithm.name, {})
        cloud = self.source(algorithm).cloud
        for each in algorithm.parameters:
            if isinstance(each, Length) and each.name not in values:
                # Suggested once per data set, so that moving one slider never moves another.
                if self._suggestions.get(each.name, ("", 0))[0] != cloud.id:
                    self._suggestions[each.name] = (cloud.id, each.suggestion(cloud, values))
                values[each.name] = self._suggestions[each.name][1]
        return values

    def choose(self, algorithm: Algorithm, texts: Mapping[str, str]) -> None:
        """Take the valid settings, and note a problem for each of the others."""
        chosen = self._parse(algorithm.parameters, texts)
        for each in algorithm.parameters:
            if isinstance(each, Choice) and each.counted_by and isinstance(chosen.get(each.name), tuple):
                chosen.setdefault(each.counted_by, len(chosen[each.name]))
        self.settings.setdefault(algorithm.name, {}).update(chosen)

    def follow_link(self, algorithm: Algorithm, query: Mapping[str, str]) -> None:
        self.problems = []
        self.settings[algorithm.name] = {}
        self._suggestions = {}
        self.choose(algorithm, query)
        self.data = self._parse(DATA_PARAMETERS, query)
        if self.data.get("sample") == UPLOAD and not self.upload:
            del self.data["sample"]
            self.problems.append(InputError("settings.upload_missing"))

    def link(self, algorithm: Algorithm) -> dict[str, str]:
        """The query that gives the same picture in a new tab."""
        values, cloud = self.values(algorithm), self.source(algorithm).cloud
        linked = dict(self.settings.get(algorithm.name, {}))
        for each in algorithm.parameters:
            if isinstance(each, Length) and values[each.name] != each.suggestion(cloud, values):
                linked[each.name] = values[each.name]
        sample = self.data_values(algorithm)["sample"]
        linked |= {"sample": sample} if sample == UPLOAD else {"sample": sample} | self.data
        return {name: spell(value) for name, value in linked.items()}

    def _parse(self, parameters: Iterable[Parameter], texts: Mapping[str, str]) -> dict[str, Any]:
        values = {}
        for parameter in parameters:
            if parameter.name in texts:
                try:
                    values[parameter.name] = parameter.parse(texts[parameter.name])
                except InputError as problem:
                    self.problems.append(problem.with_traceback(None))
        return values
