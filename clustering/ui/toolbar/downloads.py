"""Taking the result away."""

import streamlit as st

from clustering.catalog.algorithm import Algorithm
from clustering.takeaway.results import rows_csv, summary_csv, summary_table
from clustering.takeaway.snippet import python_snippet
from clustering.ui.runs import PATIENCE_SECONDS, Run
from clustering.ui.session import runs, say, visitor

CLUSTERS_SHOWN = 200


def offer_downloads(algorithm: Algorithm) -> None:
    if st.button(say("page.download"), icon=":material/download:"):
        run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS)
        if run.progress:
            st.toast(say("player.still_working"))
        else:
            st.dialog(say("files.download_title"), width="large")(_downloads)(run)


def _downloads(run: Run) -> None:
    job, result = run.job, run.scene.result
    stem = job.file_stem
    with st.container(horizontal=True):
        rows = say("files.rows" if result else "files.bare_rows")
        st.download_button(
            rows, lambda: rows_csv(job, result), f"{stem}.csv", type="primary", on_click="ignore"
        )
        if not result:
            return
        summary = say("files.summary")
        st.download_button(
            summary, lambda: summary_csv(job, result), f"{stem}-summary.csv", on_click="ignore"
        )
    table, code = st.tabs([say("files.summary_tab"), say("files.code_tab")])
    table.dataframe(summary_table(job, result).head(CLUSTERS_SHOWN), hide_index=True)
    code.code(python_snippet(job, f"{stem}.csv"), language="python")
