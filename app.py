"""Server set-up. Start it with `clustering-explorer` or `streamlit run app.py`."""

import streamlit as st

from clustering.ui.allocator import share_one_heap

share_one_heap()  # before the libraries below start their threads

from clustering.ui import server  # noqa: E402
from clustering.ui.page import PAGE_NAMES, show_app  # noqa: E402
from clustering.ui.streamlit_internals import stay_offline  # noqa: E402


def main() -> None:
    show_app()


stay_offline()
server.send_without_delay()
app = st.App(
    main, routes=server.routes(PAGE_NAMES), lifespan=server.lifespan, exception_handlers=server.FAILURES
)
