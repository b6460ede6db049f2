// Joins the player to Streamlit: one request in flight at a time, and the latest values win.

import { Comparison } from "./comparison.js";
import { element } from "./dom.js";
import { offerPictures, offerRun } from "./exports.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

const PATIENCE_MS = 5000; // after this, a request is taken as lost, and a new one may pass it

function load(tag, attributes) {
  return new Promise((resolve, reject) =>
    document.head.append(element(tag, { ...attributes, load: resolve, error: reject })),
  );
}

await Promise.all([
  ...["player", "layers", "comparison", "exports", "figures", "listing", "predict"].map((name) =>
    load("link", { rel: "stylesheet", href: new URL(`${name}.css`, import.meta.url) }),
  ),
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

// What one player wants, after it has wanted something more.
function merged(wish, more) {
  const edits = wish?.edits ?? [];
  for (const edit of more.edits ?? []) {
    // The parts of one stroke travel as one edit.
    if (edit.places && edit.stroke === edits.at(-1)?.stroke) edits.at(-1).places.push(...edit.places);
    else edits.push(edit);
  }
  return { ...wish, ...more, settings: { ...wish?.settings, ...more.settings }, edits };
}

class Connection {
  #waiting = null;
  #inFlight = null;

  constructor(parent) {
    this.parent = parent;
  }

  receive({ data, setStateValue }) {
    const message = unpack(data);
    this.setStateValue = setStateValue;
    if (message.address) history.replaceState(history.state, "", `?${message.address}`);
    if (message.answers === this.#inFlight?.id) this.#inFlight = null;
    if (message.panes.length > 1)
      this.comparison ??= new Comparison(this.parent, (...wish) => this.#ask(...wish), question);
    this.players ??= this.comparison?.players ?? [this.#lonePlayer(message.panes[0])];

    if (message.panes.every((pane, side) => this.players[side].complete(pane, this.players))) {
      const isLatest = !this.#inFlight && !this.#waiting;
      if (this.comparison) this.comparison.show(message, isLatest);
      else this.players[0].show(message.panes[0], isLatest);
    } else {
      this.#waiting ??= { sides: {} }; // asking tells Python what we lack
    }
    this.#flush();
  }

  remove() {
    for (const part of [...this.players, this.comparison]) part?.remove();
  }

  #lonePlayer({ fileStem }) {
    const player = new Player(this.parent, (wish) => this.#ask("a", wish), question);
    if (!fileStem) return player; // the image page has a download of its own
    offerPictures(player);
    offerRun(player, new URL("export/", import.meta.url));
    return player;
  }

  #ask(side, { dragging = false, ...wish }) {
    const sides = this.#waiting?.sides ?? {};
    if (this.#inFlight && performance.now() - this.#inFlight.sentAt > PATIENCE_MS) {
      for (const [name, { settings }] of Object.entries(this.#inFlight.sides))
        sides[name] = merged({ settings }, sides[name] ?? {});
      this.#inFlight = null;
    }
    this.#waiting = { dragging, sides: { ...sides, [side]: merged(sides[side], wish) } };
    this.#flush();
  }

  #flush() {
    if (this.#waiting && !this.#inFlight) {
      const has = this.players.flatMap(({ cloud, timeline }) => [cloud?.id, timeline?.scene.id]);
      const request = { ...this.#waiting, has, id: Math.random().toString(36) };
      [this.#inFlight, this.#waiting] = [{ ...request, sentAt: performance.now() }, null];
      this.setStateValue("request", request);
    }
    for (const { root } of this.players) root.ariaBusy = Boolean(this.#inFlight);
  }
}

const connections = new WeakMap();

// Streamlit calls this again for each new message, and the returned function when the page goes.
export function mount(component) {
  const parent = component.parentElement;
  if (!connections.has(parent)) connections.set(parent, new Connection(parent));
  connections.get(parent).receive(component);
  return () => {
    connections.get(parent)?.remove();
    connections.delete(parent);
  };
}
