import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clustering as cl
from clustering.catalog import PAGES
from clustering.teaching.lessons.editing import reworded, with_scenes
from clustering.teaching.lessons.file import read_lesson, write_lesson
from clustering.ui.opening import Opening
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons
from tests.scenes import upload_of

FILE = (
    "id;x;y;note\n9007199254740993;0,1;7;=猫\n007;;8;\n3;0,30000000000000004;1;<b>\n4;inf;2;NA\n5;2,5;3;d\n"
)
VERSION_1 = Path(__file__).with_name("lesson-version-1.json")
VERSION_2 = Path(__file__).with_name("lesson-version-2.json")


def labels(job):
    return cl.run(job.algorithm.steps(job.cloud, job.values)).labels


def reopened(lessons):
    (lesson,) = lessons.own.values()
    other = VisitorLessons()
    other.go_to(other.keep(read_lesson(write_lesson(lesson))))
    return other


def with_upload():
    author, lessons, kmeans = Visitor(), VisitorLessons(), PAGES["kmeans"]
    lessons.add_scene(author, author.job(kmeans), Opening(0), "a sample")
    author.bring(kmeans, upload_of("mine.csv", FILE.encode()))
    author.choose(kmeans, {"k": "2"})
    for scaling in ("none", "minmax"):
        author.select(kmeans, scaling=scaling)
        lessons.add_scene(author, author.job(kmeans), Opening(2), "my own", lessons.adding_to)
    return author, lessons


@pytest.mark.parametrize("algorithm", PAGES.values(), ids=PAGES)
def test_a_saved_scene_gives_the_same_run(algorithm):
    author, lessons = Visitor(), VisitorLessons()
    lessons.add_scene(author, author.job(algorithm), Opening(3, "scores", (1,)), "look")
    other = reopened(lessons)
    assert other.scene_visitor.problems == []
    assert other.job().values == author.job(algorithm).values
    np.testing.assert_array_equal(labels(other.job()), labels(author.job(algorithm)))
    opening = other.scene_visitor.opening
    assert (opening.step, opening.tab, opening.points, other.scene.text) == (
        3,
        "scores",
        (1,),
        {"en": "look"},
    )


def test_the_users_table_is_kept_whole_once_and_only_while_a_scene_uses_it():
    author, lessons = with_upload()
    other = reopened(lessons)
    other.go_to(other.chosen, 2)
    pd.testing.assert_frame_equal(other.job().source.table, author.upload.table)
    assert other.job().source.selection == author.upload.selection
    assert len(other.lesson.tables) == 1
    assert b"9007199254740993" not in write_lesson(with_scenes(other.lesson, other.lesson.scenes[:1]))


def test_a_version_1_file_opens_whole():
    lessons = VisitorLessons()
    lessons.go_to(lessons.keep(read_lesson(VERSION_1.read_bytes())))
    assert np.bincount(labels(lessons.job())).tolist() == [125, 125, 125, 125]  # as version 1 showed them
    lessons.go_to(lessons.chosen, 2)
    assert lessons.job().source.table["id"].tolist() == ["9007199254740993", "007", "3", "4", "5"]
    assert (lessons.job().cloud.rows.tolist(), lessons.job().source.selection.scaling) == (
        [0, 2, 4],
        "minmax",
    )


@pytest.mark.parametrize(
    ("algorithm", "name", "value"),
    [
        ("kmeans", "init", "k-means++"),
        ("gaussian_mixture", "init", "k-means++"),
        ("agnes", "linkage", "average"),
    ],
)
def test_a_setting_that_a_version_1_scene_leaves_out_keeps_its_old_default(algorithm, name, value):
    lesson = json.loads(VERSION_1.read_bytes())
    scene = lesson["scenes"][1] | {"algorithm": algorithm, "settings": {"k": "2"}}
    lessons = VisitorLessons()
    lessons.go_to(lessons.keep(read_lesson(json.dumps(lesson | {"scenes": [scene]}).encode())))
    assert lessons.job().values[name] == value


def shown(lessons):
    return Runs().run(lessons.job(), memory=lessons.scene_visitor.colors["a"])


