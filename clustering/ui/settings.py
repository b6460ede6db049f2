"""The settings that one visitor has chosen. A "slot" holds those of one player: mostly an algorithm's."""

from dataclasses import dataclass, field
from typing import Any, Self

from msgspec import Struct

from clustering.catalog import PAGES
from clustering.declaration.algorithm import Algorithm
from clustering.job import PAST_LIMIT, Job, uses_data_units
from clustering.parameters import Choice, Length, Values, parse_settings, spell
from clustering.source import Source
from clustering.ui.preparing import prepare_job

STARTS = ("seed", "init", "order")  # the settings that say where a run starts


class SavedSettings(Struct):
    """`Settings`, with each value spelt as in a link."""

    slots: dict[str, dict[str, str]]
    link_scalings: dict[str, str]
    holds_for: dict[str, dict[str, str]]
    suggested: dict[str, dict[str, tuple[str, str]]]


@dataclass
class Settings:
    """Every field is by slot, and then mostly by setting."""

    slots: dict[str, dict[str, Any]] = field(default_factory=dict)
    link_scalings: dict[str, str] = field(default_factory=dict)  # what a link says its lengths are in
    _holds_for: dict[str, dict[str, str]] = field(default_factory=dict)  # one of a source's `_scopes`
    _suggested: dict[str, dict[str, tuple[str, Any]]] = field(default_factory=dict)  # (basis, value)

    def update(self, algorithm: Algorithm, chosen: Values, slot: str, on: Source | None) -> None:
        """A length, a start or a pick that was chosen `on` some data holds for that data alone.

        What a link sets without naming any data holds for all.
        """
        self.slots.setdefault(slot, {}).update(chosen)
        holds_for = self._holds_for.setdefault(slot, {})
        for each in (each for each in algorithm.parameters if each.name in chosen):
            holds_for.pop(each.name, None)
            if on is None:
                continue
            table, units, coordinates_id = _scopes(on)
            if isinstance(each, Choice) and isinstance(chosen[each.name], tuple):
                holds_for[each.name] = coordinates_id
            elif isinstance(each, Length):
                holds_for[each.name] = units
            elif each.name in STARTS:
                holds_for[each.name] = table

    def chosen(self, slot: str, source: Source) -> dict[str, Any]:
        """The settings chosen for this data. Those chosen on other data are kept until it is back."""
        holds_for, scopes = self._holds_for.get(slot, {}), (None, *_scopes(source))
        return {
            name: value for name, value in self.slots.get(slot, {}).items() if holds_for.get(name) in scopes
        }

    def resolved(self, source: Source, page: str) -> Source:
        """The source as this page scales it. Automatic scaling never changes what a chosen length means.

        A length is in the file's units, unless it was set on a scaled picture or its link says otherwise.
        """
        for slot in (slot for slot in self.slots if _page_of(slot) == page):
            algorithm = _algorithm_of(slot)
            fixed = source.resolved(self.link_scalings.get(slot, "none"))
            if algorithm and uses_data_units(algorithm, self.chosen(slot, fixed)):
                return fixed
        return source.resolved()

    def job(self, algorithm: Algorithm, source: Source, slot: str) -> Job:
        """A value is suggested once for each data set, so that moving one slider never moves another."""
        source = self.resolved(source, _page_of(slot))
        chosen = self.chosen(slot, source)
        job = prepare_job(algorithm, source, chosen)
        values = dict(job.values)
        for each in algorithm.parameters:
            if each.suggest and each.name not in chosen and len(job.cloud):
                suggested = self._suggested.setdefault(slot, {})
                basis = repr(
                    (source.coordinates_id, job.cloud.is_sample, [values[name] for name in each.follows])
                )
                if suggested.get(each.name, ("", None))[0] != basis:
                    suggested[each.name] = (basis, values[each.name])
                values[each.name] = suggested[each.name][1]
        return job._replace(values=values)

    def suggest_anew(self) -> None:
        self._suggested = {}

    def saved(self) -> SavedSettings:
        slots = {
            slot: {name: spell(value) for name, value in each.items()} for slot, each in self.slots.items()
        }
        suggested = {
            slot: {name: (basis, spell(value)) for name, (basis, value) in each.items()}
            for slot, each in self._suggested.items()
        }
        return SavedSettings(slots, self.link_scalings, self._holds_for, suggested)

    @classmethod
    def restored(cls, saved: SavedSettings) -> Self:
        """Parse saved settings, leaving out any value that is not valid."""
        suggested = {}
        for slot, each in saved.suggested.items():
            values = _parsed(slot, {name: text for name, (_, text) in each.items()})
            suggested[slot] = {name: (each[name][0], value) for name, value in values.items() if name in each}
        return cls(
            {slot: _parsed(slot, texts) for slot, texts in saved.slots.items()},
            saved.link_scalings,
            saved.holds_for,
            suggested,
        )


def _algorithm_of(slot: str) -> Algorithm | None:
    return PAGES.get(slot.rpartition(".")[2])


def _parsed(slot: str, texts: dict[str, str]) -> dict[str, Any]:
    algorithm = _algorithm_of(slot)
    return parse_settings([*algorithm.parameters, PAST_LIMIT], texts)[0] if algorithm else {}


def _scopes(source: Source) -> tuple[str, str, str]:
    """What a setting can be tied to: the table; the table at its present scale; its axes at that scale."""
    return source.table_id, f"{source.table_id} {source.resolved().selection.scaling}", source.coordinates_id


def _page_of(slot: str) -> str:
    """The two sides of a comparison, such as "a.kmeans" and "b.dbscan", share a picture and so a scale."""
    return "compare" if "." in slot else slot
