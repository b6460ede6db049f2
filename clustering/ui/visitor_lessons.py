"""A visitor's lessons, and the scene that they have reached."""

import dataclasses
from dataclasses import dataclass, field
from itertools import count
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import asdict, replace

from clustering.catalog import PAGES
from clustering.data.selection import Selection
from clustering.job import PAST_LIMIT, Job
from clustering.locales import text
from clustering.parameters import parse_settings
from clustering.source import UPLOAD, Source
from clustering.teaching.lessons import built_in_lessons
from clustering.teaching.lessons.editing import reworded, with_scene, with_scenes
from clustering.teaching.lessons.file import LONGEST_TEXT, Lesson, LessonScene, in_language
from clustering.teaching.lessons.picture import COLORS
from clustering.teaching.lessons.stored_table import restore_table, table_id
from clustering.ui.color_memory import ColorMemory
from clustering.ui.links import exact_link, follow_link
from clustering.ui.opening import Opening
from clustering.ui.visitor import Visitor

MOST_DELETIONS = 20  # that can be undone


class Deletion(Struct, frozen=True):
    """What is needed to undo one."""

    name: str  # of the own lesson that it changed
    before: Lesson | None  # None if it made that lesson, as the copy of a built-in one
    shown: tuple[str, int]  # the lesson and the place that were on screen


