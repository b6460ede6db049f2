"""A finished run as tables."""

from typing import Any

import numpy as np
import pandas as pd

from clustering.data.columns import positions
from clustering.data.export import labelled_csv
from clustering.data.longitudes import in_range_of, longitude_among, unbroken
from clustering.data.names import unique_names
from clustering.job import Job


def rows_csv(job: Job, result: Any) -> bytes:
    """All the user's rows with their cluster. Without a result, as after a problem, just the rows."""
    columns = {"cluster": result.labels, **job.algorithm.extra_columns(result)} if result else {}
    table, written = job.source.table, job.source.written
    if written is not None:
        table = table.copy(deep=False)
        table[written.columns] = written.reindex(table.index)
    return labelled_csv(table, job.cloud.rows, columns)


def summary_table(job: Job, result: Any) -> pd.DataFrame:
    """A row for each cluster, and for noise (-1): its size, centre and columns, in the table's units."""
    cloud, labels = job.cloud, result.labels
    sizes = pd.Series(labels).value_counts().sort_index()
    columns = [("rows", sizes), ("share", sizes / len(labels))]

    centers = getattr(result, "centers", None)
    if hasattr(result, "medoids"):
        centers = cloud.points[result.medoids]
        columns.append(("medoid_row", pd.Series(cloud.rows[result.medoids] + 1)))
    has_centers = isinstance(centers, np.ndarray) and centers.dtype == float
    longitude = longitude_among(job.source.table, cloud.axes)
    for axis, (name, values) in enumerate(zip(cloud.axes, cloud.unscaled(cloud.points).T, strict=True)):
        figures = {"center": pd.Series(cloud.unscaled(np.asarray(centers))[:, axis])} if has_centers else {}
        if name == longitude:
            figures = _on_longitudes(figures, positions(job.source.table[name])[cloud.rows], labels)
        else:
            groups = pd.Series(values).groupby(labels)
            figures |= {each: groups.agg(each) for each in ("mean", "std", "min", "max")}
        for figure, column in figures.items():
            is_date = cloud.dates[axis] and figure != "std"
            columns.append((f"{name}_{figure}", _as_dates(column) if is_date else column))
    for name in dict.fromkeys(filter(None, [*cloud.categories, cloud.class_column])):
        columns.append((f"{name}_commonest", _commonest(cloud.details[name], labels)))

    names, values = zip(*columns, strict=True)
    summary = pd.DataFrame(dict(zip(unique_names(names), values, strict=True))).sort_index()
    # A mixture component or a prototype can have a centre and no rows.
    summary["rows"], summary["share"] = summary["rows"].fillna(0).astype(int), summary["share"].fillna(0)
    return summary.reset_index(names="cluster")


def summary_csv(job: Job, result: Any) -> bytes:
    return labelled_csv(summary_table(job, result), [], {})


def _on_longitudes(
    centers: dict[str, pd.Series], written: np.ndarray, labels: np.ndarray
) -> dict[str, pd.Series]:
    """A cluster on the date line has its mean there, and every figure is spelt as the file would."""
    groups = pd.Series(written).groupby(labels)
    joined = pd.Series(written)
    for cluster in groups.max().index[groups.max() - groups.min() > 180]:
        joined[labels == cluster] = unbroken(written[labels == cluster])
    places = centers | {"mean": joined.groupby(labels).mean()}
    figures = {
        name: pd.Series(in_range_of(written, each.to_numpy()), each.index) for name, each in places.items()
    }
    groups = joined.groupby(labels)
    west, east = (pd.Series(written[rows], rows.index) for rows in (groups.idxmin(), groups.idxmax()))
    return figures | {"std": groups.std(), "min": west, "max": east}


def _as_dates(days: pd.Series) -> pd.Series:
    return pd.to_datetime((days * 86400).round(), unit="s").astype("str")


def _commonest(values: pd.Series, labels: np.ndarray) -> pd.Series:
    pairs = pd.DataFrame({"cluster": labels, "value": values.astype("str").to_numpy()})
    ranked = pairs.value_counts(dropna=False, sort=False).sort_values(ascending=False, kind="stable")
    return ranked.reset_index().drop_duplicates("cluster").set_index("cluster")["value"]
