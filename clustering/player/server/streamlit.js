// Whether Streamlit's connection to the server is up.

const STATE = "data-test-connection-state"; // Streamlit tells a component of this in no other way
const app = document.querySelector(`[${STATE}]`);

export function isOnline() {
  return !app || app.getAttribute(STATE) === "CONNECTED";
}

// Calls `act` each time that the connection comes back. Returns a function that ends that.
export function onReconnect(act) {
  const watch = new MutationObserver(() => isOnline() && act());
  if (app) watch.observe(app, { attributeFilter: [STATE] });
  return () => watch.disconnect();
}
