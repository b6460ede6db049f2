"""Lessons: lists of scenes, as files. The built-in ones are the JSON files in this folder."""

from functools import cache
from pathlib import Path

from clustering.teaching.lessons.file import Lesson, read_lesson


@cache
def built_in_lessons() -> dict[str, Lesson]:
    """By name, in the order of the numbers that their files start with."""
    files = sorted(Path(__file__).parent.glob("*.json"))
    return {file.stem.partition("-")[2]: read_lesson(file.read_bytes()) for file in files}
