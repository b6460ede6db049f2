// Joins the players to Python: one request in flight at a time, and the latest values win.

import { Comparison } from "../teaching/comparison.js";
import { offerPictures, offerRun } from "../exports/exports.js";
import { isOnline, onReconnect } from "./streamlit.js";
import { Player } from "../player.js";
import { ask } from "./questions.js";
import { SavedViews } from "../storage/saved_views.js";
import { unpack } from "./unpack.js";

const PATIENCE_MS = 4000; // an unanswered request is sent again after this, and then ever more seldom

// What one player wants, after it has wanted something more.
function merged(change, more) {
  const edits = change?.edits ?? [];
  for (const edit of more.edits ?? []) {
    // The parts of one stroke travel as one edit.
    if (edit.places && edit.stroke === edits.at(-1)?.stroke) edits.at(-1).places.push(...edit.places);
    else edits.push(edit);
  }
  return { ...change, ...more, settings: { ...change?.settings, ...more.settings }, edits };
}

async function fetchPart(id) {
  try {
    const response = await fetch(new URL(`file/${id}`, import.meta.url));
    return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : null;
  } catch {
    return null;
  }
}

export class Connection {
  askedAt = 0; // when a request last went out
  #waiting = null; // wishes by side
  #inFlight = null;
  #dragging = false;
  #retry = null;
  #isRejoining = false;
  #whenAnswered = [];
  #stopWatching = onReconnect(() => this.#reconnected());
  #latest = null; // message
  #parts = new Map(); // those of the latest message that were too large to come with it, by id

  constructor(parent) {
    this.parent = parent;
  }

  // A new component knows nothing of a request that the last one sent.
  async receive({ data, setStateValue }, isNewComponent) {
    this.#isRejoining ||= isNewComponent;
    const message = unpack(data);
    [this.#latest, this.setStateValue] = [message, setStateValue];
    if (message.answers === this.#inFlight?.id) clearTimeout(this.#retry);
    await this.#fetchParts(message.panes);
    if (this.#latest === message) this.#show(message);
  }

  // A part that cannot be had is left out, and so is asked for again.
  async #fetchParts(panes) {
    const wanted = panes.flatMap((pane) =>
      ["cloud", "scene"].filter((name) => pane[name]?.$file).map((name) => [pane, name]),
    );
    const ids = wanted.map(([pane, name]) => pane[name].$file);
    const parts = new Map(ids.map((id) => [id, this.#parts.get(id) ?? fetchPart(id)]));
    this.#parts = parts;
    for (const [index, [pane, name]] of wanted.entries()) {
      const bytes = await parts.get(ids[index]);
      pane[name] = bytes && unpack(bytes);
    }
    if (this.#parts === parts) this.#parts = new Map();
  }

  #show(message) {
    if (message.answers === this.#inFlight?.id) this.#inFlight = null;
    if (this.#isRejoining) this.#send();
    this.#isRejoining = false;
    this.players ??= this.#makePlayers(message.panes);

    const isWhole = message.panes.every((pane, side) => this.players[side].complete(pane, this.players));
    const isLatest = !this.#inFlight && !this.#waiting;
    if (isWhole && this.comparison) this.comparison.show(message, isLatest);
    else if (isWhole) this.players[0].show(message.panes[0], isLatest);
    // Asking for nothing tells Python what we lack, and waits a little longer for a run that is under way.
    if (!isWhole || message.panes.some(({ progress }) => progress)) this.#waiting ??= {};
    this.#flush();
  }

  // Gives `attempt` the runs' ids once nothing is on its way. If it returns nothing, Python may have
  // forgotten the runs to save memory, so they are worked out again for a second attempt.
  async withRuns(attempt) {
    const attemptWhenAnswered = async () => {
      if (this.#inFlight) await new Promise((resolve) => this.#whenAnswered.push(resolve));
      return attempt(this.players.map(({ message }) => message.runId));
    };
    const outcome = await attemptWhenAnswered();
    if (outcome) return outcome;
    this.#waiting ??= {};
    this.#flush();
    return attemptWhenAnswered();
  }

  remove() {
    clearTimeout(this.#retry);
    this.#stopWatching();
    this.#latest = null;
    for (const part of [...(this.players ?? []), this.comparison]) part?.remove();
  }

  #makePlayers(panes) {
    const question = (...details) => ask(this, ...details);
    if (panes.length > 1) {
      this.comparison = new Comparison(this.parent, (side, change) => this.#change(side, change), question);
      return this.comparison.players;
    }
    const send = (change) => this.#change("a", change);
    const player = new Player(this.parent, { send, question, savedViews: new SavedViews() });
    if (!panes[0].fileStem) return [player]; // the image page has a download of its own
    offerPictures(player);
    offerRun(player, this);
    return [player];
  }

  #change(side, { dragging = false, ...change }) {
    this.#dragging = dragging;
    this.#waiting = { ...this.#waiting, [side]: merged(this.#waiting?.[side], change) };
    this.#flush();
  }

  #flush() {
    if (this.#waiting && !this.#inFlight) {
      const id = Math.random().toString(36);
      [this.#inFlight, this.#waiting] = [{ id, sides: this.#waiting, dragging: this.#dragging, sent: 0 }, null];
      this.askedAt = performance.now();
      this.#send();
    }
    for (const { root } of this.players) root.ariaBusy = Boolean(this.#inFlight);
    if (!this.#inFlight) for (const resume of this.#whenAnswered.splice(0)) resume();
  }

  // Python obeys an id once, so sending a request again is safe.
  #send() {
    clearTimeout(this.#retry);
    if (!this.#inFlight || !isOnline()) return;
    const has = this.players.flatMap(({ message }) => [message?.cloudId, message?.sceneId]);
    this.#retry = setTimeout(() => this.#send(), PATIENCE_MS * 2 ** this.#inFlight.sent++);
    this.setStateValue("request", { ...this.#inFlight, has });
  }

  // A server that has restarted takes the request only after it has sent a first message.
  #reconnected() {
    this.#send();
    this.#isRejoining = true;
  }
}
