// Joins the player to Streamlit: one request in flight at a time, and the latest values win.

import { element } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

const PATIENCE_MS = 5000; // after this, a request is taken as lost, and a new one may pass it

function load(tag, attributes) {
  return new Promise((resolve, reject) =>
    document.head.append(element(tag, { ...attributes, load: resolve, error: reject })),
  );
}

await Promise.all([
  load("link", { rel: "stylesheet", href: new URL("player.css", import.meta.url) }),
  load("link", { rel: "stylesheet", href: new URL("layers.css", import.meta.url) }),
  load("script", { src: new URL("plotly.min.js", import.meta.url) }),
]);

function question(path, query, onAnswer, onEnd) {
  const stream = new EventSource(new URL(`ask/${path}?${new URLSearchParams(query)}`, import.meta.url));
  stream.onmessage = ({ data }) => onAnswer(unpack(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))));
  stream.onerror = () => {
    stream.close(); // the stream has ended, and would otherwise start again
    onEnd();
  };
  return () => stream.close();
}

class Connection {
  #waiting = null;
  #inFlight = null;

  constructor(parent) {
    this.player = new Player(parent, (request) => this.#ask(request), question);
  }

  receive({ data, setStateValue }) {
    const { player } = this;
    const message = unpack(data);
    this.setStateValue = setStateValue;
    if (message.answers === this.#inFlight?.id) this.#inFlight = null;

    const hasCloud = message.cloud || message.cloudId === player.cloud?.id;
    const hasScene = message.scene || message.sceneId === player.timeline?.scene.id;
    if (hasCloud && hasScene) player.show(message, !this.#inFlight && !this.#waiting);
    else this.#waiting ??= { settings: {} }; // asking tells Python what we lack
    this.#flush();
  }

  #ask(request) {
    const lost = this.#inFlight && performance.now() - this.#inFlight.sentAt > PATIENCE_MS ? this.#inFlight : null;
    if (lost) this.#inFlight = null;
    const settings = { ...lost?.settings, ...this.#waiting?.settings, ...request.settings };
    const edits = this.#waiting?.edits ?? [];
    for (const edit of request.edits ?? []) {
      // The parts of one stroke travel as one edit.
      if (edit.places && edit.stroke === edits.at(-1)?.stroke) edits.at(-1).places.push(...edit.places);
      else edits.push(edit);
    }
    this.#waiting = { ...this.#waiting, dragging: false, ...request, settings, edits };
    this.#flush();
  }

  #flush() {
    const { player } = this;
    if (this.#waiting && !this.#inFlight) {
      const has = [player.cloud?.id, player.timeline?.scene.id];
      const request = { ...this.#waiting, has, id: Math.random().toString(36) };
      [this.#inFlight, this.#waiting] = [{ ...request, sentAt: performance.now() }, null];
      this.setStateValue("request", request);
    }
    player.root.ariaBusy = Boolean(this.#inFlight);
  }
}

const connections = new WeakMap();

// Streamlit calls this again for each new message, and the returned function when the page goes.
export function mount(component) {
  const parent = component.parentElement;
  if (!connections.has(parent)) connections.set(parent, new Connection(parent));
  connections.get(parent).receive(component);
  return () => {
    connections.get(parent)?.player.remove();
    connections.delete(parent);
  };
}
