// All that the JavaScript uses of Streamlit's private parts. A browser test names any of them that has moved.

const STATE = "data-test-connection-state"; // Streamlit tells a component of this in no other way
// Any other state counts as online, so that a renamed one cannot stop all requests.
const OFFLINE = ["INITIAL", "CONNECTING", "PINGING_SERVER", "DISCONNECTED_FOREVER"];
const app = document.querySelector(`[${STATE}]`);

export function isOnline() {
  return !OFFLINE.includes(app?.getAttribute(STATE) ?? "");
}

// Calls `act` each time that the connection comes back. Returns a function that ends that.
export function onReconnect(/** @type {() => void} */ act) {
  const watch = new MutationObserver(() => isOnline() && act());
  if (app) watch.observe(app, { attributeFilter: [STATE] });
  return () => watch.disconnect();
}

// A message from the page's host. streamlit_internals.py has Streamlit take those from its own origin.
export function rerunPage() {
  postMessage({ stCommVersion: 1, type: "RERUN_SCRIPT" });
}
