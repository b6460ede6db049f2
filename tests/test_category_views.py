"""What the k-modes and k-prototypes pages show is true."""

import numpy as np
import pandas as pd
import pytest

from clustering.algorithms.kmodes.category_grid import LINES, MOST_COLUMNS
from clustering.algorithms.kmodes.page import KMODES, KPROTOTYPES
from clustering.data.selection import Selection, make_cloud
from clustering.locales import LANGUAGES, text
from clustering.timeline.panels import Cell
from tests.scenes import built_in_table, frames_saying, replay, shapes


def opened(algorithm, table, selection, **chosen):
    cloud = make_cloud(table, selection, algorithm.needs)
    return cloud, algorithm.scene(cloud, algorithm.complete(cloud, chosen))


def tables(scene):
    shown = scene.timeline.describe()["tables"]
    return [shown[frame["table"]] for frame in scene.timeline.frames]


def styled(row, style):
    return [cell.words for cell in row.cells if isinstance(cell, Cell) and cell.style == style]


def random_table(size, width, kinds=("a", "b", None)):
    table = pd.DataFrame(np.random.default_rng(0).choice(kinds, (size, width))).rename(columns=str)
    return table, Selection((), tuple(table.columns))


def test_the_grid_marks_and_counts_every_mismatch():
    cloud, scene = opened(KMODES, *built_in_table("animals", "en"))
    values = cloud.details[list(cloud.categories)].to_numpy()
    result, rows = scene.result, tables(scene)[-1].rows
    assert [row.cluster for row in rows] == sorted([0, 1, 2, *result.labels])
    for row in rows:
        mode, members = result.centers[row.cluster], values[result.labels == row.cluster]
        if row.style == "strong":
            counts = [{"value": a, "count": b} for a, b in zip(mode, (members == mode).sum(0), strict=True)]
            assert [cell[1] for cell in row.cells[2:]] == counts
            assert (row.cells[0][1]["count"], row.cells[1]) == (len(members), (members != mode).sum())
        else:
            wrong = [value for value, wanted in zip(values[row.key], mode, strict=True) if value != wanted]
            assert row.cells[:2] == [cloud.details["animal"][row.key], len(wrong)]
            assert styled(row, "miss") == wrong


def test_what_a_sentence_says_has_changed_is_lit():
    _, scene = opened(KMODES, *built_in_table("animals", "en"))
    for key in ("kmodes.assigned", "kmodes.updated"):
        frames = frames_saying(scene.timeline, key)
        assert frames[0][1]["changed"] > 0
        for frame, values in frames:
            assert sum(len(styled(row, "lit")) for row in tables(scene)[frame].rows) == values["changed"]


@pytest.mark.parametrize("k", [1, 3, 7, 9])
def test_a_long_table_keeps_every_mode_in_sight_and_accounts_for_every_row(k):
    _, scene = opened(KMODES, *random_table(400, 5), k=k)
    assert max(len(table.rows) for table in tables(scene)) == LINES
    for cluster in range(k):
        mode, *rows = (row for row in tables(scene)[-1].rows if row.cluster == cluster)
        shown = [row.key for row in rows if row.style != "faint"]
        members = np.flatnonzero(scene.result.labels == cluster).tolist()
        assert (mode.style, shown) == ("strong", members[: len(shown)])
        assert len(shown) + rows[-1].cells[0][1]["count"] == len(members)


def test_columns_that_are_not_shown_still_count():
    _, scene = opened(KMODES, *random_table(10, 100))
    table = tables(scene)[-1]
    assert {len(row.cells) for row in table.rows} == {len(table.header)} == {2 + MOST_COLUMNS}
    assert sum(row.cells[1] for row in table.rows if row.style != "strong") == scene.result.cost


def test_the_scatter_shows_the_means_and_rings_the_mismatched_rows():
    cloud, scene = opened(KPROTOTYPES, *built_in_table("tips", "en"), restarts=3)
    labels, centers = scene.result.labels, scene.result.centers
    means = [cloud.points[labels == cluster].mean(axis=0) for cluster in range(len(centers))]
    np.testing.assert_allclose(shapes(scene.timeline, "center", -1)[:, :2], means)
    wrong = cloud.details[list(cloud.categories)].to_numpy() != centers[labels, 2:]
    *_, (_, looks) = replay(scene.timeline)
    assert [scene.timeline.looks[look].shape == "ring" for look in looks] == wrong.any(axis=1).tolist()
    _, said = frames_saying(scene.timeline, "kprototypes.cost")[-1]
    assert said["sse"] + said["gamma"] * wrong.sum() == pytest.approx(said["cost"])
    assert said["cost"] == scene.result.cost == min(trace["y"][-1] for trace in scene.chart.traces)


@pytest.mark.parametrize("algorithm", [KMODES, KPROTOTYPES], ids=lambda each: each.name)
@pytest.mark.parametrize("init", ["cao", "random", "first"])
def test_every_sentence_has_its_text_and_its_values(algorithm, init):
    _, scene = opened(algorithm, *built_in_table("tips", "en"), k=7, init=init, restarts=2, max_iter=2)
    for key, values in [*scene.summary, *(said for frame in scene.timeline.frames for said in frame["says"])]:
        assert all(text(key, language) for language in LANGUAGES)
        text(key, "zh").format(**values)  # Chinese has no plural forms, so Python can fill it
