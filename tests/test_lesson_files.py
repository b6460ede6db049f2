import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clustering as cl
from clustering.catalog import PAGES
from clustering.teaching.lessons.editing import reworded, with_scenes
from clustering.teaching.lessons.file import read_lesson, write_lesson
from clustering.ui.classroom import Classroom
from clustering.ui.opening import Opening
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor
from tests.scenes import upload_of

FILE = (
    "id;x;y;note\n9007199254740993;0,1;7;=猫\n007;;8;\n3;0,30000000000000004;1;<b>\n4;inf;2;NA\n5;2,5;3;d\n"
)
VERSION_1 = Path(__file__).with_name("lesson-version-1.json")
VERSION_2 = Path(__file__).with_name("lesson-version-2.json")


def labels(job):
    return cl.run(job.algorithm.steps(job.cloud, job.values)).labels


def reopened(room):
    (lesson,) = room.own.values()
    other = Classroom()
    other.go_to(other.keep(read_lesson(write_lesson(lesson))))
    return other


def with_upload():
    author, room, kmeans = Visitor(), Classroom(), PAGES["kmeans"]
    room.add_scene(author, author.job(kmeans), Opening(0), "a sample")
    author.bring(kmeans, upload_of("mine.csv", FILE.encode()))
    author.choose(kmeans, {"k": "2"})
    for scaling in ("none", "minmax"):
        author.select(kmeans, scaling=scaling)
        room.add_scene(author, author.job(kmeans), Opening(2), "my own", room.adding_to)
    return author, room


@pytest.mark.parametrize("algorithm", PAGES.values(), ids=PAGES)
def test_a_saved_scene_gives_the_same_run(algorithm):
    author, room = Visitor(), Classroom()
    room.add_scene(author, author.job(algorithm), Opening(3, "scores", (1,)), "look")
    other = reopened(room)
    assert other.guest.problems == []
    assert other.job().values == author.job(algorithm).values
    np.testing.assert_array_equal(labels(other.job()), labels(author.job(algorithm)))
    opening = other.guest.opening
    assert (opening.step, opening.tab, opening.points, other.scene.text) == (
        3,
        "scores",
        (1,),
        {"en": "look"},
    )


def test_the_users_table_is_kept_whole_once_and_only_while_a_scene_uses_it():
    author, room = with_upload()
    other = reopened(room)
    other.go_to(other.chosen, 2)
    pd.testing.assert_frame_equal(other.job().source.table, author.upload.table)
    assert other.job().source.selection == author.upload.selection
    assert len(other.lesson.tables) == 1
    assert b"9007199254740993" not in write_lesson(with_scenes(other.lesson, other.lesson.scenes[:1]))


def test_a_version_1_file_opens_whole():
    room = Classroom()
    room.go_to(room.keep(read_lesson(VERSION_1.read_bytes())))
    assert np.bincount(labels(room.job())).tolist() == [125, 125, 125, 125]  # as version 1 showed them
    room.go_to(room.chosen, 2)
    assert room.job().source.table["id"].tolist() == ["9007199254740993", "007", "3", "4", "5"]
    assert (room.job().cloud.rows.tolist(), room.job().source.selection.scaling) == ([0, 2, 4], "minmax")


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
    room = Classroom()
    room.go_to(room.keep(read_lesson(json.dumps(lesson | {"scenes": [scene]}).encode())))
    assert room.job().values[name] == value


def shown(room):
    return Runs().run(room.job(), memory=room.guest.colors["a"])


def test_a_version_1_scene_takes_its_colours_from_the_one_before_only_on_a_sample():
    lesson = json.loads(VERSION_1.read_bytes())
    sample, table = lesson["scenes"][:2]
    reseeded = [sample | {"settings": sample["settings"] | {"seed": str(seed)}} for seed in range(4)]
    placed = [table | {"settings": {"init": init}} for init in ("0,7;3,3", "3,3;0,7")]
    room = Classroom()
    name = room.keep(read_lesson(json.dumps(lesson | {"scenes": reseeded + placed}).encode()))
    runs = [room.go_to(name, place) or shown(room) for place in range(6)]
    assert len({tuple(run.scene.result.labels) for run in runs[:4]}) > 1
    assert len({tuple(run.colors[run.scene.result.labels]) for run in runs[:4]}) == 1
    assert [run.colors.tolist() for run in runs[4:]] == [[0, 1], [0, 1]]


def test_a_version_2_file_opens_whole_and_is_written_back_as_it_was():
    room = Classroom()
    room.go_to(room.keep(read_lesson(VERSION_2.read_bytes())))
    assert (shown(room).colors.tolist(), room.guest.opening.zoom) == ([2, 1, 0, 3], (-4, 6.5, -2, 8))
    room.go_to(room.chosen, 1)
    first = shown(room)
    assert (first.colors.tolist(), first.job.cloud.rows.tolist()) == ([1, 0], [0, 2, 4])
    room.go_to(room.chosen, 1)
    assert shown(room).scene_id == first.scene_id
    assert json.loads(write_lesson(room.lesson)) == json.loads(VERSION_2.read_bytes())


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
    room = Classroom()
    room.go_to("density", 2)
    whole = room.lesson.scenes
    room.delete_scene()
    room.delete_scene()
    room.delete_lesson()
    assert room.own == {}
    for scenes in (whole[:2] + whole[4:], whole[:2] + whole[3:], whole, whole):
        room.undo_delete()
        assert (room.lesson.scenes, room.place) == (scenes, 2)
    assert (room.own, room.chosen) == ({}, "density")

    room.delete_scene()
    room.edit("en", "Mine", "Later words", 0)
    room.undo_delete()
    assert room.lesson.scenes[0].text["en"] == "Later words"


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
