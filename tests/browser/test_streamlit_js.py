"""The private parts that `player/server/streamlit.js` relies on: a new Streamlit fails here by name."""

from playwright.sync_api import TimeoutError as TimedOut

from clustering.ui.assets import ASSETS
from clustering.ui.offline_page import PLAYER

STATE = "data-test-connection-state"
WATCH = f"""async () => {{
    window.streamlit = await import(new URL("{ASSETS}/server/streamlit.js", document.baseURI));
    streamlit.onReconnect(() => (window.hasReconnected = true));
}}"""
NOTE_SENDING = """() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) { window.hasSent = true; send.call(this, data); };
}"""


def comes_true(page, condition):
    try:
        return bool(page.wait_for_function(f"() => {condition}"))
    except TimedOut:
        return False


def test_each_private_part_is_still_there(visit, server, relay):
    page = visit("/kmeans", relay.url, may_log_errors=True).page
    page.evaluate(WATCH)
    assert page.locator(f"[{STATE}]").count() == 1, f"the attribute {STATE} has moved"
    assert page.locator(f"[{STATE}]").get_attribute(STATE) == "CONNECTED", "page.css relies on this name"

    page.evaluate(NOTE_SENDING)
    assert page.evaluate("[window.hasSent, streamlit.rerunPage()][0]") is None
    assert comes_true(page, "window.hasSent"), "the host message RERUN_SCRIPT, of stCommVersion 1, has moved"

    relay.cut()
    assert comes_true(page, "!streamlit.isOnline()"), f"the values of {STATE} in OFFLINE have moved"
    page.evaluate("window.hasReconnected = false")
    relay.leads_to = server.port
    assert comes_true(page, "window.hasReconnected"), f"{STATE} no longer shows a reconnection"


def test_no_other_script_reaches_into_streamlit():
    private = ("data-test-", "data-testid=st", "stCommVersion", "__streamlit")
    sources = {path.name: path.read_text(encoding="utf-8") for path in PLAYER.rglob("*.js")}
    assert [name for name, code in sources.items() if any(part in code for part in private)] == [
        "streamlit.js"
    ]
