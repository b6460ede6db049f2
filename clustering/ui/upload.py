"""A file that a visitor has brought, kept so that it can be read again in another way."""

from dataclasses import dataclass, field
from typing import Any

from clustering.data.reading import Reading, read
from clustering.data.selection import Needs
from clustering.errors import InputError
from clustering.source import Source, from_reading


@dataclass
class Upload:
    name: str
    content: bytes
    is_pasted: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # the user's corrections
    reading: Reading | None = None  # the last that worked
    problem: InputError | None = None  # with the present options

    def open(self, needs: Needs) -> Source | None:
        """The data, if it has the numbers that the page needs. Other columns can still be chosen by hand."""
        try:
            self.reading = read(self.content, **self.options)
            source = from_reading(self.name, self.reading, None if self.is_pasted else dict(self.options))
            if Needs.NUMBERS in needs:
                source.cloud(Needs.NUMBERS)
        except InputError as problem:
            self.problem = problem.with_traceback(None)
            return None
        self.problem = None
        return source

    def advice(self) -> str:
        """The text to show after the problem."""
        cause = self.problem.key.removeprefix("reading.") if self.problem else ""
        if cause == "too_few_numeric":
            return "settings.try_kmodes"
        is_final = cause in ("empty", "not_a_table", "damaged") or "too_" in cause
        return "settings.data_kept" if is_final else "settings.try_preview"
