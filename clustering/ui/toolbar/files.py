"""Uploading and pasting a table."""

import streamlit as st

from clustering.declaration.algorithm import DataUse
from clustering.server.files import File
from clustering.ui.parts import with_status
from clustering.ui.session import say, session, visitor
from clustering.ui.storage import upload_button
from clustering.ui.toolbar.preview import offer_corrections, show_problem
from clustering.ui.upload import Upload


def read_arrived_table(page: DataUse) -> None:
    if arrived := session().arrived.pop("table", None):
        visitor().arrived = Upload(*arrived, options={"language": st.context.locale or "en"})
    visitor().read_arrived(page)


def bring_files(page: DataUse) -> None:
    upload_button("table", say("page.upload"))
    if st.button(say("files.paste"), icon=":material/content_paste:"):
        st.dialog(say("files.paste_title"), width="medium", on_dismiss="rerun")(_paste)(page)


@with_status
def _paste(page: DataUse) -> None:
    """Text that cannot be read stays in the box, with the same corrections beneath it as in Preview."""
    with st.form("paste", border=False):
        pasted = st.text_area(say("files.paste_help"), height=220, placeholder="x, y\n1.5, 2\n3, 4.25")
        if st.form_submit_button(say("files.use"), type="primary"):
            file = File(pasted.encode(errors="replace"))
            visitor().arrived = Upload(say("files.pasted"), file, True, {"encoding": "utf_8"})
    if upload := visitor().arrived:
        visitor().read_arrived(page)
        if not upload.problem:
            st.rerun()
        show_problem(upload)
        if upload is visitor().refused:
            offer_corrections(upload, ("separator", "decimal", "header"))
