"""Python code that repeats a job with the library's public names."""

import dataclasses
import math
from collections.abc import Mapping

import numpy as np

from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.job import Job

# An argument that is one of these is written as `data.NAME`.
_CLOUD_PARTS = ("points", "classes", "table", "table_with_classes")


def python_snippet(job: Job, rows_file: str) -> str:
    """Data that has no file, as it was drawn or pasted, is read from the downloaded `rows_file`."""
    source, cloud, selection = job.source, job.cloud, job.source.selection
    if source.loader:
        loading = _call(
            f"cl.{source.loader.function}", [repr(source.name)], _spelt(source.loader.options, cloud)
        )
    else:
        loading = (
            _call("cl.read_table", [repr(rows_file)], {"header": "True", "decimal": repr(".")})
            + "  # the downloaded rows"
        )

    arguments = job.algorithm.arguments(cloud, job.values)
    keywords = _spelt(arguments, cloud)
    used = set(keywords.values())
    parts = {
        "numbers": list(cloud.axes),
        "categories": used & {"data.table", "data.table_with_classes"} and list(cloud.categories),
        "classes": used & {"data.classes", "data.table_with_classes"} and selection.classes,
        "labelled_only": Needs.CLASSES in job.algorithm.needs,
        "scaling": cloud.scaling and selection.scaling,
    }
    choosing = _call("cl.choose", ["table"], {name: repr(part) for name, part in parts.items() if part})
    if len(cloud) < job.usable_rows:
        choosing += f".sample({len(cloud)})"
    first = keywords.pop(next(iter(keywords)))
    return f"""import clustering as cl

table = {loading}
data = {choosing}
steps = {_call(f"cl.{job.algorithm.name}", [first], keywords)}
result = cl.run(steps)
print(result.labels)  # for the table's rows at the positions data.rows
"""


def _call(function: str, first: list[str], keywords: Mapping[str, str]) -> str:
    arguments = [*first, *(f"{name}={value}" for name, value in keywords.items())]
    line = f"{function}({', '.join(arguments)})"
    return (
        line
        if len(line) < 70
        else "\n    ".join([f"{function}(", *(f"{each}," for each in arguments)]) + "\n)"
    )


def _spelt(values: Mapping[str, object], cloud: Cloud) -> dict[str, str]:
    return {name: _literal(value, cloud) for name, value in values.items()}


def _literal(value: object, cloud: Cloud) -> str:
    """Everything goes through `repr`, so a column's name can never become code."""
    for part in _CLOUD_PARTS:
        if part in vars(cloud) and value is vars(cloud)[part]:
            return f"data.{part}"
    if dataclasses.is_dataclass(value):
        fields = ", ".join(
            f"{name}={code}" for name, code in _spelt(vars(value), cloud).items() if code != "None"
        )
        return f"cl.{type(value).__name__}({fields})"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return "float('inf')" if value == math.inf else repr(value)
