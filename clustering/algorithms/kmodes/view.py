"""How k-modes and k-prototypes look: a grid that regroups, prototypes on the scatter, and cost by round."""

import numpy as np

from clustering.algorithms.kmodes.algorithm import (
    Assigned,
    BestKept,
    KModesResult,
    KModesStep,
    Partition,
    Reseeded,
    Started,
    Stopped,
    Updated,
)
from clustering.algorithms.kmodes.category_grid import CategoryGrid
from clustering.algorithms.kmodes.mixed_table import Cells
from clustering.arrays import Mask
from clustering.data.cloud import Cloud
from clustering.locales import Sentence, Words
from clustering.steps import NO_CLUSTER
from clustering.timeline.rounds import Centers, RoundsView, Settings, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, point_codes

WAITING, MATCHING, MISMATCHED, CHANGED = range(4)
LOOKS = [
    Look(),
    Look("kprototypes.matching"),
    Look("kprototypes.mismatched", "ring"),
    Look("kprototypes.changed", "outlined", scale=1.35, on_top=True),
]
NO_LEGEND = [Look()] * len(LOOKS)
MOST_ROWS_NAMED = 5

START_LINE, ASSIGN_LINE, RESEED_LINE, STOP_LINE, UPDATE_LINE, BEST_LINE = 0, 2, 3, 4, 5, 6


class CategoriesView(RoundsView[KModesStep, KModesResult, Cells]):
    """A frame's fact is the centres. A cloud with no numbers is k-modes', and has no scatter."""

    state: Partition  # the latest

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        self.grid = CategoryGrid(cloud)
        self.topic = self.grid.topic
        timeline = self.timeline
        timeline.looks = LOOKS if cloud.axes else NO_LEGEND
        timeline.table_share = 0.44 if len(cloud.categories) <= 3 else 0.6
        timeline.steps_per_second = 1.0 if cloud.axes else 0.5  # a grid takes longer to read
        self.centers = Centers(timeline)
        timeline.table(self.grid.ungrouped())
        timeline.frame(self._say("ready", count=len(cloud), k=settings["k"]), chapter=True)

    def draw(self, step: KModesStep) -> None:
        match step:
            case Started():
                self._start(step)
            case Assigned():
                self._assign(step)
            case Reseeded():
                self._show(step, moved=step.labels != self.state.labels)
                said = self._say("reseeded", cluster=step.cluster, row=self._row(step.row))
                self.frame(said, lines=[RESEED_LINE])
            case Updated():
                self._update(step)
            case Stopped():
                self._show(self.state)
                said = self._say("settled" if step.converged else "cut_short", rounds=step.iterations)
                self.frame(said, self._cost(), lines=[STOP_LINE])
            case BestKept():
                self.keep_restart(step.restart)
                self.centers.trails.hide()
                self._show(step)
                said = ("kmodes.best_kept", {"restart": step.restart, "of": len(self.curves)})
                self.frame(said, self._cost(), lines=[BEST_LINE])

    def finish(self, result: KModesResult) -> Scene[KModesResult, Cells]:
        summary = self._say("total", cost=result.cost), rounds_taken(result.iterations, result.converged)
        return self.scene_with(result, f"{self.topic}.chart", len(result.centers), *summary)

    def _start(self, step: Started) -> None:
        self.centers.trails.hide()
        self._place(step.centers)
        self.timeline.paint(point_codes(np.full(len(self.cloud), NO_CLUSTER), WAITING))
        self.timeline.table(self.grid.ungrouped(step.centers, step.rows.tolist()))

        sentences: list[Sentence] = [("kmodes.given", {})]
        if step.start:
            named = self._row(step.rows[0])
            for point in step.rows[1:MOST_ROWS_NAMED]:
                named = ("kmodes.listed", {"first": named, "next": self._row(point)})
            if len(step.rows) > MOST_ROWS_NAMED:
                named = ("kmodes.listed", {"first": named, "next": "…"})
            sentences = [self._say("started", rows=named), (f"kmodes.by_{step.start}", {})]
        self.frame(*self.begin_restart(step.restart), *sentences, lines=[START_LINE], chapter=True)

    def _assign(self, step: Assigned) -> None:
        if step.round == 1:
            self._show(step)
            said = self._say("first_assigned")
        else:
            self._show(step, moved=step.labels != self.state.labels)
            said = self._say("assigned", round=step.round, changed=step.changed)
        self.curve.append((step.round, step.cost))
        self.frame(said, self._cost(), lines=[ASSIGN_LINE], chapter=True)

    def _update(self, step: Updated) -> None:
        renewed = self.grid.modes(step.centers) != self.grid.modes(self.state.centers)
        self._show(step, renewed=renewed)
        self.curve.append((step.round + 0.5, step.cost))
        said = self._say("updated", round=step.round, changed=int(renewed.sum()))
        self.frame(said, self._cost(), lines=[UPDATE_LINE])

    def _show(self, step: Partition, moved: Mask | None = None, renewed: Mask | None = None) -> None:
        self.state = step
        looks = np.where(step.mismatches > 0, MISMATCHED, MATCHING).astype(np.int32)
        if moved is not None:
            looks[moved] = CHANGED
        self.timeline.paint(point_codes(step.labels, looks))
        self.timeline.table(self.grid.grouped(step, moved, renewed))
        self._place(step.centers, trail=renewed is not None)

    def _place(self, centers: Cells, trail: bool = False) -> None:
        self.timeline.fact = centers
        if width := len(self.cloud.axes):
            self.centers.show(self.cloud.project(centers[:, :width].astype(float)), trail)

    def _row(self, point: int) -> Words:
        name = self.grid.name(point)
        return name if isinstance(name, str) else ("kmodes.numbered", {"number": name})

    def _cost(self) -> Sentence:
        state = self.state
        if not self.cloud.axes:
            return self._say("cost", cost=state.cost)
        gamma, mismatches = self.settings["gamma"], int(state.mismatches.sum())
        return self._say("cost", cost=state.cost, sse=state.sse, gamma=gamma, mismatches=mismatches)

    def _say(self, name: str, **values: Words) -> Sentence:
        return (f"{self.topic}.{name}", values)
