"""A small run need not wait for the compiler, and gives exactly what the compiled one does."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clustering.catalog import ALGORITHMS, HEADLINE
from clustering.compiled.jit import interpreting, kernel
from clustering.ui.packing import pack
from tests.as_python import kernels_as_python
from tests.jobs import job_on
from tests.scenes import scene_of
from tests.test_contract import blobs, grid, variants

DATA = {
    "blobs": blobs(size=150),  # several leaves of a tree
    "ties far from the origin": grid() + 1.7e9,
    "one column": blobs(size=70, columns=1),
    "three columns": blobs(size=70, columns=3),
    "copies and an outlier": np.vstack([grid()[:8].repeat(9, axis=0), [1e15, -1e15]]),
}
OPENING = """
from numba.core import event
from clustering.catalog import HEADLINE
from clustering.job import make_job
from clustering.source import DATA_PARAMETERS, open_sample

with event.install_recorder("numba:compile") as compiled:
    for algorithm in HEADLINE:
        source = open_sample({each.name: each.default for each in DATA_PARAMETERS} | algorithm.opens_on, "en")
        with algorithm.without_compiling(source.cloud(algorithm.needs)):
            job = make_job(algorithm, source, {})
        with algorithm.without_compiling(job.cloud):
            algorithm.scene(job.cloud, job.values)
print(len(compiled.buffer))
"""


def sent(algorithm, points, chosen):
    scene = scene_of(algorithm, points, **chosen)
    return pack(scene.timeline.describe() | {"summary": scene.summary, "chart": scene.chart})


@pytest.mark.parametrize("case", list(variants(each for each in ALGORITHMS.values() if each.can_interpret)))
@pytest.mark.parametrize("data", DATA)
def test_the_player_gets_the_same_bytes(case, data):
    algorithm, chosen = case
    compiled = sent(algorithm, DATA[data], chosen)
    with kernels_as_python():
        assert sent(algorithm, DATA[data], chosen) == compiled


def test_the_first_pages_open_with_nothing_compiled(tmp_path):
    code = f"from clustering.declaration import algorithm\nalgorithm.INTERPRETING_SECONDS = 600\n{OPENING}"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=environment, cwd=Path(__file__).parents[1]
    )
    assert output.strip() == b"0"


def test_a_kernel_is_compiled_once_the_time_is_up_and_is_used_from_then_on():
    @kernel
    def double(number):
        return 2 * number

    with interpreting(600):
        assert type(double(np.int8(3))) is np.int8  # compiled code returns Python's own numbers
    with interpreting(0):
        assert type(double(np.int8(3))) is int
    with interpreting(600):
        assert type(double(np.int8(3))) is int


@pytest.mark.parametrize(("rows", "columns"), [(501, 1), (300, 4)])
def test_larger_data_is_always_compiled(rows, columns):
    @kernel
    def double(number):
        return 2 * number

    job = job_on(HEADLINE[0], rows, columns)
    with job.algorithm.without_compiling(job.cloud):
        double(3)
    assert double.signatures
