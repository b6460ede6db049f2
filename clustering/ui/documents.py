"""Drawings and own lessons, which the browser keeps for all its tabs and for the next time that it is opened.

Each is a lesson file, so that it opens in every later release. A drawing is a lesson of one scene.
"""

import time
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import msgspec
from msgspec import Struct

from clustering.catalog import HEADLINE
from clustering.data.selection import Selection
from clustering.errors import InputError
from clustering.server.files import File
from clustering.server.memory import count_tables
from clustering.server.tasks import compute
from clustering.source import DRAWINGS, Source
from clustering.teaching.lessons.file import Columns, Lesson, LessonScene, read_lesson, write_lesson
from clustering.teaching.lessons.stored_table import restore_table, store_table
from clustering.ui.drawing import Drawing
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons

MOST_DRAWN_CELLS = 1_000_000  # a larger drawing would take too long to save after each stroke
LESSON_BYTES_PER_BYTE = 10  # while a file is read


class Entry(Struct, frozen=True):
    """What the browser knows of a document, besides its content."""

    id: str  # of its file
    order: float


class _Saved(NamedTuple):
    version: object  # the lesson, or what tells one state of a drawing from another
    entry: Entry
    file: File


@dataclass
class Documents:
    changes: dict[str, Entry | None] = field(default_factory=dict)  # this tab's, by name; None is deleted
    has_unsaved: bool = False  # whether a drawing is too large
    _saved: dict[str, _Saved] = field(default_factory=dict)

    def note_changes(self, visitor: Visitor, lessons: VisitorLessons) -> None:
        drawings, own = visitor.drawings.copy(), lessons.own.copy()
        self.has_unsaved = False
        for name, drawing in drawings.items():
            if drawing.source.table.size > MOST_DRAWN_CELLS:
                self.has_unsaved = True
            elif self._version(name) != _version(drawing.source):
                # The latest that was drawn on is the last to be replaced.
                self._save(name, _version(drawing.source), _drawing_file(drawing.source), time.time())
        for name, lesson in own.items():
            if self._version(name) is not lesson:
                order = self._saved[name].entry.order if name in self._saved else time.time()
                self._save(name, lesson, _lesson_file(lesson), order)
        for name in self._saved.keys() - drawings.keys() - own.keys():
            del self._saved[name]
            self.changes[name] = None

    def open(self, visitor: Visitor, lessons: VisitorLessons, name: str, entry: Entry, file: File) -> None:
        """Take a document from the browser, in place of any by that name."""
        lesson = open_lesson(file)
        if name in DRAWINGS:
            drawing = visitor.drawings[name] = Drawing(compute(lambda: _drawn_source(lesson)))
            self._saved[name] = _Saved(_version(drawing.source), entry, file)
        else:
            lessons.own[name] = lesson
            self._saved[name] = _Saved(lesson, entry, file)
            if lessons.chosen == name:
                lessons.go_to(name, lessons.place)
        self.changes.pop(name, None)

    def delete(self, lessons: VisitorLessons, name: str) -> None:
        """Another tab has deleted this lesson."""
        for known in (lessons.own, self._saved, self.changes):
            known.pop(name, None)

    def _version(self, name: str) -> object:
        return self._saved[name].version if name in self._saved else None

    def _save(self, name: str, version: object, file: File, order: float) -> None:
        entry = self.changes[name] = Entry(file.id, order)
        self._saved[name] = _Saved(version, entry, file)


def open_lesson(file: File) -> Lesson:
    return compute(lambda: read_lesson(file.content), LESSON_BYTES_PER_BYTE * len(file.content))


def _version(drawn: Source) -> object:
    return drawn.edition, drawn.selection


def _lesson_file(lesson: Lesson) -> File:
    return File(lambda: write_lesson(lesson))


def _drawing_file(drawn: Source) -> File:
    # The function must not hold the source, whose clouds could then never be dropped.
    name, has_header, tables = drawn.name, drawn.has_header, (drawn.table, drawn.written)
    facts = {"origin": drawn.origin, "edition": drawn.edition, "is_from_file": str(drawn.is_from_file)}
    columns = Columns(0, **asdict(drawn.resolved().selection))

    def write() -> bytes:
        stored = (
            store_table(name, each, has_header) for each in tables if each is not None and each.shape[1]
        )
        scene = LessonScene(HEADLINE[0].name, facts, columns)
        return msgspec.json.encode(Lesson(title=name, scenes=(scene,), tables=tuple(stored)))

    return File(write)


def _drawn_source(lesson: Lesson) -> Source:
    scene = lesson.scenes[0]
    if not (scene.data and {"origin", "edition"} <= scene.settings.keys()):
        raise InputError("lessons.damaged", cause="drawing")
    table, *written = map(restore_table, lesson.tables)
    count_tables(table, *written)
    parts = msgspec.structs.asdict(scene.data)
    del parts["table"]
    stored, facts = lesson.tables[0], scene.settings
    return Source(
        stored.name,
        table,
        Selection(**parts),
        None,
        stored.has_header,
        written=next(iter(written), None),
        origin=facts["origin"],
        edition=facts["edition"],
        is_from_file=facts.get("is_from_file") == "True",
    )
