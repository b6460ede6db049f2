// Loads the player into Streamlit's page.

import { Connection } from "./server/connection.js";
import { element } from "./dom.js";

function load(tag, attributes) {
  return new Promise((resolve, reject) =>
    document.head.append(element(tag, { ...attributes, load: resolve, error: reject })),
  );
}

const loading = Promise.all([
  ...["player", "layers", "comparison", "exports", "figures", "listing", "predict"].map((name) =>
    load("link", { rel: "stylesheet", href: new URL(`${name}.css`, import.meta.url) }),
  ),
  load("script", { src: new URL("plotly.min.js", import.meta.url) }),
]);

const LEAVING_MS = 250;

// Streamlit takes the component away for a moment when two of its runs overlap. So the players belong to
// the page, not to the component: they keep their step, and any request that is still to be answered.
const holder = element("div");
let current = null; // { path, connection }

// Streamlit calls this for each message.
export async function mount(component) {
  await loading;
  if (!component.parentElement.isConnected) return;
  if (current?.path !== location.pathname) {
    leave();
    current = { path: location.pathname, connection: new Connection(holder) };
  }
  const hasMoved = holder.parentNode !== component.parentElement;
  if (hasMoved) component.parentElement.append(holder);
  current.connection.receive(component, hasMoved);
}

function leave() {
  current?.connection.remove();
  current = null;
}

setInterval(() => current?.path === location.pathname || leave(), LEAVING_MS);
