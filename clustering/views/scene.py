"""Everything that a page shows about one run."""

from dataclasses import dataclass, field
from typing import Any

from clustering.views.panels import Chart, Sentence
from clustering.views.timeline import Timeline


@dataclass(frozen=True)
class Scene:
    timeline: Timeline
    result: Any  # what the generator returned
    summary: list[Sentence] = field(default_factory=list)  # about the finished run
    chart: Chart | None = None
