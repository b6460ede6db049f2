"""One tab's choices, as the browser keeps them between reloads. Files are named by their ids.

It comes back from the browser, so every setting is text, and is checked as a link's would be.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Literal

from msgspec import Struct

from clustering.data.selection import Needs, Selection
from clustering.declaration.algorithm import DataUse
from clustering.locales import LANGUAGES
from clustering.parameters import parse_settings, spell
from clustering.server.files import File
from clustering.source import DATA_PARAMETERS
from clustering.ui.address import Query
from clustering.ui.links import follow_colors_link
from clustering.ui.opening import Opening
from clustering.ui.sessions import Answer, NamedFile, Session
from clustering.ui.settings import SavedSettings, Settings
from clustering.ui.upload import Upload
from clustering.ui.visitor import Visitor

_ANY_PAGE = DataUse(name="", opens_on={}, needs=Needs(0))


class SavedFile(Struct):
    id: str
    name: str


class SavedUpload(SavedFile):
    is_pasted: bool
    options: dict[str, str | bool | int | None]


class SavedChoices(Struct):
    """The data and settings that are chosen, either by the visitor or by the lesson on screen."""

    settings: SavedSettings
    opening: Opening | None
    colors: dict[Literal["a", "b"], str]


class SavedTab(Struct):
    page: str
    query: Query
    language: str | None
    data: dict[str, str]
    sample_columns: dict[str, tuple[str, ...] | str | None] | None
    choices: SavedChoices
    page_settings: dict[str, dict[str, str]]
    upload: tuple[SavedUpload, Selection] | None
    unread: SavedUpload | None
    arrived: dict[str, SavedFile]
    photo: SavedFile | None
    answers: dict[str, Answer]
    scene: tuple[str, int, str | None, SavedChoices] | None  # the lesson, the place and its first colours
    adding_to: str | None

    @property
    def file_ids(self) -> list[str]:
        files = (self.upload and self.upload[0], self.unread, self.photo, *self.arrived.values())
        return [each.id for each in files if each]


def save_tab(session: Session) -> SavedTab:
    visitor, lessons = session.visitor, session.lessons
    loaded, source, refused = visitor.loaded, visitor.upload, visitor.refused
    unread = visitor.arrived or (refused if refused and refused.problem in visitor.problems else None)
    return SavedTab(
        page=session.address.page,
        query=session.address.query,
        language=visitor.chosen_language,
        data={name: spell(value) for name, value in visitor.data.items() if name != "selection"},
        sample_columns=visitor.data.get("selection"),
        choices=_save_choices(visitor),
        page_settings=visitor.page_settings,
        upload=(_save_upload(loaded), source.selection) if loaded and source else None,
        unread=_save_upload(unread) if unread else None,
        arrived={kind: SavedFile(file.id, name) for kind, (name, file) in session.arrived.copy().items()},
        photo=session.photo and SavedFile(session.photo.file.id, session.photo.name),
        answers=session.answers,
        scene=(lessons.chosen, lessons.place, lessons.first_colors, _save_choices(lessons.scene_visitor))
        if lessons.chosen
        else None,
        adding_to=lessons.adding_to,
    )


def restore_tab(session: Session, saved: SavedTab, files: Mapping[str, File]) -> None:
    """The drawings and lessons must be back already. Whatever lacks its file is left out."""
    visitor, lessons = session.visitor, session.lessons
    visitor.chosen_language = saved.language if saved.language in LANGUAGES else None
    if saved.upload and saved.upload[0].id in files:
        visitor.bring(_ANY_PAGE, _upload(saved.upload[0], files))
        if visitor.upload:
            visitor.upload = visitor.upload.select(**asdict(saved.upload[1]))
    if saved.unread and saved.unread.id in files:
        visitor.arrived = _upload(saved.unread, files)

    visitor.data = parse_settings(DATA_PARAMETERS, saved.data)[0]
    if saved.data.get("sample") in visitor.own_data:
        visitor.data["sample"] = saved.data["sample"]
    elif saved.sample_columns is not None:
        visitor.data["selection"] = saved.sample_columns
    visitor.page_settings, session.answers = saved.page_settings, saved.answers
    _restore_choices(visitor, saved.choices)

    for kind, each in saved.arrived.items():
        if each.id in files:
            session.arrived[kind] = NamedFile(each.name, files[each.id])
    if saved.photo and saved.photo.id in files:
        session.photo = NamedFile(saved.photo.name, files[saved.photo.id])
    if saved.scene and saved.scene[0] in lessons.by_name:
        name, place, first_colors, choices = saved.scene
        lessons.scene_visitor.chosen_language = visitor.language
        lessons.go_to(name, place, first_colors)
        lessons.first_colors = first_colors
        _restore_choices(lessons.scene_visitor, choices)
    lessons.adding_to = saved.adding_to if saved.adding_to in lessons.own else None


def _save_upload(upload: Upload) -> SavedUpload:
    return SavedUpload(upload.file.id, upload.name, upload.is_pasted, upload.options)


def _upload(saved: SavedUpload, files: Mapping[str, File]) -> Upload:
    return Upload(saved.name, files[saved.id], saved.is_pasted, saved.options)


def _save_choices(visitor: Visitor) -> SavedChoices:
    colors = {side: visitor.colors[side].link for side in ("a", "b")}
    return SavedChoices(visitor.settings.saved(), visitor.opening, colors)  # type: ignore[arg-type]


def _restore_choices(visitor: Visitor, saved: SavedChoices) -> None:
    visitor.settings, visitor.opening = Settings.restored(saved.settings), saved.opening
    for side, link in saved.colors.items():
        follow_colors_link(visitor, {"colors": link}, side)
