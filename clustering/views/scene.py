"""Everything that a page shows about one run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clustering.geometry.compiled import Integers
from clustering.views.timeline import Sentence, Timeline

# Mid-tones that read on both the light and the dark theme.
CHART_BLUE, CHART_ORANGE, CHART_GREY = "#3b8bd0", "#d9730d", "#9aa0aa"


@dataclass(frozen=True)
class Chart:
    """A Plotly chart beside the plot. Plain dictionaries: Plotly's classes are too slow for a slider."""

    title: Sentence
    traces: list[dict[str, Any]]
    layout: dict[str, Any]


@dataclass(frozen=True)
class Scene:
    timeline: Timeline
    labels: Integers
    summary: list[Sentence] = field(default_factory=list)  # about the finished run
    chart: Chart | None = None
    probe_radius: float | None = None  # of a circle that follows the cursor
    extra_columns: Callable[[], dict[str, np.ndarray]] = dict  # worked out only for a download
