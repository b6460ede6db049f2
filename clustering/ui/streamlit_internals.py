"""All that Python uses of Streamlit's private parts. A test names any of them that has moved."""

from importlib.resources import files

from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

# Without the address, a link to a page first asks for the server under the page's path, and fails.
# The dialog would cover a run that can go on playing when the connection drops; page.css shows a note.
# The origin lets the player ask for the page to be run again.
_HOST_SETTINGS = """<script>window.__streamlit = {
    BACKEND_BASE_URL: new URL(".", location).href,
    HOST_CONFIG: { blockErrorDialogs: true, allowedOrigins: [location.origin] },
};</script>"""


def index_html(more_head: str) -> str:
    """Streamlit's own first page, with the settings that it reads from a host."""
    own = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    return own.replace("</head>", f"{_HOST_SETTINGS}{more_head}</head>")


def stay_offline() -> None:
    """Streamlit asks a web service for this machine's public address, and has no setting to stop that."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def session_id() -> str:
    return _context().session_id


def is_history_navigation() -> bool:
    """Whether Back or Forward started this run of the script."""
    return _context().is_history_navigation


def is_connected(session_id: str) -> bool:
    return Runtime.instance().is_active_session(session_id)


def close_session(session_id: str) -> None:
    Runtime.instance().close_session(session_id)


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context is not None
    return context
