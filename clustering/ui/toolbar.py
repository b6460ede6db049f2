"""The row above the player: choosing, uploading and downloading data."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from clustering.catalog.algorithm import Algorithm
from clustering.data.columns import numeric_columns
from clustering.data.export import labelled_csv
from clustering.data.samples import SHAPES
from clustering.data.selection import Needs
from clustering.data.tables import TABLES
from clustering.errors import InputError
from clustering.ui.runs import Runs
from clustering.ui.session import language, runs, say, visitor
from clustering.ui.source import SAMPLE, SHAPE_PARAMETERS, UPLOAD, Source, open_upload

ROWS_LISTED = 200


def show_toolbar(algorithm: Algorithm) -> None:
    source = visitor().source(algorithm)
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say(f"{algorithm.name}.title"), anchor=False, width="content")
        _choose_data(algorithm)
        if source is visitor().upload and source.selection.numbers:
            _choose_columns(source)
        elif source.name in SHAPES:
            _shape_sample(algorithm)
        _upload(algorithm)
        held = runs()
        st.download_button(
            say("page.download"),
            lambda: _result_csv(held),
            file_name=f"{PurePath(source.name).stem}-{algorithm.name}.csv",
            mime="text/csv",
            icon=":material/download:",
            on_click="ignore",
        )


def _bound(name: str, value: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`. The visitor keeps the state, as widgets die with a page."""
    key = f"{name}_{language()}"
    st.session_state[key] = value

    def on_change() -> None:
        visitor().problems = []
        try:
            apply(st.session_state[key])
        except InputError as problem:
            visitor().problems.append(problem.with_traceback(None))

    return {"key": key, "on_change": on_change}


def _choose_data(algorithm: Algorithm) -> None:
    upload = visitor().upload
    titles = {UPLOAD: upload.name} if upload else {}
    titles |= {
        name: say(f"{'tables' if name in TABLES and name != 'watermelon' else 'samples'}.{name}")
        for name in SAMPLE.options
        if name != UPLOAD
    }
    chosen = visitor().data_values(algorithm)["sample"]
    st.selectbox(
        say("page.data"),
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        icon=":material/scatter_plot:",
        width=230,
        **_bound(f"sample_{_uploads()}", chosen, lambda name: visitor().choose_data(algorithm, sample=name)),
    )


def _shape_sample(algorithm: Algorithm) -> None:
    values = visitor().data_values(algorithm)

    def bound(name: str) -> dict[str, Any]:
        return _bound(name, values[name], lambda new: visitor().choose_data(algorithm, **{name: new}))

    size, noise, seed = SHAPE_PARAMETERS
    with st.popover(say("page.shape"), icon=":material/tune:", key="shape"):
        st.number_input(say("page.size"), int(size.least), int(size.most), step=100, **bound(size.name))
        st.slider(say("page.noise"), float(noise.least), float(noise.most), **bound(noise.name))
        st.number_input(say("page.seed"), int(seed.least), int(seed.most), **bound(seed.name))


def _choose_columns(source: Source) -> None:
    titles = {column: source.column_title(column, language()) for column in numeric_columns(source.table)}

    def choose(axis: int, name: str) -> None:
        def apply(column: str) -> None:
            axes = list(source.selection.numbers)
            if column in axes:  # choosing the other axis's column swaps the two
                axes.reverse()
            axes[axis] = column
            visitor().upload = replace(source, selection=replace(source.selection, numbers=tuple(axes)))

        st.selectbox(
            say(f"page.{name}"),
            titles,
            format_func=lambda column: f"{name}: {titles[column]}",
            label_visibility="collapsed",
            width=170,
            **_bound(f"{name}_{_uploads()}", source.selection.numbers[axis], apply),
        )

    choose(0, "x")
    choose(1, "y")
    left_out = np.setdiff1d(np.arange(len(source.table)), source.cloud(Needs.NUMBERS).rows)
    if count := len(left_out):
        with st.popover(say("page.left_out", count=count), type="tertiary", icon=":material/warning:"):
            rows = ", ".join(map(str, left_out[:ROWS_LISTED] + 1)) + (", …" if count > ROWS_LISTED else "")
            st.text(say("page.left_out_rows", rows=rows))


def _uploads() -> int:
    count: int = st.session_state.get("uploads", 0)
    return count


def _upload(algorithm: Algorithm) -> None:
    # A fresh key after each file empties the widget, so the same file can be sent again once mended.
    key = f"upload_{_uploads()}"

    def on_change() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = _uploads() + 1
            visitor().problems = []
            try:
                source = open_upload(file.name, file.getvalue())
                source.cloud(algorithm.needs)
                visitor().upload = source
                visitor().data["sample"] = UPLOAD
            except InputError as problem:
                visitor().problems.append(problem.with_traceback(None))

    st.file_uploader(say("page.upload"), key=key, on_change=on_change, label_visibility="collapsed")
    # The widget's own button has only an English caption.
    st.html(f"<style>:root {{ --upload-caption: '{say('page.upload')}'; }}</style>")


def _result_csv(held: Runs) -> bytes:
    assert held.latest is not None
    job, result = held.latest.job, held.latest.scene.result
    results = {"cluster": result.labels, **job.algorithm.extra_columns(result)} if result else {}
    return labelled_csv(job.source.table, job.cloud.rows, results)
