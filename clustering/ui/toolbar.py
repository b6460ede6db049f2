"""The row above the player: choosing, uploading and downloading data."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from clustering.catalog import Algorithm
from clustering.data.export import labelled_csv
from clustering.data.samples import SHAPES
from clustering.errors import InputError
from clustering.ui.session import language, say, visitor
from clustering.ui.source import SAMPLE, SHAPE_PARAMETERS, UPLOAD, Source, open_upload
from clustering.ui.stage import Stage, stage

ROWS_LISTED = 200


def show_toolbar(algorithm: Algorithm) -> None:
    source = visitor().source(algorithm)
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say(f"{algorithm.name}.title"), anchor=False, width="content")
        _choose_data(algorithm)
        if source is visitor().upload:
            _choose_columns(source)
        elif source.name in SHAPES:
            _shape_sample(algorithm)
        _upload()
        held = stage()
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
    titles |= {name: say(f"samples.{name}") for name in SAMPLE.options if name != UPLOAD}
    chosen = visitor().data_values(algorithm)["sample"]
    st.selectbox(
        say("page.data"),
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        icon=":material/scatter_plot:",
        width=230,
        **_bound(f"sample_{_uploads()}", chosen, lambda name: visitor().data.update(sample=name)),
    )


def _shape_sample(algorithm: Algorithm) -> None:
    values = visitor().data_values(algorithm)

    def bound(name: str) -> dict[str, Any]:
        # Shaping a sample chooses it, so it then stays on the other pages.
        return _bound(
            name, values[name], lambda new: visitor().data.update({"sample": values["sample"], name: new})
        )

    size, noise, seed = SHAPE_PARAMETERS
    with st.popover(say("page.shape"), icon=":material/tune:", key="shape"):
        st.number_input(say("page.size"), int(size.least), int(size.most), step=100, **bound(size.name))
        st.slider(say("page.noise"), float(noise.least), float(noise.most), **bound(noise.name))
        st.number_input(say("page.seed"), int(seed.least), int(seed.most), **bound(seed.name))


def _choose_columns(source: Source) -> None:
    titles = {column: source.column_title(column, language()) for column in source.columns}

    def choose(axis: int, name: str) -> None:
        def apply(column: str) -> None:
            axes = list(source.cloud.axes)
            if column in axes:  # choosing the other axis's column swaps the two
                axes.reverse()
            axes[axis] = column
            visitor().upload = source.with_axes(tuple(axes))

        st.selectbox(
            say(f"page.{name}"),
            titles,
            format_func=lambda column: f"{name}: {titles[column]}",
            label_visibility="collapsed",
            width=170,
            **_bound(f"{name}_{_uploads()}", source.cloud.axes[axis], apply),
        )

    choose(0, "x")
    choose(1, "y")
    if count := len(source.left_out):
        with st.popover(say("page.left_out", count=count), type="tertiary", icon=":material/warning:"):
            rows = ", ".join(map(str, source.left_out[:ROWS_LISTED] + 1)) + (
                ", …" if count > ROWS_LISTED else ""
            )
            st.text(say("page.left_out_rows", rows=rows))


def _uploads() -> int:
    count: int = st.session_state.get("uploads", 0)
    return count


def _upload() -> None:
    # A fresh key after each file empties the widget, so the same file can be sent again once mended.
    key = f"upload_{_uploads()}"

    def on_change() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = _uploads() + 1
            visitor().problems = []
            try:
                visitor().upload = open_upload(file.name, file.getvalue())
                visitor().data["sample"] = UPLOAD
            except InputError as problem:
                visitor().problems.append(problem.with_traceback(None))

    st.file_uploader(say("page.upload"), key=key, on_change=on_change, label_visibility="collapsed")
    # The widget's own button has only an English caption.
    st.html(f"<style>:root {{ --upload-caption: '{say('page.upload')}'; }}</style>")


def _result_csv(held: Stage) -> bytes:
    assert held.run is not None
    source, scene = held.run.source, held.run.scene
    results = {} if held.run.problem else {"cluster": scene.labels, **scene.extra_columns()}
    return labelled_csv(source.table, source.cloud.rows, results)
