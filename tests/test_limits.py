"""Input at and past each stated limit, in a process with a cap on its memory and time."""

import io
import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from contextlib import redirect_stderr
from pathlib import Path

import pytest

import clustering as cl
from clustering.catalog import PAGES
from clustering.cli.run import run_command
from clustering.data.limits import LONGEST_LINE, MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from clustering.images.decoding import decode
from clustering.parameters import MOST_PICKS, Number, parse_settings
from clustering.source import SHAPE_PARAMETERS
from clustering.teaching.lessons.file import FORMAT, MOST_SCENES, read_lesson
from clustering.ui.links import follow_link
from clustering.ui.visitor import Visitor
from tests.workbooks import workbook, workbook_parts, zipped

MOST_NEW_MEMORY, MOST_SECONDS = 2**30, 30
ARFF = b"@relation r\n@attribute x real\n@data\n"


def refusal(work, *arguments):
    with pytest.raises(cl.InputError) as caught:
        work(*arguments)
    return str(caught.value)


def command_error(*words):
    with redirect_stderr(io.StringIO()) as error, pytest.raises(SystemExit, match="2"):
        run_command([str(word) for word in words])
    return error.getvalue()


def row(width):
    return b",".join([b"1"] * width) + b"\n"


def inflating_workbook():
    file = io.BytesIO(workbook(sheet={"A1": 1}))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(MAX_BYTES))
    return file.getvalue()


def echoing_workbook():
    """45 kB, in which 200,000 cells share one long text."""
    parts = workbook_parts(sheet='<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>' * 100_000)
    return zipped(parts | {"xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>"})


def tables(folder):
    file = folder / "table"
    for content, limit in [
        (row(1) * (MAX_ROWS + 1), "2,000,000 rows"),
        (row(1) * MAX_ROWS * 5, "2,000,000 rows"),
        (ARFF + b"'a'\n" * MAX_ROWS * 4, "2,000,000 rows"),
        (row(MAX_COLUMNS + 1) * 2, "2,000 columns"),
        (row(MAX_COLUMNS * 100), "2,000 columns"),
        (row(50) * 1000 + row(1) * (MAX_CELLS // 50 - 999), "50,000,000 cells"),
        (row(2) + b'"1",' * LONGEST_LINE * 4, "Line 2 is over the limit of 2 MB"),
        (b"\n" * MAX_ROWS * 2 + row(2), "no data"),
    ]:
        file.write_bytes(content)
        assert limit in command_error("kmeans", file)
    for size in (MAX_BYTES + 1, MAX_BYTES * 20):
        with file.open("wb") as sparse:
            sparse.truncate(size)
        assert "200 MB" in command_error("kmeans", file)
    with file.open("rb") as stream:
        assert "200 MB" in refusal(cl.read_table, stream)
    file.unlink()
    assert cl.read_table(row(2) * MAX_ROWS).shape == (MAX_ROWS, 2)
    assert cl.read_table(b"a," * (MAX_COLUMNS - 1) + b"a\n", header=False).shape == (1, MAX_COLUMNS)
    assert cl.read_table(ARFF + b"\\'" * 500_000).shape == (1, 1)


def workbooks(folder):
    assert "200 MB" in refusal(cl.read_table, inflating_workbook())
    assert "too large" in refusal(cl.read_table, echoing_workbook())
    assert "50,000,000 cells" in refusal(cl.read_table, workbook(sheet={"A1": 1, "XFD999999": 2}))
    assert "2,000 columns" in refusal(cl.read_table, workbook(sheet={"A1": 1, "BXY1": 2}))


def photos(folder):
    def empty_png(width, height):
        def chunk(content):
            return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

        header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [header, b"IDAT", b"IEND"]))

    for size in [(8000, 8001), (10_000, 10_000), (2**31 - 1, 2**31 - 1)]:
        assert "64" in refusal(decode, empty_png(*size))


def lessons(folder):
    def lesson(*scenes):
        return json.dumps({"format": FORMAT, "version": 1, "title": "", "scenes": scenes}).encode()

    scene = {"algorithm": "kmeans"}
    assert len(read_lesson(lesson(*[scene] * MOST_SCENES)).scenes) == MOST_SCENES
    assert "500" in refusal(read_lesson, lesson(*[scene] * (MOST_SCENES + 1)))
    assert "10 MB" in refusal(read_lesson, lesson(scene | {"settings": {"init": "1;" * 6_000_000}}))
    assert "200 MB" in refusal(read_lesson, lesson(scene).ljust(MAX_BYTES + 1))
    with_values = lesson(scene)[:-1] + b',"tables":[' + b"1," * MAX_CELLS + b"1]}"
    assert "50,000,000" in refusal(read_lesson, with_values)


def settings(folder):
    def problems(algorithm, **query):
        follow_link(visitor := Visitor(), algorithm, query)
        return " ".join(map(str, visitor.problems))

    for algorithm in PAGES.values():
        for each in (*algorithm.parameters, *SHAPE_PARAMETERS):
            if isinstance(each, Number) and isinstance(each.default, int):
                assert parse_settings([each], {each.name: str(each.most)}) == ({each.name: each.most}, [])
                for value in (each.most + 1, 10**30):
                    assert f"to {each.most:,}" in problems(algorithm, **{each.name: str(value)})
    assert "to 100" in command_error("kmeans", "unread.csv", "--k", 101)
    assert "distinct points" in refusal(cl.run, cl.kmeans([0, 1, 2], 10**30))
    assert problems(PAGES["kmeans"], init=";".join(["1,2"] * MOST_PICKS)) == ""
    assert "at most 100" in problems(PAGES["kmeans"], init=";".join(["1,2"] * (MOST_PICKS + 1)))
    assert "50,000 characters" in problems(PAGES["kmeans"], init="1,2;" * 20_000_000)
    # Picks set the count, and must not get it past its own limit.
    assert "to 100" in problems(PAGES["kmedoids"], init=",".join(map(str, range(MOST_PICKS + 1))))


def run_capped(folder):
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (in_use + MOST_NEW_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)
    for check in (tables, workbooks, photos, lessons, settings):
        check(Path(folder))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_input_past_a_limit_is_refused_and_input_at_it_is_taken(tmp_path):
    code = f"from tests.test_limits import run_capped; run_capped({str(tmp_path)!r})"
    # Each thread reserves memory, so their number must not depend on the computer.
    env = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run(
        [sys.executable, "-W", "error", "-c", code], cwd=Path(__file__).parents[1], env=env, check=True
    )
