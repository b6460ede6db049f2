"""The player in a notebook."""

import html
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from clustering import checks
from clustering.declaration.algorithm import Steps
from clustering.export.calls import job_of
from clustering.locales import LANGUAGES
from clustering.ui.offline_page import offline_page
from clustering.ui.runs import Runs


@dataclass(frozen=True)
class Shown:
    """A run's offline page. A notebook displays it when it is a cell's last value."""

    page: str = field(repr=False)
    title: str
    height: int

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page as one HTML file."""
        Path(path).write_text(self.page, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The iframe keeps the player's keys and styles apart from the notebook's.
        return (
            f'<iframe title="{html.escape(self.title)}" width="100%" height="{self.height}" '
            'style="border: 0" sandbox="allow-scripts allow-downloads" allow="fullscreen *" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


def show(steps: Steps, *, language: str = "en", height: int = 620) -> Shown:
    """The player for a run that has not started: `show(kmeans(points, k=3))`. `height` is in pixels."""
    checks.one_of("language", language, LANGUAGES)
    height = checks.whole_number("height", height)
    run = Runs().run(job_of(steps))
    if run.problem:
        raise run.problem
    return Shown(offline_page(run, language), run.job.algorithm.name, height)
