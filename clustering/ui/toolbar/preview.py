"""The preview, in which a wrong reading of a file is put right."""

from collections.abc import Sequence

import streamlit as st

from clustering.data.encodings import ENCODINGS
from clustering.declaration.algorithm import DataUse
from clustering.source import UPLOAD
from clustering.ui.parts import with_status
from clustering.ui.session import language, say, visitor
from clustering.ui.toolbar.binding import bound
from clustering.ui.upload import Upload

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60
# Each way of reading, with its options and their texts.
READING_OPTIONS: dict[str, dict[object, str]] = {
    "separator": {
        ",": "comma",
        ";": "semicolon",
        "\t": "tab",
        " ": "spaces",
        "|": "bar",
        "，": "wide_comma",
        "": "no_separator",
    },
    "decimal": {".": "point", ",": "comma"},
    "header": {True: "yes", False: "no"},
    "encoding": {name: name for name in ENCODINGS},
    "comments": {True: "comments_skipped", False: "comments_kept"},
}
LINE_COUNTS = ("skip", "header_rows")
REPLACES: dict[str, dict[str, object]] = {"header": {"header_rows": None}, "header_rows": {"header": None}}
MENUS_IN_A_ROW = 4
MOST_LINES = 50_000


def offer_preview(page: DataUse) -> None:
    refused = visitor().refused
    if refused or (visitor().loaded and visitor().data.get("sample") == UPLOAD):
        needs_help = refused and refused.problem in visitor().problems
        if st.button(say("files.preview"), type="primary" if needs_help else "secondary"):
            st.dialog(say("files.preview_title"), width="large", on_dismiss="rerun")(_preview)(page)


def show_problem(upload: Upload) -> None:
    """Show the upload's problem as plain text, since a message may quote the file."""
    if upload.problem:
        st.container(key="problem").text(upload.problem.message(language()))


def offer_corrections(upload: Upload, names: Sequence[str]) -> None:
    in_a_row = min(len(names), MENUS_IN_A_ROW) or 1
    cells = [cell for _ in range(0, len(names), in_a_row) for cell in st.columns(in_a_row)]
    for cell, name in zip(cells, names, strict=False):
        with cell:
            _correct(upload, name)


@with_status
def _preview(page: DataUse) -> None:
    visitor().read_arrived(page)
    loaded, upload = visitor().loaded, visitor().refused or visitor().loaded
    assert upload is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(upload.name)
        if loaded and upload is not loaded:
            st.button(say("files.show_loaded"), on_click=_dismiss_refused)
    reading = upload.reading
    names = [*READING_OPTIONS, *LINE_COUNTS]
    if reading:  # a format has only some of the options
        names = [name for name in (*names, "sheet") if getattr(reading, name) is not None]
        if reading.skip is None:
            names.remove("header")
    offer_corrections(upload, names)

    if upload.problem:
        show_problem(upload)
    elif reading:
        size = say("files.size", rows=len(reading.table), columns=reading.table.shape[1])
        st.caption(f"{size} · {say('files.skipped', count=reading.skipped)}" if reading.skipped else size)
        shown = reading.table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        st.dataframe(shown.astype("str").fillna("").set_axis(range(1, len(shown) + 1)), height=250)
    if st.button(say("files.done"), type="primary"):
        st.rerun()


def _dismiss_refused() -> None:
    visitor().refused, visitor().problems = None, []


def _correct(upload: Upload, name: str) -> None:
    """A menu or a count, which shows what the reader found until the user says otherwise."""

    def apply(value: object) -> None:
        if shown := visitor().refused or visitor().loaded:
            visitor().arrived = shown.corrected({name: value} | REPLACES.get(name, {}))

    value = upload.options.get(name)
    value = getattr(upload.reading, name, None) if value is None else value
    key = f"{name}_{upload.file.id}"
    if name in LINE_COUNTS:
        label, unset = say(f"files.{name}"), say("files.automatic")
        st.number_input(label, 0, MOST_LINES, None, placeholder=unset, **bound(key, value, apply))
        return
    titles = {option: say(f"files.{text}") for option, text in READING_OPTIONS.get(name, {}).items()}
    if name == "sheet" and upload.reading:
        titles = {sheet: sheet for sheet in upload.reading.sheets}
    st.selectbox(
        say(f"files.{name}"),
        titles,
        index=0 if value in titles else None,
        format_func=titles.__getitem__,
        placeholder=say("files.automatic"),
        **bound(key, value if value in titles else None, apply),
    )
