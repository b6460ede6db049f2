"""A file that a visitor has brought, kept so that it can be read again in another way."""

from dataclasses import dataclass, field, replace
from typing import Any

from clustering.data.encodings import LOCAL_ENCODINGS
from clustering.data.limits import MAX_BYTES
from clustering.data.reading import Reading, read
from clustering.data.selection import Needs
from clustering.errors import InputError
from clustering.server.files import File
from clustering.server.memory import count_tables
from clustering.server.tasks import Cache, compute
from clustering.source import Source, from_reading
from clustering.ui.preparing import cloud_problem

READING_BYTES_PER_BYTE = 8  # at the peak
COMPRESSION = 10
BEYOND_PREVIEW = {
    "empty",
    "not_a_table",
    "damaged",
    "many_files",
    "pickled",
    "no_matrix",
    "new_mat",
    "bad_column",
}


@dataclass(eq=False)
class Upload:
    name: str
    file: File
    is_pasted: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # the browser's language, and any corrections
    reading: Reading | None = None  # the last that worked
    problem: InputError | None = None  # with the present options
    _cache: Cache = field(default_factory=Cache, init=False)  # the session after a reload shares the reading

    def corrected(self, options: dict[str, object]) -> Upload:
        return replace(self, options=self.options | options, problem=None)

    def open(self, needs: Needs) -> Source | None:
        """The data, if it has the numbers that the page needs. Other columns can still be chosen by hand."""
        name, file, options = self.name, self.file, self.options
        origin = f"{file.id} {sorted(options.items())}"
        try:
            reading = self.reading = self._cache.get(
                "reading", origin, lambda: _read(file, options), _memory(file)
            )
            source = compute(lambda: from_reading(name, reading, self._to_read_again(reading)))
            source = replace(source, origin=origin)
            self.problem = cloud_problem(source, Needs.NUMBERS) if Needs.NUMBERS in needs else None
        except InputError as problem:
            self.problem = problem.with_traceback(None)
        if self.problem and self.problem.key == "server.full":  # its table must not keep others from running
            self.reading, self._cache = None, Cache()
        return None if self.problem else source

    def _to_read_again(self, reading: Reading) -> dict[str, Any] | None:
        """The options for `read_table`. On another computer, the browser's language is not there to help."""
        options = {
            name: value for name, value in self.options.items() if name != "language" and value is not None
        }
        if reading.encoding in LOCAL_ENCODINGS:
            options["encoding"] = reading.encoding
        return None if self.is_pasted else options

    @property
    def is_beyond_preview(self) -> bool:
        """Whether neither a correction in Preview nor a second try can help."""
        cause = self.problem.key.removeprefix("reading.") if self.problem else ""
        is_too_large = "too_" in cause and cause != "too_few_numeric"
        return is_too_large or cause in BEYOND_PREVIEW

    def advice(self) -> str:
        """The text to show after the problem."""
        if self.problem and self.problem.key == "reading.too_few_numeric":
            return "settings.try_kmodes"
        if self.problem and self.problem.key == "server.full":
            return "settings.reload_to_retry"
        return "settings.data_kept" if self.is_beyond_preview else "settings.try_preview"


def _memory(file: File) -> int:
    size = len(file.content)
    if b"\0" in file.content[:4096]:  # a workbook or an archive, whose true size is not known yet
        size = min(COMPRESSION * size, MAX_BYTES)
    return READING_BYTES_PER_BYTE * size


def _read(file: File, options: dict[str, Any]) -> Reading:
    reading = read(file.content, **options)
    count_tables(reading.table, reading.cells)
    return reading
