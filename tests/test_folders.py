"""Everything about an algorithm is in its folder."""

import re
from pathlib import Path

import clustering
from clustering.catalog import ALGORITHMS
from clustering.compiled import jit

PACKAGE = Path(clustering.__file__).parent


def test_nothing_outside_the_folders_names_an_algorithm():
    name = re.compile(rf"""["']({"|".join(ALGORITHMS)})["']""")
    outside = (path for kind in ("*.py", "*.js") for path in PACKAGE.rglob(kind))
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in outside
        if PACKAGE / "algorithms" not in path.parents and name.search(path.read_text(encoding="utf-8"))
    }
    assert naming == {"__init__.py", "teaching/lessons/file.py"}  # the exports, and version 1's defaults


def test_a_kernel_is_compiled_again_for_code_that_it_imports_but_not_for_a_comment(monkeypatch):
    read_text = Path.read_text

    def checksum(edited, addition):
        def with_addition(path, **options):
            return read_text(path, **options) + addition * (path == PACKAGE / edited)

        monkeypatch.setattr(Path, "read_text", with_addition)
        jit._code_of.cache_clear()
        return jit._checksum_with_imports.__wrapped__("clustering.algorithms.kmeans.kernels")

    changed = checksum("distances/centers.py", "x = 1\n")
    unchanged = checksum("distances/centers.py", "# x = 1\n"), checksum("distances/vdm.py", "x = 1\n")
    assert unchanged == (checksum("", ""),) * 2
    assert changed not in unchanged
