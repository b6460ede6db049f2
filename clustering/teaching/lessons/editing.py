"""Changing a lesson. Each function gives a new one."""

import dataclasses
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from clustering.errors import InputError
from clustering.source import Source
from clustering.teaching.lessons.file import (
    MOST_SCENES,
    Columns,
    Lesson,
    LessonScene,
    Text,
    check_size,
    in_language,
)
from clustering.teaching.lessons.stored_table import store_table


def with_scene(lesson: Lesson, scene: LessonScene, source: Source) -> Lesson:
    """The lesson with one more scene at its end. Data of the user's own goes into the lesson, once."""
    if len(lesson.scenes) >= MOST_SCENES:
        raise InputError("lessons.too_many_scenes", limit=MOST_SCENES)
    tables = lesson.tables
    if not source.is_sample:
        stored = store_table(source.name, source.plotted_table, source.has_header)
        tables += () if stored in tables else (stored,)
        scene = replace(scene, data=Columns(tables.index(stored), **dataclasses.asdict(source.selection)))
    longer = replace(lesson, scenes=(*lesson.scenes, scene), tables=tables)
    check_size(msgspec.json.encode(longer), msgspec.json.encode(longer.scenes))  # or it could never be opened
    return longer


def reworded(text: Text, language: str, words: str) -> Text:
    """The text with other words in one language. A plain string goes on standing for all languages."""
    if words == in_language(text, language):
        return text
    if text and isinstance(text, str):
        return words
    return {**(text or {}), language: words}  # type: ignore[dict-item]


def with_scenes(lesson: Lesson, scenes: Sequence[LessonScene]) -> Lesson:
    """The lesson with just these scenes. A table that none uses must not be handed out with the file."""
    used = sorted({scene.data.table for scene in scenes if scene.data})
    renumbered = tuple(
        replace(scene, data=replace(scene.data, table=used.index(scene.data.table))) if scene.data else scene
        for scene in scenes
    )
    return replace(lesson, scenes=renumbered, tables=tuple(lesson.tables[place] for place in used))
