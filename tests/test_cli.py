import errno
import io
import os
import stat
import subprocess
import sys
import threading
from contextlib import suppress

import pandas as pd
import pytest

import clustering as cl
from clustering.catalog import ALGORITHMS
from clustering.cli.flags import flag_of
from clustering.cli.run import run_command

COMMAND = [sys.executable, "-c", "from clustering.cli import main; main()", "run"]
LINE = "id;x;y;cluster\n007;0;0;a\n008;1,5;0;b\n009;;0;c\n010;3;0;d\n011;50;0;=e\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "line.csv").write_text(LINE)
    return str(tmp_path / "line.csv")


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_runs_on_a_file_and_has_help(name, tmp_path, capsys):
    tips = cl.load_sample("tips").rename(columns={"time": "class"})
    tips.to_csv(tmp_path / "tips.csv", index=False)
    run_command([name, str(tmp_path / "tips.csv")])
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
    pd.testing.assert_frame_equal(rows[tips.columns], tips)
    assert rows["cluster"].nunique() > 1

    run_command([name, str(tmp_path / "tips.csv"), "--summary"])
    summary = pd.read_csv(io.StringIO(capsys.readouterr().out)).set_index("cluster")
    assert summary["rows"][summary["rows"] > 0].to_dict() == rows["cluster"].value_counts().to_dict()

    with pytest.raises(SystemExit, match="0"):
        run_command([name, "--help"])
    usage = capsys.readouterr().out
    assert all(flag_of(each.name) in usage for each in ALGORITHMS[name].parameters)


def test_standard_input_to_standard_output():
    done = subprocess.run(
        [*COMMAND, "dbscan", "-", "--eps", "2", "--min-pts", "3"],
        input=LINE,
        text=True,
        capture_output=True,
        check=True,
    )
    assert done.stdout.splitlines() == [
        "id,x,y,cluster,cluster_2,role",
        "007,0,0,a,0,border",
        "008,1.5,0,b,0,core",
        "009,,0,c,,",
        "010,3,0,d,0,border",
        "011,50,0,'=e,-1,noise",
    ]
    assert done.stderr.startswith("Clustered 4 of 5 rows on 'x', 'y'")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["kmeans", "FILE", "--k", "two"], "k must be a whole number"),
        (["kmeans", "FILE", "--k", "5"], "4 distinct points"),
        (["kmeans", "FILE", "--columns", "x,\x1b[2J\nz"], "no column"),
        (["kmeans", "FILE", "--class", "z"], "no column"),
        (["kmeans", "FILE", "--eps", "1"], "unrecognized"),
        (["kmeans", "FILE", "-o", "FILE"], "overwrite"),
        (["kmeans", "FILE", "-o", "no/such/folder.csv"], "No such file"),
        (["kmeans", "missing.csv"], "Cannot open"),
        (["kmean", "FILE"], "invalid choice"),
    ],
)
def test_an_error_is_one_line_with_a_status(words, cause, file, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_command([file if word == "FILE" else word for word in words])
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), "\x1b" in error) == ("", 1, False)
    assert cause in error


def test_the_note_names_the_encoding_and_counts_what_was_skipped(tmp_path, capsys):
    (tmp_path / "towns.csv").write_bytes("Города\nгород,x,y\n,км,км\nТверь,1,2\nОмск,3,5\n".encode("cp1251"))
    words = ["kmeans", str(tmp_path / "towns.csv"), "--k", "2", "--language", "ru"]
    run_command(words)
    out, note = capsys.readouterr()
    assert "Тверь" in out
    assert "--encoding cp1251. Skipped 2 lines" in note
    run_command([*words, "--header-rows", "1"])
    assert "Skipped 1 line " in capsys.readouterr().err


@pytest.fixture
def people(tmp_path):
    rows = "".join(
        f"{row + 1},{20 + row * 7 % 45},{20_000 + row * 37 % 40 * 1500},{row * 3 % 7}\n" for row in range(40)
    )
    (tmp_path / "people.csv").write_text(f"CustomerNo,age,income,visits\n{rows}")
    return str(tmp_path / "people.csv")


@pytest.mark.parametrize(
    ("words", "note"),
    [
        (["kmeans"], "'age', 'income', 'visits', with --scaling zscore. Not used: 'CustomerNo'."),
        (["kmeans", "--columns", "age,income"], "'age', 'income'."),
        (
            ["kmeans", "--class", "visits"],
            "'age', 'income', with --scaling zscore. Not used: 'CustomerNo', 'visits'.",
        ),
        (["mean_shift", "--bandwidth", "9000"], "'age', 'income', 'visits'. Not used: 'CustomerNo'."),
    ],
)
def test_the_note_gives_the_columns_and_any_automatic_scaling(words, note, people, capsys):
    run_command([words[0], people, *words[1:]])
    assert capsys.readouterr().err.startswith(f"Clustered 40 of 40 rows on {note[:-1]}")


def test_named_columns_and_lengths_keep_the_files_units(people, capsys):
    def printed(*words):
        run_command([words[0], people, *words[1:]])
        return capsys.readouterr().out

    for words in (
        ["kmeans", "--columns", "age,income,visits"],
        ["dbscan", "--eps", "2000", "--min-pts", "4"],
    ):
        assert (
            printed(*words) == printed(*words, "--scaling", "none") != printed(*words, "--scaling", "zscore")
        )


@pytest.mark.parametrize("output", ["no/such.csv", ".", "new/"])
def test_a_bad_output_path_fails_before_the_input_is_read(output, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        run_command(["kmeans", "missing.csv", "-o", output])
    assert f"{output}: " in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_failed_run_or_write_leaves_the_old_output(file, tmp_path, monkeypatch, capsys):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    output = tmp_path / "out.csv"
    output.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    for k in ("5", "2"):
        with pytest.raises(SystemExit, match="2"):
            run_command(["kmeans", file, "--k", k, "-o", str(output)])
    assert "out.csv: No space left" in capsys.readouterr().err
    assert output.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["line.csv", "out.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and /dev/stdout")
def test_the_output_keeps_its_link_and_mode_and_can_be_standard_output(file, tmp_path):
    output, link = tmp_path / "out.csv", tmp_path / "link.csv"
    output.write_text("old")
    output.chmod(0o640)
    link.symlink_to(output)
    run_command(["kmeans", file, "--k", "2", "-o", str(link)])
    assert (link.is_symlink(), stat.S_IMODE(output.stat().st_mode)) == (True, 0o640)
    once = output.read_text()
    assert once.startswith("id,x,y")

    with output.open("ab") as log:
        subprocess.run([*COMMAND, "kmeans", file, "--k", "2", "-o", "/dev/stdout"], stdout=log, check=True)
    assert output.read_text() == once * 2


def read_until_closed(screen):
    with suppress(OSError):
        while os.read(screen, 4096):
            pass


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_while_the_work_lasts():
    screen, terminal = os.openpty()
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen(
        [*COMMAND, "kmeans", "-"], env=os.environ | {"TERM": "xterm"}, **options
    ) as process:
        os.close(terminal)
        shown = b""
        while b"Reading" not in shown:  # the input is held back until the bar is there
            shown += os.read(screen, 4096)
        reader = threading.Thread(
            target=read_until_closed, args=[screen]
        )  # or a full terminal blocks the bar
        reader.start()
        out, _ = process.communicate(LINE.encode())
    reader.join()
    os.close(screen)
    assert "━" in shown.decode(errors="ignore")
    assert out.startswith(b"id,x,y")
