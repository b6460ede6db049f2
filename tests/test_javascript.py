"""The player's unit tests, which Node's own runner runs."""

import subprocess
from pathlib import Path

import pytest

from tests.scenes import node

FILES = sorted((Path(__file__).parent / "player").glob("*.test.js"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_it_passes(path):
    ran = subprocess.run([node(), "--test", path], capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
