"""The point that is being explained, as it stands at the step on screen."""

from typing import Any

from clustering.locales import Sentence, Words
from clustering.tabs.answers import Question

LONGEST_NAME = 40


class TooEarlyError(Exception):
    """At this step there is nothing to measure a point against."""


class Subject[Result = Any, Fact = Any]:
    def __init__(self, question: Question[Result, Fact], point: int) -> None:
        self.question, self.point = question, point
        self.cloud, self.values = question.job.cloud, question.job.values
        self.place, self.xy = self.cloud.points[point], self.cloud.xy[point]
        timeline = question.scene.timeline
        self.cluster, self.look = timeline.state_at(question.step, point)

        cloud = self.cloud
        name = cloud.details[cloud.name_column].iloc[point] if cloud.name_column else None
        self._label: Words = cloud.number(point)
        if isinstance(name, str):
            self._label = ("explain.named", {"number": self._label, "name": name[:LONGEST_NAME]})

    @property
    def fact(self) -> Fact:
        """What the algorithm's view kept with this frame."""
        if (fact := self.question.scene.timeline.fact_at(self.question.step)) is None:
            raise TooEarlyError
        return fact

    def say(self, name: str, /, **values: Any) -> Sentence:
        """A text of the topic `explain`, in which `{point}` is this point's number and name."""
        return (f"explain.{name}", {"point": self._label, **values})

    def caveats(self) -> list[Sentence]:
        """Why the numbers may not be what a ruler on the plot, or the user's table, would give."""
        width = len(self.cloud.axes)
        projected = [self.say("projected", count=width)] if width > 2 else []
        return projected + ([self.say("scaled")] if self.cloud.scaling else [])
