"""Navigation and server set-up. Start it with `clustering-explorer` or `streamlit run app.py`."""

import streamlit as st

from clustering.ui.allocator import share_one_heap

share_one_heap()  # before the libraries below start their threads

from clustering.ui import server  # noqa: E402
from clustering.ui.page import PAGE_NAMES, pages_by_family, show_surround  # noqa: E402


def main() -> None:
    show_surround()
    st.navigation(pages_by_family(), position="top").run()


server.stay_offline()
app = st.App(main, routes=server.routes(PAGE_NAMES), lifespan=server.lifespan)
