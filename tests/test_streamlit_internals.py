"""Each private part that the app relies on, so that a new Streamlit fails here by name."""

import dataclasses
from importlib.resources import files
from pathlib import Path
from pkgutil import resolve_name

import pytest

import clustering
from clustering.ui.streamlit_internals import index_html


@pytest.mark.parametrize(
    "name",
    [
        "streamlit.net_util:get_external_ip",
        "streamlit.runtime:Runtime.instance",
        "streamlit.runtime:Runtime.is_active_session",
        "streamlit.runtime:Runtime.close_session",
        "streamlit.runtime.scriptrunner:get_script_run_ctx",
        "streamlit.web.cli:main",
    ],
)
def test_the_function_is_still_there(name):
    assert callable(resolve_name(name))


@pytest.mark.parametrize("name", ["session_id", "is_history_navigation"])
def test_a_script_runs_context_still_has_it(name):
    context = resolve_name("streamlit.runtime.scriptrunner:ScriptRunContext")
    assert name in {field.name for field in dataclasses.fields(context)}


@pytest.fixture(scope="module")
def front_end():
    return b"".join(map(Path.read_bytes, Path(str(files("streamlit") / "static")).rglob("*.js")))


@pytest.mark.parametrize(
    "name", ["__streamlit", "BACKEND_BASE_URL", "HOST_CONFIG", "blockErrorDialogs", "allowedOrigins"]
)
def test_the_front_end_still_reads_the_host_setting(name, front_end):
    is_read = name.encode() in front_end
    assert (name in index_html(""), is_read) == (True, True)


def test_no_other_file_reaches_into_streamlit():
    private = ("streamlit.runtime", "from streamlit import", "window.__streamlit")
    sources = Path(clustering.__file__).parent.rglob("*.py")
    users = [
        path.name for path in sources if any(map(path.read_text(encoding="utf-8").__contains__, private))
    ]
    assert users == ["streamlit_internals.py"]
