"""Taking the result away."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering.declaration.algorithm import Algorithm
from clustering.export.results import rows_csv, summary_csv, summary_table
from clustering.export.snippet import python_snippet
from clustering.job import Job
from clustering.server.tasks import compute
from clustering.ui.parts import with_status
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import runs, say, session, visitor

CLUSTERS_SHOWN = 200
CSV_BYTES_PER_CELL = 60  # while the file is written


def offer_downloads(algorithm: Algorithm) -> None:
    if st.button(say("page.download"), icon=":material/download:"):
        run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS, visitor().colors["a"])
        if run.progress:
            st.toast(say("player.still_working"))
        else:
            st.dialog(say("files.download_title"), width="large")(_downloads)(algorithm)


@with_status
def _downloads(algorithm: Algorithm) -> None:
    own = session()

    def latest() -> tuple[Job, Any]:
        """Streamlit keeps a dialog's functions after it closes, so they hold the session and not the run."""
        own.use()
        run = own.runs["a"].run(own.visitor.job(algorithm), None, own.visitor.colors["a"])
        return run.job, run.scene.result

    def written_by(write: Callable[[Job, Any], bytes]) -> bytes:
        job, result = latest()
        return compute(lambda: write(job, result), CSV_BYTES_PER_CELL * job.source.table.size)

    job, result = latest()
    stem = job.file_stem
    with st.container(horizontal=True):
        rows = say("files.rows" if result else "files.bare_rows")
        st.download_button(
            rows, lambda: written_by(rows_csv), f"{stem}.csv", type="primary", on_click="ignore"
        )
        if not result:
            return
        summary = say("files.summary")
        st.download_button(summary, lambda: written_by(summary_csv), f"{stem}-summary.csv", on_click="ignore")
    table, code = st.tabs([say("files.summary_tab"), say("files.code_tab")])
    table.dataframe(compute(lambda: summary_table(job, result)).head(CLUSTERS_SHOWN), hide_index=True)
    code.code(python_snippet(job, f"{stem}.csv"), language="python")
