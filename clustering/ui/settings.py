"""The settings that one visitor has chosen. A "slot" holds those of one player: mostly an algorithm's."""

from dataclasses import dataclass, field
from typing import Any

from clustering.catalog.algorithm import Algorithm
from clustering.job import Job
from clustering.parameters import Choice, Values
from clustering.source import Source
from clustering.ui.preparing import prepare_job


@dataclass
class Settings:
    slots: dict[str, dict[str, Any]] = field(default_factory=dict)
    _picked_on: dict[tuple[str, str], str] = field(default_factory=dict)  # (slot, setting) → a source's frame
    _suggested: dict[tuple[str, str], tuple[object, Any]] = field(default_factory=dict)  # → (basis, value)

    def update(self, algorithm: Algorithm, chosen: Values, slot: str, on: Source | None) -> None:
        """Places and points that were picked `on` some data hold for that data alone."""
        self.slots.setdefault(slot, {}).update(chosen)
        for each in (each for each in algorithm.parameters if each.name in chosen):
            self._picked_on.pop((slot, each.name), None)
            if on and isinstance(each, Choice) and isinstance(chosen[each.name], tuple):
                self._picked_on[slot, each.name] = on.frame

    def chosen(self, slot: str, source: Source) -> dict[str, Any]:
        """Those that hold for this data. What was picked on other data waits until that is back."""
        return {
            name: value
            for name, value in self.slots.get(slot, {}).items()
            if self._picked_on.get((slot, name), source.frame) == source.frame
        }

    def job(self, algorithm: Algorithm, source: Source, slot: str) -> Job:
        """A value is suggested once for each data set, so that moving one slider never moves another."""
        chosen = self.chosen(slot, source)
        job = prepare_job(algorithm, source, chosen)
        values = dict(job.values)
        for each in algorithm.parameters:
            if each.suggest and each.name not in chosen and len(job.cloud):
                key = (slot, each.name)
                basis = (source.frame, job.cloud.is_sample, [values[name] for name in each.follows])
                if self._suggested.get(key, (None,))[0] != basis:
                    self._suggested[key] = (basis, values[each.name])
                values[each.name] = self._suggested[key][1]
        return job._replace(values=values)

    def suggest_anew(self) -> None:
        self._suggested = {}
