"""Taking the result away."""

from typing import Any

import streamlit as st

from clustering.catalog.algorithm import Algorithm
from clustering.job import Job
from clustering.takeaway.results import rows_csv, summary_csv, summary_table
from clustering.takeaway.snippet import python_snippet
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import runs, say, seat, visitor

CLUSTERS_SHOWN = 200


def offer_downloads(algorithm: Algorithm) -> None:
    if st.button(say("page.download"), icon=":material/download:"):
        run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS, visitor().colors["a"])
        if run.progress:
            st.toast(say("player.still_working"))
        else:
            st.dialog(say("files.download_title"), width="large")(_downloads)(algorithm)


def _downloads(algorithm: Algorithm) -> None:
    own_seat = seat()

    def latest() -> tuple[Job, Any]:
        """Streamlit keeps a dialog's functions after it closes, so they hold the seat and not the run."""
        own_seat.use()
        run = own_seat.runs["a"].run(own_seat.visitor.job(algorithm))
        return run.job, run.scene.result

    job, result = latest()
    stem = job.file_stem
    with st.container(horizontal=True):
        rows = say("files.rows" if result else "files.bare_rows")
        st.download_button(
            rows, lambda: rows_csv(*latest()), f"{stem}.csv", type="primary", on_click="ignore"
        )
        if not result:
            return
        summary = say("files.summary")
        st.download_button(summary, lambda: summary_csv(*latest()), f"{stem}-summary.csv", on_click="ignore")
    table, code = st.tabs([say("files.summary_tab"), say("files.code_tab")])
    table.dataframe(summary_table(job, result).head(CLUSTERS_SHOWN), hide_index=True)
    code.code(python_snippet(job, f"{stem}.csv"), language="python")
