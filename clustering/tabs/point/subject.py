"""The point that is being explained, as it stands at the step on screen."""

from typing import Any

from clustering.tabs.answers import Question
from clustering.timeline.panels import Sentence
from clustering.timeline.panels import Words

LONGEST_NAME = 40


class Subject:
    def __init__(self, question: Question, point: int) -> None:
        self.question, self.point = question, point
        self.cloud, self.values = question.job.cloud, question.job.values
        self.place, self.xy = self.cloud.points[point], self.cloud.xy[point]
        timeline = question.scene.timeline
        self.cluster, self.look = timeline.state_at(question.step, point)
        self.fact: Any = timeline.fact_at(question.step)  # whatever the algorithm's view kept

        cloud = self.cloud
        name = cloud.details[cloud.name_column].iloc[point] if cloud.name_column else None
        self._label: Words = cloud.number(point)
        if isinstance(name, str):
            self._label = ("explain.named", {"number": self._label, "name": name[:LONGEST_NAME]})

    def say(self, name: str, /, **values: Any) -> Sentence:
        """A text of `locales/explain.toml`, in which `{point}` is this point's number and name."""
        return (f"explain.{name}", {"point": self._label, **values})

    def caveats(self) -> list[Sentence]:
        """Why the numbers may not be what a ruler on the plot, or the user's table, would give."""
        width = len(self.cloud.axes)
        projected = [self.say("projected", count=width)] if width > 2 else []
        return projected + ([self.say("scaled")] if self.cloud.scaling else [])
