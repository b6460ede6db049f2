"""Made-up and damaged input ends in a result or an `InputError`. For a long run, set FUZZ_CASES."""

import io
import json
import os
from contextlib import suppress
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

import numpy as np
import pytest
from PIL import Image

import clustering as cl
from clustering.catalog import PAGES
from clustering.data.scaling import SCALINGS
from clustering.data.selection import first_selection
from clustering.export.results import rows_csv, summary_csv
from clustering.images.decoding import FORMATS
from clustering.images.palette import as_palette, find_palette
from clustering.images.photo import open_photo
from clustering.images.repainting import repaint
from clustering.locales import LANGUAGES
from clustering.source import SAMPLE
from clustering.teaching.lessons.file import read_lesson, write_lesson
from clustering.ui.links import COLUMN_PARTS, follow_link
from clustering.ui.message import describe_run, with_teaching
from clustering.ui.opening import Opening
from clustering.ui.packing import pack
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons
from tests.scenes import upload_of
from tests.workbooks import workbook_parts, zipped

CASES = int(os.environ.get("FUZZ_CASES", "20"))
LESSON = Path(__file__).with_name("lesson-version-1.json").read_bytes()

NAMES = ["x", "y", "class", "id", "lat", "lon", "", "1", "self", "cluster", "rows", "a b", "{0}", "类别"]
KINDS_OF_CELL = [
    ["0", "1", "2", "3", "-7", "45", "90"],
    ["0.5", "1.25", "-3.75", "2e3", "179.9"],
    ["0,5", "1,234", "1.234", "1.234,5", "(5)", "5-", "12%", "$3", "１２", "−1", "+4", "1e5%", "0x1F"],
    ["1e308", "-1e308", "1e59", "1e-59", "1e-320", "1e999", "inf", "007", str(2**63 - 1), "9" * 30],
    ["2024-01-31", "13/02/2024", "1.2.24", "0001-01-01", "9999-12-31 23:59", "2024年1月2日", "3 May 99"],
    ["2024-01-01T00:00:00.123456789", "2024-01-01 10:00+25:00", "1500-01-01", "2024-13", "1/1/1 1:00 XYZ"],
    ["a", "b", "é", "猫", "Total", "=1", "#", "a b", '"a,\nb"', "True"],
    ["", "NA", "?", " ", "nan"],
]
MARKS = [*(bytes([byte]) for byte in b",;\t \"'\n\r#%{\\\0\xff\xe4"), b"9" * 5000, "\u2028".encode()]
SETTINGS = [
    *["0", "1", "2", "3", "7", "100", "0.5", "1e-300", "3e-308", "1e-59", "1e59", "1e120", "inf", "nan", ""],
    *["1,2", "0,0", "1e12,0", "5,5,5", "1e30,1", "0,0;1,1", "0,0;0,0", "1e60,1;-1e60,2", "٣", "{0}"],
]
JSON_VALUES = [None, 0, 1, -1, 2**63, 1e308, 1e-320, 0.5, True, [], {}, ["x"], ["y", "y"], "inf", *NAMES]


def damaged(random, content):
    content = bytearray(content)
    for _ in range(random.choice([0, 0, 0, 1, 3])):
        at = random.randint(0, len(content))
        content[at : at + random.choice([0, 1, 1, 9])] = random.choice([b"", random.randbytes(1), *MARKS])
    return bytes(content)


def rows_of_cells(random):
    kinds = random.choices(KINDS_OF_CELL, [6, 6, 1, 1, 1, 1, 3, 1], k=random.randint(1, 5))
    strays = random.choice([0, 0.05, 0.3])
    return [random.choices(NAMES, k=len(kinds))] + [
        [random.choice(random.choice(KINDS_OF_CELL) if random.random() < strays else kind) for kind in kinds]
        for _ in range(random.choice([0, 1, 2, 5, 12, 25]))
    ]


def text_file(random):
    separator = random.choice(",,;\t |，")
    lines = [separator.join(row) for row in rows_of_cells(random)[random.choice([0, 0, 1]) :]]
    encoding = random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
    return damaged(random, "\n".join(lines).encode(encoding, "replace"))


def arff_file(random):
    names, *rows = rows_of_cells(random)
    lines = ["@relation r", *(f"@attribute '{name}' real" for name in names), "@data", *map(",".join, rows)]
    return damaged(random, "\n".join(lines).encode())


def workbook_file(random):
    def cell(value):
        if not value.lstrip("-").replace(".", "").replace("e", "").isdigit():
            return f'<c t="str"><v>{escape(value)}</v></c>'
        return f"<c {random.choice([''] * 20 + odd_attributes)}><v>{value}</v></c>"

    odd_attributes = ['s="1"', 's="2"', 't="b"', 't="s"', 't="d"', 't="e"', 'r="B2"', "r='XFD999999'"]
    rows = (f"<row>{''.join(map(cell, row))}</row>" for row in rows_of_cells(random))
    parts = workbook_parts(one="".join(rows))
    name = random.choice(list(parts))
    return damaged(random, zipped(parts | {name: damaged(random, parts[name].encode())}))


def settings(random, algorithm):
    chosen = [each for each in algorithm.parameters if random.random() < 0.4]
    return {each.name: random.choice([*getattr(each, "options", ()) * 12, *SETTINGS]) for each in chosen}


