"""An algorithm, data and settings, ready to run: the same on a page and on the command line."""

from hashlib import sha256
from typing import Any, NamedTuple

from clustering.data.cloud import EMPTY, Cloud
from clustering.data.names import file_stem
from clustering.data.selection import Needs
from clustering.declaration.algorithm import Algorithm
from clustering.errors import InputError
from clustering.parameters import Choice, Length, Values
from clustering.source import Source

PAST_LIMIT = Choice("past_limit", options=("refuse", "sample"))


class Job(NamedTuple):
    algorithm: Algorithm
    source: Source  # its scaling is never "automatic"
    cloud: Cloud
    values: Values
    problem: InputError | None  # why the source gives this algorithm no cloud

    @property
    def usable_rows(self) -> int:
        """The number of rows that could be clustered. The cloud has fewer if it is a sample."""
        return 0 if self.problem else len(self.source.cloud(self.algorithm.needs))

    @property
    def data_id(self) -> str:
        """An id for the points, which stays the same when their cloud is rebuilt."""
        source = self.source
        recipe = (source.origin, source.edition, source.selection, self.algorithm.needs, len(self.cloud))
        return sha256(repr(recipe).encode()).hexdigest()

    @property
    def file_stem(self) -> str:
        """What its downloads are called."""
        return "-".join(filter(None, [file_stem(self.source.name), self.algorithm.name]))

    @property
    def points_and_metric(self) -> tuple[Any, Any]:
        """The points and the metric that the generator gets."""
        if "metric" not in self.values:
            return self.cloud.points, "euclidean"
        arguments = self.algorithm.arguments(self.cloud, self.values)
        return arguments["points"], arguments["metric"]

    @property
    def columns_used(self) -> tuple[str, ...]:
        has_categories = Needs.CATEGORIES in self.algorithm.needs or self.values.get("metric") == "minkovdm"
        return self.cloud.axes + (self.cloud.categories if has_categories else ())

    @property
    def width(self) -> int:
        """How many numbers the algorithm holds for each row."""
        cloud = self.cloud
        if (
            self.values.get("metric") == "minkovdm" and cloud.class_column
        ):  # a category has one for each class
            return len(cloud.axes) + len(cloud.categories) * len(cloud.classes.categories)
        return len(self.columns_used)

    @property
    def memory(self) -> int:
        """About the most bytes that making and packing its scene take at once, besides the cloud itself."""
        return self.algorithm.memory(len(self.cloud), self.width, self.values)


def uses_data_units(algorithm: Algorithm, chosen: Values) -> bool:
    """Whether a length, such as eps, or places were chosen. Scaling would change what they mean."""
    return any(
        isinstance(each, Length)
        or (isinstance(each, Choice) and each.picks == "places" and isinstance(chosen[each.name], tuple))
        for each in algorithm.parameters
        if each.name in chosen
    )


def make_job(algorithm: Algorithm, source: Source, chosen: Values) -> Job:
    """`chosen` has values for some of the algorithm's parameters, and perhaps for `PAST_LIMIT`."""
    source, chosen = source.resolved(), dict(chosen)
    may_sample = chosen.pop(PAST_LIMIT.name, None) == "sample"
    try:
        cloud, problem = source.cloud(algorithm.needs), None
    except InputError as error:
        cloud, problem = EMPTY, error.with_traceback(None)
    if may_sample and len(cloud) > (limit := algorithm.most_rows(algorithm.complete(EMPTY, chosen))):
        cloud = cloud.sample(limit)
    return Job(algorithm, source, cloud, algorithm.complete(cloud, chosen), problem)