def test_a_version_1_scene_takes_its_colours_from_the_one_before_only_on_a_sample():
    lesson = json.loads(VERSION_1.read_bytes())
    sample, table = lesson["scenes"][:2]
    reseeded = [sample | {"settings": sample["settings"] | {"seed": str(seed)}} for seed in range(4)]
    placed = [table | {"settings": {"init": init}} for init in ("0,7;3,3", "3,3;0,7")]
    lessons = VisitorLessons()
    name = lessons.keep(read_lesson(json.dumps(lesson | {"scenes": reseeded + placed}).encode()))
    runs = [lessons.go_to(name, place) or shown(lessons) for place in range(6)]
    assert len({tuple(run.scene.result.labels) for run in runs[:4]}) > 1
    assert len({tuple(run.colors[run.scene.result.labels]) for run in runs[:4]}) == 1
    assert [run.colors.tolist() for run in runs[4:]] == [[0, 1], [0, 1]]


def test_a_version_2_file_opens_whole_and_is_written_back_as_it_was():
    lessons = VisitorLessons()
    lessons.go_to(lessons.keep(read_lesson(VERSION_2.read_bytes())))
    assert (shown(lessons).colors.tolist(), lessons.scene_visitor.opening.zoom) == (
        [2, 1, 0, 3],
        (-4, 6.5, -2, 8),
    )
    lessons.go_to(lessons.chosen, 1)
    first = shown(lessons)
    assert (first.colors.tolist(), first.job.cloud.rows.tolist()) == ([1, 0], [0, 2, 4])
    lessons.go_to(lessons.chosen, 1)
    assert shown(lessons).scene_id == first.scene_id
    assert json.loads(write_lesson(lessons.lesson)) == json.loads(VERSION_2.read_bytes())


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ({"en": "one", "zh": "一"}, "二", {"en": "one", "zh": "二"}),
        ({"en": "one"}, "二", {"en": "one", "zh": "二"}),
        ({"en": "one"}, "one", {"en": "one"}),
        ("one", "二", "二"),
    ],
)
def test_rewording_changes_one_language(text, words, expected):
    assert reworded(text, "zh", words) == expected


def test_deletions_are_undone_one_by_one_but_never_take_back_a_later_change():
    lessons = VisitorLessons()
    lessons.go_to("density", 2)
    whole = lessons.lesson.scenes
    lessons.delete_scene()
    lessons.delete_scene()
    lessons.delete_lesson()
    assert lessons.own == {}
    for scenes in (whole[:2] + whole[4:], whole[:2] + whole[3:], whole, whole):
        lessons.undo_delete()
        assert (lessons.lesson.scenes, lessons.place) == (scenes, 2)
    assert (lessons.own, lessons.chosen) == ({}, "density")

    lessons.delete_scene()
    lessons.edit("en", "Mine", "Later words", 0)
    lessons.undo_delete()
    assert lessons.lesson.scenes[0].text["en"] == "Later words"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lesson: lesson.update(version=3, scenes="of another shape"), "newer"),
        (lambda lesson: lesson.update(format="other"), "not a lesson"),
        (lambda lesson: lesson.update(scenes=[]), "damaged"),
        (lambda lesson: lesson.update(scenes=lesson["scenes"] * 200), "500"),
        (lambda lesson: lesson["scenes"][0].update(algorithm="optics"), "Scene 1.*optics"),
        (lambda lesson: lesson["scenes"][0]["settings"].update(k="0"), "Scene 1.*k = 0"),
        (lambda lesson: lesson["scenes"][0]["settings"].update(sample="upload"), "sample = upload"),
        (lambda lesson: lesson["scenes"][0].update(colors="pink"), "Scene 1.*colors = pink"),
        (lambda lesson: lesson["scenes"][0].update(zoom=[1, 0, 0, 1]), "Scene 1.*zoom = 1,0,0,1"),
        (lambda lesson: lesson["scenes"][1]["data"].update(table=1), "Scene 2.*table 1"),
        (lambda lesson: lesson["scenes"][1]["data"].update(numbers=["x", "z"]), "column z"),
        (lambda lesson: lesson["scenes"][1]["data"].update(numbers=["x", "x"]), "numbers x, x"),
        (lambda lesson: lesson["tables"][0]["columns"][0]["values"].pop(), "differ in length"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message(damage, message):
    lesson = json.loads(VERSION_2.read_bytes())
    damage(lesson)
    with pytest.raises(cl.InputError, match=message):
        read_lesson(json.dumps(lesson).encode())


@pytest.mark.parametrize(
    "content", [b"", b"x,y\n1,2", b"\xff\xfe{", b'{"a":' + b"[" * 100_000, b'{"format":"\xff"}']
)
def test_other_files_get_a_message(content):
    with pytest.raises(cl.InputError, match="not a lesson"):
        read_lesson(content)
