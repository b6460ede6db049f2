"""Making a source's cloud and suggested settings, through the queue. A class on one sample shares both."""

from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.declaration.algorithm import Algorithm
from clustering.errors import InputError
from clustering.job import Job, make_job
from clustering.parameters import Values
from clustering.server.memory import counted
from clustering.server.tasks import compute
from clustering.source import Source

BYTES_PER_ROW = 100  # a cloud's row numbers and places, and the trees and curves that it remembers
COPIES_HELD, COPIES_AT_PEAK = 3, 5  # of its points


def prepare_job(algorithm: Algorithm, source: Source, chosen: Values) -> Job:
    def prepare() -> Job:
        if cloud_problem(source, algorithm.needs):
            return make_job(algorithm, source, chosen)
        with algorithm.without_compiling(source.cloud(algorithm.needs)):
            job = make_job(algorithm, source, chosen)
        _count(job.cloud)
        return job

    return compute(prepare, _memory(source), key=("job", id(algorithm), id(source), repr(chosen)))


def cloud_problem(source: Source, needs: Needs) -> InputError | None:
    """Why the source gives no cloud that meets these needs, if it does not."""

    def prepare() -> InputError | None:
        try:
            _count(source.cloud(needs))
        except InputError as problem:
            return problem.with_traceback(None)
        return None

    if source.has_cloud(needs):
        return None
    return compute(prepare, _memory(source), key=("cloud", id(source), needs))


def _memory(source: Source) -> int:
    return len(source.table) * (BYTES_PER_ROW + COPIES_AT_PEAK * 8 * len(source.selection.numbers))


def _count(cloud: Cloud) -> None:
    counted(cloud, BYTES_PER_ROW * len(cloud) + COPIES_HELD * cloud.points.nbytes)