@dataclass
class VisitorLessons:
    own: dict[str, Lesson] = field(default_factory=dict)
    chosen: str = ""
    place: int = 0
    # Scenes are set up for a visitor of their own, so a lesson leaves the user's data and settings alone.
    scene_visitor: Visitor = field(default_factory=Visitor)
    adding_to: str | None = None  # the own lesson that was used last
    first_colors: str | None = None  # those that the scene opened in, once it has been run
    wants_view: bool = False  # whether the player is to say what it shows, for `take_view`
    deletions: list[Deletion] = field(default_factory=list)  # the latest comes last

    @property
    def by_name(self) -> dict[str, Lesson]:
        return built_in_lessons() | self.own

    @property
    def lesson(self) -> Lesson:
        return self.by_name[self.chosen]

    @property
    def scene(self) -> LessonScene:
        return self.lesson.scenes[self.place]

    @property
    def has_other_settings(self) -> bool:
        """Whether the user has changed the scene's settings on screen."""
        algorithm = PAGES[self.scene.algorithm]
        saved, _ = parse_settings([*algorithm.parameters, PAST_LIMIT], self.scene.settings)
        return saved != self.scene_visitor.settings.slots[algorithm.name]

    def own_titles(self, language: str) -> dict[str, str]:
        return {name: in_language(lesson.title, language) for name, lesson in self.own.items()}

    def job(self) -> Job:
        return self.scene_visitor.job(PAGES[self.scene.algorithm])

    def go_to(self, name: str, place: int = 0, colors: str | None = None) -> None:
        """Set a scene up afresh. One without colours takes a link's `colors`, or else the last scene's."""
        self.chosen = name
        self.place = min(max(place, 0), len(self.lesson.scenes) - 1)
        self.adding_to = name if name in self.own else self.adding_to
        self.first_colors, self.wants_view = None, False
        scene, scene_visitor = self.scene, self.scene_visitor
        query, last_colors = scene.settings, scene_visitor.colors["a"]
        if scene.data:
            parts = asdict(scene.data)
            stored = self.lesson.tables[parts.pop("table")]
            table, selection = restore_table(stored), Selection(**parts)
            scene_visitor.upload = Source(
                stored.name, table, selection, None, stored.has_header, origin=f"{name}-{table_id(stored)}"
            )
            query = query | {"sample": UPLOAD}
        follow_link(scene_visitor, PAGES[scene.algorithm], query)
        colors = colors if scene.colors is None else scene.colors
        scene_visitor.colors["a"] = last_colors if colors is None else ColorMemory(colors)
        scene_visitor.opening = Opening(scene.step, scene.tab or "steps", scene.points, scene.zoom)

    def keep(self, lesson: Lesson) -> str:
        """Take a lesson as one of the visitor's own. Returns its name."""
        self.adding_to = uuid4().hex[:8]
        self.own[self.adding_to] = lesson
        return self.adding_to

    def add_scene(self, author: Visitor, job: Job, opening: Opening, words: str, name: str = "") -> int:
        """Add what `author` has on screen to the named own lesson, or a new one. Returns its number."""
        scene = LessonScene(job.algorithm.name, text=reworded("", author.language, words[:LONGEST_TEXT]))
        scene = _with_view(_with_settings(scene, author, job), opening)
        lesson = with_scene(self.own.get(name) or self._blank(author.language), scene, job.source)
        self._store(name, lesson)
        return len(lesson.scenes)

    def edit(self, language: str, title: str, words: str, place: int) -> None:
        """Reword the title and the scene, and move the scene. The picture on screen stays as it is."""
        scenes = list(self.lesson.scenes)
        scene = scenes.pop(self.place)
        scenes.insert(place, replace(scene, text=reworded(scene.text, language, words)))
        edited = replace(
            self.lesson, title=reworded(self.lesson.title, language, title), scenes=tuple(scenes)
        )
        self.chosen, self.place = self._store(self.chosen, edited), place

    def take_settings(self) -> None:
        """Put the settings and colours on screen into the scene. Only the player knows the rest."""
        self._replace_scene(_with_settings(self.scene, self.scene_visitor, self.job()))
        self.wants_view = True

    def take_view(self, view: Opening) -> None:
        assert self.scene_visitor.opening is not None
        self._replace_scene(_with_view(self.scene, view))
        # Under its old id, since the player is there already.
        self.scene_visitor.opening, self.wants_view = (
            dataclasses.replace(view, id=self.scene_visitor.opening.id),
            False,
        )

    def delete_scene(self) -> None:
        before, scenes = self.own.get(self.chosen), self.lesson.scenes
        shorter = with_scenes(self.lesson, scenes[: self.place] + scenes[self.place + 1 :])
        name = self.chosen if before else self.keep(shorter)
        self.own[name] = shorter
        self._note_deletion(name, before)
        self.go_to(name, self.place)

    def delete_lesson(self) -> None:
        self._note_deletion(self.chosen, self.own.pop(self.chosen))
        self.adding_to = None
        self.go_to(next(iter(self.own or self.by_name)))

    def undo_delete(self) -> None:
        if not self.deletions:  # a second click, before the button has gone
            return
        deletion = self.deletions.pop()
        if deletion.before:
            self.own[deletion.name] = deletion.before
        else:
            del self.own[deletion.name]
            self.adding_to = None
        self.go_to(*deletion.shown)

    def _note_deletion(self, name: str, before: Lesson | None) -> None:
        self.deletions = [*self.deletions, Deletion(name, before, (self.chosen, self.place))][
            -MOST_DELETIONS:
        ]

    def _replace_scene(self, scene: LessonScene) -> None:
        scenes = list(self.lesson.scenes)
        scenes[self.place] = scene
        self.chosen = self._store(self.chosen, replace(self.lesson, scenes=tuple(scenes)))

    def _store(self, name: str, lesson: Lesson) -> str:
        """Keep a changed lesson, under a new name if it was not the visitor's own. Returns its name."""
        if name not in self.own:
            return self.keep(lesson)
        self.own[name], self.adding_to = lesson, name
        # Undoing an earlier deletion would now take this change back too.
        self.deletions = [each for each in self.deletions if each.name != name]
        return name

    def _blank(self, language: str) -> Lesson:
        """An empty lesson, whose title differs from the others'."""
        taken, plain = self.own_titles(language).values(), text("lessons.untitled", language)
        titles = (f"{plain} {number}" if number > 1 else plain for number in count(1))
        title = next(title for title in titles if title not in taken)
        return Lesson(title=reworded("", language, title), scenes=())


def _with_settings(scene: LessonScene, author: Visitor, job: Job) -> LessonScene:
    settings = exact_link(author, job)
    if not job.source.is_sample:
        del settings["sample"]
    colors = settings.pop(COLORS.name, COLORS.default)
    return replace(scene, settings=settings, colors=colors)


def _with_view(scene: LessonScene, view: Opening) -> LessonScene:
    return replace(scene, step=view.step, tab=view.tab, points=view.points, zoom=view.zoom)