def show(visitor, algorithm):
    """All that a page and its downloads do."""
    run = Runs().run(visitor.job(algorithm))
    pack(with_teaching(describe_run(run, visitor), run.job, visitor, VisitorLessons()))
    rows_csv(run.job, run.scene.result)
    if run.scene.result and algorithm.name != "distances":
        summary_csv(run.job, run.scene.result)


def upload(random, content):
    visitor, algorithm = Visitor(random.choice(list(LANGUAGES))), random.choice(list(PAGES.values()))
    corrections = [{"header": True}, {"header": False}, {"decimal": ","}, {"separator": " "}, *[{}] * 8]
    visitor.bring(algorithm, upload_of("file", content, options=random.choice(corrections)))
    if not visitor.upload:
        assert all(problem.message(visitor.language) for problem in visitor.problems)
        return
    names = list(visitor.upload.table)
    assert len(set(names)) == len(names)
    choices = {
        "numbers": tuple(random.sample(names, min(len(names), random.randint(2, 4)))),
        "categories": (random.choice(names),),
        "classes": random.choice(names),
        "names": random.choice(names),
        "scaling": random.choice(list(SCALINGS)),
    }
    visitor.select(algorithm, **{part: value for part, value in choices.items() if random.random() < 0.5})
    visitor.choose(algorithm, {"k": "2"} | (settings(random, algorithm) if random.random() < 0.3 else {}))
    show(visitor, algorithm)
    lessons = VisitorLessons()
    lessons.add_scene(visitor, visitor.job(algorithm), Opening(), "")
    read_lesson(write_lesson(*lessons.own.values()))


def link(random):
    visitor, algorithm = Visitor(random.choice(list(LANGUAGES))), random.choice(list(PAGES.values()))
    query = settings(random, algorithm) | {
        "sample": random.choice([*SAMPLE.options, "upload"]),
        "size": random.choice(["1", "2", "3", "40", "40"]),
        "scaling": random.choice(list(SCALINGS)),
    }
    for name in ("noise", "sample_seed", "step", "tab", "points", "past_limit"):
        if random.random() < 0.1:
            query[name] = random.choice(SETTINGS)
    for name in COLUMN_PARTS:
        if random.random() < 0.15:
            query[name] = random.choice(["", "x", "y,class", "sex", "species", "sex,day", "tip,size,time"])
    follow_link(visitor, algorithm, query)
    show(visitor, algorithm)


def lesson_file(random):
    lesson = json.loads(LESSON)
    for scene in lesson["scenes"]:
        scene["algorithm"] = random.choice(list(PAGES))
        scene["settings"] = {"size": "30", "k": "2"}
    for _ in range(random.randint(0, 3)):
        holder, key = random.choice(list(places_in(lesson)))
        holder[key] = json.loads(json.dumps(random.choice(JSON_VALUES)))
    return damaged(random, json.dumps(lesson).encode())


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def teach(content):
    lessons = VisitorLessons()
    try:
        lesson = read_lesson(content)
    except cl.InputError:
        return
    for place in range(len(lesson.scenes)):
        lessons.go_to(lessons.keep(lesson), place)
        show(lessons.scene_visitor, PAGES[lessons.scene.algorithm])


def image_file(random):
    size, file = (random.randint(1, 9), random.randint(1, 9)), io.BytesIO()
    mode = random.choice(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16", "F"])
    with suppress(OSError, ValueError):  # not every format takes every mode
        Image.frombytes(mode, size, random.randbytes(400)).save(file, random.choice(FORMATS))
    return damaged(random, file.getvalue())


def compress(content):
    try:
        photo = open_photo(content)
    except cl.InputError:
        return
    repaint(photo.preview, as_palette(cl.run(find_palette(photo, 3)).centers))


TRIALS = {
    "text": lambda random: upload(random, text_file(random)),
    "arff": lambda random: upload(random, arff_file(random)),
    "workbook": lambda random: upload(random, workbook_file(random)),
    "link": link,
    "lesson": lambda random: teach(lesson_file(random)),
    "image": lambda random: compress(image_file(random)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("values", [["1e308", "-1e308", "0"], ["1e200", "2e200", "0"], ["1e-320", "0", "0"]])
def test_extreme_numbers_are_scaled_rightly_or_refused(values, scaling):
    table = cl.read_table("\n".join(f"{value},{row}" for row, value in enumerate(values)).encode())
    assert first_selection(table).numbers == ("1", "2")
    with suppress(cl.InputError):
        points = cl.choose(table, ["1", "2"], scaling=scaling).points
        assert np.isfinite(points).all()
        assert points[0, 0] != points[2, 0]


def test_a_column_can_be_called_self():
    visitor, algorithm = Visitor(), PAGES["agnes"]
    visitor.bring(algorithm, upload_of("file", b"x,y,self\n1,2,a\n3,5,b\n4,1,a\n"))
    visitor.select(algorithm, categories=("self",), classes="self")
    job = visitor.job(algorithm)
    assert list(job.cloud.table_with_classes) == ["x", "y", "self"]
    assert rows_csv(job, None).startswith(b"x,y,self\n1,2,a\n")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", TRIALS)
def test_any_input_gives_a_result_or_a_plain_error(kind):
    for seed in range(CASES):
        print("seed", seed)
        TRIALS[kind](Random(seed))
