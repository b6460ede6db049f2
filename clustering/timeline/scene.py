"""Everything that a page shows about one run."""

from dataclasses import dataclass, field
from typing import Any

from clustering.arrays import Integers
from clustering.locales import Sentence
from clustering.timeline.panels import Chart
from clustering.timeline.timeline import Timeline


@dataclass(frozen=True)
class Scene[Result = Any, Fact = Any]:
    timeline: Timeline[Fact]
    result: Result  # what the generator returned
    summary: list[Sentence] = field(default_factory=list)  # about the finished run
    chart: Chart | None = None
    predicted: Integers | None = None  # each point's class as the run has it, where colours stand for classes

    @property
    def groups(self) -> Integers:
        """What to score and compare."""
        result: Any = self.result
        labels: Integers = result.labels if self.predicted is None else self.predicted
        return labels
