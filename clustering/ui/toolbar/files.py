"""Uploading and pasting, and the preview in which a wrong reading is put right."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustering.catalog.algorithm import DataUse
from clustering.source import UPLOAD
from clustering.ui.session import language, say, visitor
from clustering.ui.toolbar.binding import bound
from clustering.ui.upload import Upload

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60
# Each way of reading, with its options and their texts.
READING_OPTIONS: dict[str, dict[object, str]] = {
    "separator": {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar", "，": "wide_comma"},
    "decimal": {".": "point", ",": "comma"},
    "header": {True: "yes", False: "no"},
    "encoding": {"utf_8": "utf_8", "utf_16": "utf_16", "gb18030": "gb18030", "cp1252": "cp1252"},
}


def upload_button(caption: str, take: Callable[[str, bytes], None]) -> None:
    """Hands a file's name and content to `take`, once."""
    # A fresh key after each file empties the widget, so the same file can be sent again once mended.
    count = st.session_state.get("uploads", 0)

    def on_change() -> None:
        if file := st.session_state[f"upload_{count}"]:
            st.session_state["uploads"] = count + 1
            take(file.name, file.getvalue())
            if context := get_script_run_ctx():  # Streamlit would hold every file until the tab is closed
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(caption, key=f"upload_{count}", on_change=on_change, label_visibility="collapsed")
    # The widget's own words are only in English.
    refusal = say("files.too_large", limit=st.get_option("server.maxUploadSize"))
    st.html(f"<style>:root {{ --upload-caption: '{caption}'; --upload-refusal: '{refusal}'; }}</style>")


def bring_files(page: DataUse) -> None:
    upload_button(say("page.upload"), lambda name, content: visitor().bring(page, Upload(name, content)))
    if st.button(say("files.paste"), icon=":material/content_paste:"):
        st.dialog(say("files.paste_title"), width="medium")(_paste)(page)


def offer_preview(page: DataUse) -> None:
    file = visitor().file
    if file and (file.problem or visitor().data.get("sample") == UPLOAD):
        needs_help = file.problem in visitor().problems
        if st.button(say("files.preview"), type="primary" if needs_help else "secondary"):
            st.dialog(say("files.preview_title"), width="large", on_dismiss="rerun")(_preview)(page, file)


def _paste(page: DataUse) -> None:
    with st.form("paste", border=False):
        pasted = st.text_area(say("files.paste_help"), height=260, placeholder="x, y\n1.5, 2\n3, 4.25")
        if not st.form_submit_button(say("files.use"), type="primary"):
            return
    file = Upload(say("files.pasted"), pasted.encode(errors="replace"), True, {"encoding": "utf_8"})
    visitor().bring(page, file)
    if not file.problem:
        st.rerun()
    _show_problem(file)


def _preview(page: DataUse, file: Upload) -> None:
    st.text(file.name)
    reading = file.reading
    menus: dict[str, Mapping[object, str]] = {
        name: {value: say(f"files.{key}") for value, key in options.items()}
        for name, options in READING_OPTIONS.items()
        if not (reading and reading.sheets and name in ("separator", "encoding"))
    }
    if reading and reading.sheets:
        menus["sheet"] = {sheet: sheet for sheet in reading.sheets}
    for column, (name, titles) in zip(st.columns(len(menus)), menus.items(), strict=True):
        with column:
            _correct(page, file, name, titles)

    if file.problem:
        _show_problem(file)
    elif reading:
        st.caption(say("files.size", rows=len(reading.table), columns=reading.table.shape[1]))
        shown = reading.table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        st.dataframe(shown.astype("str").fillna("").set_axis(range(1, len(shown) + 1)), height=300)
    if st.button(say("files.done"), type="primary"):
        st.rerun()


def _correct(page: DataUse, file: Upload, name: str, titles: Mapping[object, str]) -> None:
    """A menu that shows what the reader found, until the user says otherwise."""

    def apply(value: object) -> None:
        file.options[name] = value
        visitor().bring(page, file)

    value = file.options.get(name, getattr(file.reading, name, None))
    st.selectbox(
        say(f"files.{name}"),
        titles,
        index=0 if value in titles else None,
        format_func=titles.__getitem__,
        placeholder=say("files.automatic"),
        **bound(f"{name}_{id(file)}", value if value in titles else None, apply),
    )


def _show_problem(file: Upload) -> None:
    """As plain text, since a message may quote the file."""
    if file.problem:
        st.container(key="problem").text(file.problem.message(language()))
