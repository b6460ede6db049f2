"""A visitor's lessons, and the scene that they have reached."""

from dataclasses import dataclass, field
from uuid import uuid4

from msgspec.structs import asdict

from clustering.catalog import PAGES
from clustering.data.selection import Selection
from clustering.job import Job
from clustering.lessons import built_in_lessons
from clustering.lessons.editing import with_scene
from clustering.lessons.file import LONGEST_TEXT, Lesson, LessonScene
from clustering.lessons.stored_table import restore_table
from clustering.locales import text
from clustering.source import UPLOAD, Source
from clustering.ui.links import exact_link, follow_link
from clustering.ui.opening import Opening
from clustering.ui.visitor import Visitor


@dataclass
class Classroom:
    own: dict[str, Lesson] = field(default_factory=dict)
    chosen: str = ""
    place: int = 0
    # Scenes are set up for a visitor of their own, so a lesson leaves the user's data and settings alone.
    guest: Visitor = field(default_factory=Visitor)
    _adding_to: str | None = None

    @property
    def lessons(self) -> dict[str, Lesson]:
        return built_in_lessons() | self.own

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.chosen]

    @property
    def scene(self) -> LessonScene:
        return self.lesson.scenes[self.place]

    def job(self) -> Job:
        return self.guest.job(PAGES[self.scene.algorithm])

    def go_to(self, name: str, place: int = 0) -> None:
        self.chosen = name
        self.place = min(max(place, 0), len(self.lesson.scenes) - 1)
        self._adding_to = name if name in self.own else self._adding_to
        scene, guest = self.scene, self.guest
        query = scene.settings
        if scene.data:
            parts = asdict(scene.data)
            stored = self.lesson.tables[parts.pop("table")]
            guest.upload = Source(
                stored.name, restore_table(stored), Selection(**parts), None, stored.has_header
            )
            query = query | {"sample": UPLOAD}
        follow_link(guest, PAGES[scene.algorithm], query)
        guest.opening = Opening(scene.step, scene.tab or "steps", scene.points)

    def keep(self, lesson: Lesson) -> str:
        """Take a lesson as one of the visitor's own. New scenes go to it."""
        self._adding_to = uuid4().hex[:8]
        self.own[self._adding_to] = lesson
        return self._adding_to

    def add_scene(self, author: Visitor, job: Job, opening: Opening, words: str) -> int:
        """Add what `author` has on screen to their latest lesson, or a new one. Returns its number."""
        settings = exact_link(author, job)
        if not job.source.is_sample:
            del settings["sample"]
        scene = LessonScene(
            job.algorithm.name,
            settings,
            None,
            opening.step,
            opening.tab,
            opening.points,
            words[:LONGEST_TEXT],
        )
        blank = Lesson(title=text("lessons.untitled", author.language), scenes=())
        lesson = with_scene(self.own.get(self._adding_to or "", blank), scene, job.source)
        self.own[self._adding_to if self._adding_to in self.own else self.keep(lesson)] = lesson
        return len(lesson.scenes)
