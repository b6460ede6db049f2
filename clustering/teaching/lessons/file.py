"""The lesson file. A change here needs a new `VERSION`, and a tested migration from every older one."""

from collections.abc import Sized
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from clustering.catalog import PAGES
from clustering.data.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_MEGABYTES
from clustering.errors import InputError
from clustering.job import PAST_LIMIT
from clustering.parameters import parse_settings, spell
from clustering.source import DATA_PARAMETERS
from clustering.teaching.lessons.picture import COLORS, ZOOM, Zoom
from clustering.teaching.lessons.stored_table import StoredTable

FORMAT = "clustering-explorer-lesson"
VERSION = 2
MOST_SCENES = 500
SCENE_MEGABYTES = 10  # for all of them, without the tables
LONGEST_TEXT = 1000
# What a setting that was left out meant in version 1, where it now means something else.
_VERSION_1_DEFAULTS = {
    "kmeans": {"init": "k-means++"},
    "gaussian_mixture": {"init": "k-means++"},
    "agnes": {"linkage": "average"},
}

Index = Annotated[int, Meta(ge=0, le=10_000_000)]
Plain = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Names = Annotated[tuple[str, ...], Meta(max_length=MAX_COLUMNS)]
Text = Plain | dict[Literal["en", "zh"], Plain]


class Columns(Struct, frozen=True, omit_defaults=True):
    """One of the lesson's tables, and the part that its columns play."""

    table: Index
    numbers: Names = ()
    categories: Names = ()
    classes: str | None = None
    names: str | None = None
    scaling: Literal["none", "zscore", "minmax"] = "none"


class LessonScene(Struct, frozen=True, omit_defaults=True):
    algorithm: str
    settings: dict[str, str] = {}  # spelt as in a link; with the sample, unless there is `data`
    data: Columns | None = None
    step: Index | None = None  # None is the last
    tab: str | None = None  # the one to open beside the plot
    points: Annotated[tuple[Index, ...], Meta(max_length=2)] = ()  # to explain, counting from 0
    text: Text = ""
    colors: str | None = None  # spelt as in a link; None matches them to the scene shown before
    zoom: Zoom | None = None  # None shows all the points


class Lesson(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    title: Text
    scenes: Annotated[tuple[LessonScene, ...], Meta(min_length=1, max_length=MOST_SCENES)]
    tables: tuple[StoredTable, ...] = ()


class _Heading(Struct):
    """What every version starts with."""

    format: str
    version: int
    scenes: msgspec.Raw = msgspec.Raw()


def in_language(text: Text, language: str) -> str:
    if isinstance(text, str):
        return text
    return next((words for name, words in text.items() if name == language), next(iter(text.values()), ""))


def write_lesson(lesson: Lesson) -> bytes:
    content = msgspec.json.encode(lesson)
    if lesson.tables:  # indented, a table would take a line for each cell
        return content
    return msgspec.json.format(content)


def check_size(content: bytes, scenes: Sized) -> None:
    """Refuse a file, or its scenes' JSON, that is too large. Decoding takes many times their size."""
    if len(content) > MAX_BYTES or content.count(b",") > MAX_CELLS:
        raise InputError("lessons.too_large", limit=MAX_MEGABYTES, cells=MAX_CELLS)
    if len(scenes) > SCENE_MEGABYTES * 2**20:
        raise InputError("lessons.scenes_too_large", limit=SCENE_MEGABYTES)


def read_lesson(content: bytes) -> Lesson:
    content = content.removeprefix(b"\xef\xbb\xbf")  # which some editors put in front
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if heading.format != FORMAT or heading.version < 1:
            raise InputError("lessons.damaged", cause="format")
        if heading.version > VERSION:
            raise InputError("lessons.newer", version=str(heading.version)[:20], known=VERSION)
        check_size(content, heading.scenes)
        lesson = msgspec.json.decode(content, type=Lesson)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError("lessons.damaged", cause=str(error)[:200]) from None
    if lesson.version == 1:
        lesson = replace(lesson, version=2, scenes=tuple(map(_from_version_1, lesson.scenes)))
    for number, scene in enumerate(lesson.scenes, start=1):
        if flaw := _flaw(scene, lesson):
            raise InputError("lessons.bad_scene", number=number, cause=flaw[:200])
    return lesson


def _from_version_1(scene: LessonScene) -> LessonScene:
    """The scene that shows in version 2 what this one showed in version 1."""
    # Only samples took their colours from the scene before. A stored table had the default ones.
    colors = "" if scene.data else None
    return replace(
        scene, colors=colors, settings=_VERSION_1_DEFAULTS.get(scene.algorithm, {}) | scene.settings
    )


def _flaw(scene: LessonScene, lesson: Lesson) -> str | None:
    """The name of whatever this version cannot show."""
    if scene.algorithm not in PAGES:
        return f"algorithm {scene.algorithm}"
    parameters = [*PAGES[scene.algorithm].parameters, PAST_LIMIT, *DATA_PARAMETERS, COLORS, ZOOM]
    texts = scene.settings | {COLORS.name: scene.colors or ""}
    if scene.zoom:
        texts[ZOOM.name] = spell(scene.zoom)
    values, _ = parse_settings(parameters, texts)
    for name in (each.name for each in parameters):
        if name in texts and name not in values:
            return f"{name} = {texts[name]}"
    if data := scene.data:
        if len(set(data.numbers)) < len(data.numbers):
            return f"numbers {', '.join(data.numbers)}"
        if data.table >= len(lesson.tables):
            return f"table {data.table}"
        known = {column.name for column in lesson.tables[data.table].columns}
        for column in (*data.numbers, *data.categories, data.classes, data.names):
            if column is not None and column not in known:
                return f"column {column}"
    return None
