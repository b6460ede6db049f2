"""Predict mode's questions about a finished run. They are made only when the player asks for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from clustering.tabs.answers import Answer, Note, Question, Tab
from clustering.tabs.puzzles import Puzzle
from clustering.timeline.scene import Scene

MOST_PUZZLES = 10
MOST_LISTED = 8


@dataclass(frozen=True)
class Quiz(Answer):
    """If it has no puzzles, its blocks say why."""

    puzzles: Sequence[Puzzle] = ()


def frames_saying(scene: Scene, key: str) -> list[int]:
    return [index for index, frame in enumerate(scene.timeline.frames) if key in dict(frame["says"])]


def _quiz(question: Question) -> Iterator[Quiz]:
    job = question.job
    make, limit = job.algorithm.questions, job.algorithm.most_rows_to_ask
    assert make
    if len(job.cloud) > limit:
        yield Quiz([Note([("predict.too_many", {"limit": limit})])])
    elif question.scene.timeline.is_folded:
        yield Quiz([Note([("predict.folded", {})])])
    elif puzzles := list(islice(make(job, question.scene), MOST_PUZZLES)):
        yield Quiz([], puzzles=puzzles)
    else:
        yield Quiz([Note([("predict.nothing_to_ask", {})])])


PREDICT = Tab("predict", _quiz, ("predict",))
