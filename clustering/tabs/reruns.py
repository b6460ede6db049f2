"""The run on screen, done again with another k or seed, in a way that a click can repeat exactly."""

import time
from collections.abc import Callable, Generator, Iterator

from clustering.data.limits import MAX_ROWS
from clustering.parameters import parse_settings
from clustering.pauses import pause
from clustering.tabs.answers import Action, Question
from clustering.timeline.layers import compact
from clustering.tuning.attempts import Outcome

OVERHEAD = 5_000  # a run's fixed cost, counted as that many more coordinates
SECONDS_BETWEEN_ANSWERS = 0.4


class Reruns:
    """Runs the job again. Data of over `most_rows` rows is sampled, and a click then sets only k.

    With `best_start`, an algorithm that has the merged start uses it, whatever the page's start is.
    """

    def __init__(self, question: Question, most_rows: int = MAX_ROWS, best_start: bool = False) -> None:
        self.job, self.result = question.job, question.scene.result
        algorithm, values = self.job.algorithm, self.job.values
        assert algorithm.objective
        self.objective = algorithm.objective
        self.on_sample = len(self.job.cloud) > most_rows and not self.objective.recut
        if self.on_sample:
            self.job = self.job._replace(cloud=self.job.cloud.sample(most_rows))
        # Each seed has to be one random start, even if the page has a fixed start or keeps the best of many.
        self._changes = dict(algorithm.reshuffle(values)) if algorithm.reshuffle else {}
        self.is_merged = best_start and bool(algorithm.best_start)
        if self.is_merged:
            self._changes |= algorithm.best_start
        if values.get("restarts", 1) > 1:
            self._changes["restarts"] = "1"
        self._values = {**values, **parse_settings(algorithm.parameters, self._changes)[0]}

    @property
    def value_on_screen(self) -> float | None:
        """The objective of the run on screen, or None if the reruns are on a sample."""
        return None if self.on_sample else self.objective.of(self.result, self.job.values)

    def seeds(self, work: float, least: int, most: int) -> range:
        """The seeds to try. `work` counts coordinates, not seconds, so their number never varies."""
        if self.is_merged or not self.job.algorithm.reshuffle:
            return range(1)  # a merged start is the best of several already
        size = len(self.job.cloud) * len(self.job.columns_used)
        return range(min(max(int(work / self.objective.effort / (size + OVERHEAD)), least), most))

    def attempt(self, k: int, seed: int) -> Generator[object, None, Outcome]:
        values = {**self._values, "k": k, "seed": seed}
        if self.objective.recut:
            result = self.objective.recut(self.result, k)
        else:
            result = yield from self.job.algorithm.steps(self.job.cloud, values)
        return Outcome(k, seed, self.objective.of(result, values), compact(result.labels))

    def action(self, k: int, seed: int, plays: bool = False) -> Action:
        has_start = self.job.algorithm.reshuffle and not self.on_sample
        start = {**self._changes, "seed": str(seed)} if has_start else {}
        return Action({"k": str(k), **start}, plays)

    def remembered[Kept](self, name: str, *follows: object) -> dict[int, Kept]:
        """A cache for the reruns' results, which is kept when k or the seed changes."""
        others = tuple(item for item in self._values.items() if item[0] not in ("k", "seed"))
        return self.job.cloud.remember(f"{self.job.algorithm.name}_{name}", (others, follows), dict)


def watched(search: Iterator[object], keep: Callable[[Outcome], None]) -> Iterator[None]:
    """Hand on a search's outcomes, pause after each step, and yield now and then to show progress."""
    last = time.monotonic()
    for event in search:
        if isinstance(event, Outcome):
            keep(event)
        pause()
        if time.monotonic() - last > SECONDS_BETWEEN_ANSWERS:
            yield
            last = time.monotonic()
