// Loads the player into Streamlit's page.

import { Connection } from "./connection.js";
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

const connections = new WeakMap();

// Streamlit calls this for each message. It calls the returned function when the player leaves the page,
// but also when a later message has overtaken this one, so that function checks which it was.
export async function mount(component) {
  const parent = component.parentElement;
  await loading;
  if (!parent.isConnected) return;
  if (!connections.has(parent)) connections.set(parent, new Connection(parent));
  connections.get(parent).receive(component);
  return () => {
    if (parent.isConnected) return;
    connections.get(parent)?.remove();
    connections.delete(parent);
  };
}
